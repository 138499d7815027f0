-- A definition as it was last imported or applied. It gives an export its comments.
CREATE TABLE matchwire.written_file (path text PRIMARY KEY, text text NOT NULL);
