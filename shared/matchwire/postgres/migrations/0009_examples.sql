-- The document that a feed's rules are made with, so that a draft can be taken up again.
CREATE TABLE matchwire.example (
    provider text,
    feed_type text,
    filename text NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (provider, feed_type),
    FOREIGN KEY (provider, feed_type) REFERENCES matchwire.feed ON DELETE CASCADE
);
