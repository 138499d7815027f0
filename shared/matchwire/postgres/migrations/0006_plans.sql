-- Pull plans and their sources. Each is kept as its author wrote it, comments included.
CREATE TABLE matchwire.pull_definition (
    kind text CHECK (kind IN ('plan', 'source')),
    name text,
    version integer NOT NULL,
    description text NOT NULL,
    is_on boolean NOT NULL DEFAULT false,
    changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (kind, name)
);

CREATE TABLE matchwire.pull_version (
    kind text,
    name text,
    version integer,
    text text NOT NULL,
    author text NOT NULL,
    note text NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (kind, name, version),
    FOREIGN KEY (kind, name) REFERENCES matchwire.pull_definition ON DELETE CASCADE
);

-- Scheduled runs. Runs on demand leave no trace.
CREATE TABLE matchwire.pull_run (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Given by ingest, which reports a run several times.
    token uuid NOT NULL UNIQUE,
    plan text NOT NULL,
    version integer NOT NULL,
    is_live boolean NOT NULL,
    status text NOT NULL CHECK (status IN ('running', 'complete', 'partial', 'failed')),
    started_at timestamptz NOT NULL,
    reported_at timestamptz NOT NULL DEFAULT now(),
    milliseconds double precision NOT NULL,
    requests integer NOT NULL,
    delivered integer NOT NULL,
    problem text,
    timeline text NOT NULL
);
CREATE INDEX ON matchwire.pull_run (plan, id);
CREATE INDEX ON matchwire.pull_run (started_at);

CREATE TABLE matchwire.source_observation (
    id bigint GENERATED ALWAYS AS IDENTITY,
    operation text,
    attribute text,
    source text,
    "case" text,
    estimate double precision NOT NULL,
    actual double precision,
    PRIMARY KEY (operation, attribute, source, "case")
);

-- What the observations teach, by source. Worked out again whenever they change.
CREATE TABLE matchwire.source_lesson (
    operation text,
    attribute text,
    learned json NOT NULL,
    PRIMARY KEY (operation, attribute)
);

-- At most one row: the unit costs and prices by which match providers are ranked.
CREATE TABLE matchwire.provider_valuation (
    sole boolean PRIMARY KEY DEFAULT true CHECK (sole),
    valuation json NOT NULL
);
