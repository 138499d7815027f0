-- A provider, or one of its roots, on its way out. It takes some roots of one feed at a time.
CREATE TABLE matchwire.erasure (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    provider text NOT NULL,
    -- Of the root; or of the provider's feed that is in hand.
    feed_type text,
    -- As in last_change. Null for all of the provider.
    root jsonb,
    phase text NOT NULL DEFAULT 'start' CHECK (phase IN ('start', 'erase', 'forget', 'done')),
    -- The roots in hand, and the name of the raw records that carry them.
    roots jsonb NOT NULL DEFAULT '[]',
    attempt text NOT NULL DEFAULT '',
    erased bigint NOT NULL DEFAULT 0,
    author text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);
CREATE INDEX ON matchwire.erasure (provider) WHERE finished_at IS NULL;
