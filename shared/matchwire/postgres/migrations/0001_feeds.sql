-- Definitions are json, not jsonb: the order of fields and layouts matters, and so may a \u0000.

CREATE SCHEMA feed;
CREATE SCHEMA history;

-- One row. Its revision rises with every change that ingest or transform must hear of.
CREATE TABLE matchwire.catalog (
    sole boolean PRIMARY KEY DEFAULT true CHECK (sole),
    revision bigint NOT NULL
);
-- It starts from the clock, so that no cache takes a new database's revision for its own.
INSERT INTO matchwire.catalog (revision) VALUES (extract(epoch FROM now()) * 1000);

CREATE TABLE matchwire.provider (
    name text PRIMARY KEY CHECK (name = lower(name)),
    description text NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE matchwire.feed_type (
    name text PRIMARY KEY,
    definition json NOT NULL,
    version integer NOT NULL DEFAULT 1,
    -- Null until it has keys, and with them tables and topics.
    partitions integer,
    built_in_digest text,
    global_draft json,
    global_revision integer NOT NULL DEFAULT 0
);

CREATE TABLE matchwire.global_rules (
    feed_type text REFERENCES matchwire.feed_type,
    version integer,
    rules json NOT NULL,
    author text NOT NULL,
    note text NOT NULL,
    published_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (feed_type, version)
);

CREATE TABLE matchwire.feed (
    provider text REFERENCES matchwire.provider,
    feed_type text REFERENCES matchwire.feed_type,
    -- Set once and never moved: versions compare only within a partition.
    partitions integer[],
    own_topic text UNIQUE,
    version integer NOT NULL DEFAULT 0,
    draft json,
    -- Rises with every edit and publication, so that a stale editor gets a conflict.
    revision integer NOT NULL DEFAULT 0,
    draft_author text,
    pack_digest text,
    PRIMARY KEY (provider, feed_type)
);

CREATE TABLE matchwire.bundle (
    provider text,
    feed_type text,
    version integer,
    rule_set json NOT NULL,
    -- All that decides a result, the rule set included, as the transform fetches it.
    bundle bytea NOT NULL,
    digest text NOT NULL,
    author text NOT NULL,
    note text NOT NULL,
    published_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (provider, feed_type, version),
    FOREIGN KEY (provider, feed_type) REFERENCES matchwire.feed
);

-- How far each reader of a topic has come. It commits with what the reader wrote.
CREATE TABLE matchwire.position (
    reader text,
    partition integer,
    next_offset bigint NOT NULL,
    PRIMARY KEY (reader, partition)
);
