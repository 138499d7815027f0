-- People's Accept and Ignore of suggested rules. A later verdict on the same rule replaces it.
CREATE TABLE matchwire.verdict (
    feed_type text REFERENCES matchwire.feed_type ON DELETE CASCADE,
    -- Empty where none was named. It need not exist: rules are suggested before a feed is made.
    provider text,
    target text,
    source text,
    accepted boolean NOT NULL,
    decided_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (feed_type, provider, target, source)
);
