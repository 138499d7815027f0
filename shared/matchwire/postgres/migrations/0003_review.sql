-- What became of each document in each attempt. The journal and the quality scores derive from it.
CREATE TABLE matchwire.outcome (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    document_id text NOT NULL,
    -- Empty on first arrival; otherwise the job that sent it again.
    attempt text NOT NULL,
    provider text NOT NULL,
    feed_type text NOT NULL,
    -- Set where this is no document, but the mark at which a re-run starts.
    is_mark boolean NOT NULL,
    envelope bytea NOT NULL,
    raw_partition integer NOT NULL,
    raw_offset bigint NOT NULL,
    changes_end bigint NOT NULL,
    sent_at timestamptz NOT NULL,
    finished_at timestamptz NOT NULL,
    rules_version integer NOT NULL,
    layout text,
    status text NOT NULL CHECK (status IN ('applied', 'unchanged', 'late', 'held')),
    changed integer NOT NULL,
    unchanged integer NOT NULL,
    late integer NOT NULL,
    held integer NOT NULL,
    deleted integer NOT NULL,
    orphans integer NOT NULL,
    -- A list of {cause, count, holds, message}.
    findings json NOT NULL,
    UNIQUE (document_id, attempt)
);
CREATE INDEX ON matchwire.outcome (provider, feed_type, id);
CREATE INDEX ON matchwire.outcome (attempt) WHERE attempt <> '';
CREATE INDEX ON matchwire.outcome USING brin (finished_at);

CREATE TABLE matchwire.held_bytes (
    hash text PRIMARY KEY,
    content bytea NOT NULL
);

CREATE TABLE matchwire.held_document (
    document_id text PRIMARY KEY,
    provider text NOT NULL,
    feed_type text NOT NULL,
    envelope bytea NOT NULL,
    arrival bigint NOT NULL,
    raw_partition integer NOT NULL,
    hash text NOT NULL REFERENCES matchwire.held_bytes,
    -- A newer snapshot with the same coverage wholly supersedes it.
    coverage text
);
CREATE INDEX ON matchwire.held_document (hash);
CREATE INDEX ON matchwire.held_document (coverage) WHERE coverage IS NOT NULL;

-- Documents on their way to the raw topic again: those held for an Accept, or a feed's retained ones.
CREATE TABLE matchwire.job (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    attempt text NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    kind text NOT NULL CHECK (kind IN ('replay', 'rerun')),
    provider text NOT NULL,
    feed_type text NOT NULL,
    rules_version integer NOT NULL,
    clear text[] NOT NULL DEFAULT '{}',
    marks_sent boolean NOT NULL DEFAULT false,
    -- Of a re-run: the last outcome whose document has been dealt with.
    position bigint NOT NULL DEFAULT 0,
    total integer NOT NULL DEFAULT 0,
    sent integer NOT NULL DEFAULT 0,
    done integer NOT NULL DEFAULT 0,
    expired integer NOT NULL DEFAULT 0,
    author text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz,
    FOREIGN KEY (provider, feed_type) REFERENCES matchwire.feed
);
CREATE INDEX ON matchwire.job (id) WHERE finished_at IS NULL;

-- Keeps a document's bytes until the outcome of its replay is stored.
CREATE TABLE matchwire.replay (
    job_id bigint REFERENCES matchwire.job,
    document_id text REFERENCES matchwire.held_document,
    deletion_confirmed boolean NOT NULL DEFAULT false,
    is_sent boolean NOT NULL DEFAULT false,
    PRIMARY KEY (job_id, document_id)
);
CREATE INDEX ON matchwire.replay (document_id);

CREATE TABLE matchwire.review_item (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    provider text NOT NULL,
    feed_type text NOT NULL,
    signature text NOT NULL,
    cause text NOT NULL,
    message text NOT NULL,
    -- The engine's Problem. Null for an item of another service, which acts on the decision itself.
    problem json,
    evidence json,
    rules_version integer NOT NULL DEFAULT 0,
    document_id text,
    hash text REFERENCES matchwire.held_bytes,
    count bigint NOT NULL DEFAULT 1,
    first_seen_at timestamptz NOT NULL DEFAULT now(),
    last_seen_at timestamptz NOT NULL DEFAULT now(),
    status text NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'accepted', 'ignored', 'resolved')),
    -- An Ignore from now on.
    is_standing boolean NOT NULL DEFAULT false CHECK (status = 'ignored' OR NOT is_standing),
    decided_by text,
    decided_at timestamptz,
    decision text,
    job_id bigint REFERENCES matchwire.job
);
CREATE UNIQUE INDEX ON matchwire.review_item (provider, feed_type, signature)
    WHERE status = 'open' OR is_standing;
CREATE INDEX ON matchwire.review_item (provider, feed_type, signature) WHERE job_id IS NOT NULL;
CREATE INDEX ON matchwire.review_item (status, id);
CREATE INDEX ON matchwire.review_item (status, provider, id);
CREATE INDEX ON matchwire.review_item (hash);

CREATE TABLE matchwire.hold (
    item_id bigint REFERENCES matchwire.review_item,
    document_id text REFERENCES matchwire.held_document,
    PRIMARY KEY (item_id, document_id)
);
CREATE INDEX ON matchwire.hold (document_id);
