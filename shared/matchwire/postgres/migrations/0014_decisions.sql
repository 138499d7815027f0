-- The signatures of the items that held it and were ignored. Its replay opens none of them again.
ALTER TABLE matchwire.held_document ADD ignored text[] NOT NULL DEFAULT '{}';

-- The proposal that each editor last read, for an Accept that names none.
CREATE TABLE matchwire.shown_proposal (
    item_id bigint REFERENCES matchwire.review_item ON DELETE CASCADE,
    reader text,
    proposal text NOT NULL,
    PRIMARY KEY (item_id, reader)
);
