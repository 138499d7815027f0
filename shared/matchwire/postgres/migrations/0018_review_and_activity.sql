-- The signatures of the items that held it and were ignored. Its replay opens none of them again.
ALTER TABLE matchwire.held_document ADD ignored text[] NOT NULL DEFAULT '{}';

-- The proposal that each editor last read, for an Accept that names none.
CREATE TABLE matchwire.shown_proposal (
    item_id bigint REFERENCES matchwire.review_item ON DELETE CASCADE,
    reader text,
    proposal text NOT NULL,
    PRIMARY KEY (item_id, reader)
);

-- When each feed's documents came, changed or not. It outlasts the journal's entries.
CREATE TABLE matchwire.feed_activity (
    provider text,
    feed_type text,
    first_heard_at timestamptz NOT NULL,
    last_heard_at timestamptz NOT NULL,
    -- The latest pauses of a second or more between its documents, in seconds.
    pauses double precision[] NOT NULL DEFAULT '{}',
    -- It halves every two weeks, so that one outage is forgotten.
    longest_pause double precision NOT NULL DEFAULT 0,
    -- The seconds after which it counts as silent. Null for a feed that is not regular.
    silence_limit double precision,
    PRIMARY KEY (provider, feed_type)
) WITH (fillfactor = 50);
INSERT INTO matchwire.feed_activity (provider, feed_type, first_heard_at, last_heard_at)
SELECT provider, feed_type, max(sent_at), max(sent_at) FROM matchwire.outcome WHERE attempt = ''
GROUP BY provider, feed_type;

ALTER TABLE matchwire.source_lesson RENAME TO source_calibration;
