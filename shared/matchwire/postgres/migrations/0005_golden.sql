-- The conciliate service adds each feed type's tables to these two.
CREATE SCHEMA golden;
CREATE SCHEMA warehouse;

CREATE SEQUENCE matchwire.golden_id;
CREATE SEQUENCE matchwire.golden_version;
CREATE SEQUENCE matchwire.dimension_key;

-- Each feed type as the service has laid out its tables.
CREATE TABLE matchwire.golden_layout (
    feed_type text PRIMARY KEY,
    version integer NOT NULL,
    -- Of its golden topic. Set once, so that a record's changes stay in order.
    partitions integer NOT NULL,
    -- Null while it is not conciliated.
    definition json
);

CREATE TABLE matchwire.priority_rules (
    feed_type text PRIMARY KEY REFERENCES matchwire.feed_type ON DELETE CASCADE,
    rules json NOT NULL,
    revision integer NOT NULL
);

-- A member is one provider's team, match or other thing. Its name is provider/id.
CREATE TABLE matchwire.member (
    kind text,
    member text,
    provider text NOT NULL,
    provider_id text NOT NULL,
    -- Two members with one voice are never merged, except by a person.
    voice text NOT NULL,
    name text,
    profile json,
    -- Null only inside the transaction that adds the member.
    golden_id text,
    -- Shared by members that evidence joins, even where they have one voice, as after a rename.
    kin bigint,
    seniority bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (kind, member)
);
CREATE INDEX ON matchwire.member (provider_id);
CREATE INDEX ON matchwire.member (golden_id);
CREATE INDEX ON matchwire.member (kin);
CREATE INDEX ON matchwire.member (seniority);

CREATE VIEW golden.xref AS SELECT kind, provider, provider_id, golden_id, name FROM matchwire.member;

-- The index from which candidates for a link come.
CREATE TABLE matchwire.member_key (kind text NOT NULL, key text NOT NULL, member text NOT NULL);
CREATE INDEX ON matchwire.member_key (key, kind);
CREATE INDEX ON matchwire.member_key (member, kind);

-- A member that its provider deleted gets its id back if it returns.
CREATE TABLE matchwire.former_member (
    kind text,
    member text,
    golden_id text NOT NULL,
    PRIMARY KEY (kind, member)
);

CREATE TABLE matchwire.retired_id (
    golden_id text PRIMARY KEY,
    kind text NOT NULL,
    -- Never retired itself.
    survivor text NOT NULL,
    retired_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON matchwire.retired_id (survivor);

CREATE VIEW golden.retired_ids AS
SELECT kind, golden_id, survivor, retired_at FROM matchwire.retired_id;

-- Evidence that two members are one.
CREATE TABLE matchwire.link (
    kind text NOT NULL,
    a text NOT NULL,
    b text NOT NULL,
    is_sure boolean NOT NULL,
    weight integer[] NOT NULL,
    reason text NOT NULL,
    -- Of players: the year and team in which it was found.
    scope text
);
CREATE INDEX ON matchwire.link (a, kind);
CREATE INDEX ON matchwire.link (b, kind);
CREATE INDEX ON matchwire.link (scope) WHERE scope IS NOT NULL;

-- A person's word on two members, which outranks all evidence. Stored in both directions.
CREATE TABLE matchwire.ruling (
    kind text NOT NULL,
    a text NOT NULL,
    b text NOT NULL,
    is_same boolean NOT NULL
);
CREATE INDEX ON matchwire.ruling (a, kind);

-- A team, player or competition as one match or table names it.
CREATE TABLE matchwire.appearance (
    source text NOT NULL,
    kind text NOT NULL,
    member text NOT NULL,
    day date NOT NULL,
    name text,
    -- A player's team; a team's competition.
    within text,
    -- A player's shirt number; for a team, whom it met and where.
    detail json NOT NULL
);
CREATE INDEX ON matchwire.appearance (source);
CREATE INDEX ON matchwire.appearance (member, kind, day);
CREATE INDEX ON matchwire.appearance (within, day) WHERE kind = 'player';

-- Two providers' matches at about one time, with a side alike: a row for each side of each.
CREATE TABLE matchwire.meeting (
    match text NOT NULL,
    other_match text NOT NULL,
    voice text NOT NULL,
    other_voice text NOT NULL,
    fit integer NOT NULL,
    day date NOT NULL,
    team text NOT NULL,
    other_team text NOT NULL,
    likeness integer NOT NULL,
    opponent text NOT NULL,
    other_opponent text NOT NULL,
    opponent_likeness integer NOT NULL,
    is_convincing boolean NOT NULL,
    support integer NOT NULL,
    competition text,
    other_competition text,
    -- Neither match fits another of that provider's better.
    is_best boolean NOT NULL DEFAULT true
);
CREATE INDEX ON matchwire.meeting (match);
CREATE INDEX ON matchwire.meeting (other_match);
CREATE INDEX ON matchwire.meeting (team);
CREATE INDEX ON matchwire.meeting (competition, other_competition, day) WHERE is_convincing;

-- The golden record into which a provider's root was last composed. It outlasts a deletion.
CREATE TABLE matchwire.golden_root (
    member text,
    feed_type text,
    golden_id text NOT NULL,
    PRIMARY KEY (member, feed_type)
);
CREATE INDEX ON matchwire.golden_root (golden_id, feed_type);

-- Roots to compose again. It has no unique key, so that adding never waits for the worker.
CREATE TABLE matchwire.golden_queue (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    feed_type text NOT NULL,
    member text NOT NULL,
    -- Asked for by a link, a rule or a person. Providers' changes go first.
    is_follow_up boolean NOT NULL,
    records integer NOT NULL DEFAULT 10
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
CREATE INDEX ON matchwire.golden_queue (feed_type, is_follow_up, id);
CREATE INDEX ON matchwire.golden_queue (member);

-- Members on which a person has ruled, until the service has drawn the consequences.
CREATE TABLE matchwire.ruled_member (kind text NOT NULL, member text NOT NULL);

-- Golden records that time alone can change: by a provider's silence, or a dispute that lasts.
CREATE TABLE matchwire.golden_alarm (
    golden_id text,
    feed_type text,
    due_at timestamptz NOT NULL,
    PRIMARY KEY (golden_id, feed_type)
);
CREATE INDEX ON matchwire.golden_alarm (due_at);

CREATE TABLE matchwire.golden_outbox (
    version bigint PRIMARY KEY,
    feed_type text NOT NULL,
    golden_id text NOT NULL,
    key bytea NOT NULL,
    value bytea NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

-- The service's review items.
CREATE TABLE matchwire.question (
    signature text PRIMARY KEY,
    -- An answer outlasts its item.
    item_id bigint UNIQUE REFERENCES matchwire.review_item ON DELETE SET NULL,
    cause text NOT NULL,
    kind text NOT NULL,
    a text NOT NULL,
    b text NOT NULL,
    is_answered boolean NOT NULL DEFAULT false,
    answer text
);
CREATE INDEX ON matchwire.question (a);
CREATE INDEX ON matchwire.question (b);
CREATE INDEX ON matchwire.question (item_id) WHERE NOT is_answered;

-- What a golden record says of a dimension's entity at a time. Versions derive from these.
CREATE TABLE matchwire.observation (
    dimension text NOT NULL,
    -- A checksum of the dimension as it was declared then.
    declaration bigint NOT NULL,
    entity text NOT NULL,
    at timestamptz NOT NULL,
    golden_id text NOT NULL,
    attributes text NOT NULL
);
CREATE INDEX ON matchwire.observation (entity, dimension, at, golden_id);
CREATE INDEX ON matchwire.observation (golden_id, dimension);

-- The values by which facts name an entity.
CREATE TABLE matchwire.entity_name (
    dimension text NOT NULL,
    name text NOT NULL,
    entity text NOT NULL,
    is_former boolean NOT NULL
);
CREATE INDEX ON matchwire.entity_name (name, dimension);
CREATE INDEX ON matchwire.entity_name (entity, dimension);

CREATE TABLE warehouse.dim_date (
    date_key integer PRIMARY KEY,
    date date NOT NULL UNIQUE,
    year integer GENERATED ALWAYS AS (extract(year FROM date)) STORED,
    quarter integer GENERATED ALWAYS AS (extract(quarter FROM date)) STORED,
    month integer GENERATED ALWAYS AS (extract(month FROM date)) STORED,
    day integer GENERATED ALWAYS AS (extract(day FROM date)) STORED,
    iso_week integer GENERATED ALWAYS AS (extract(week FROM date)) STORED,
    iso_weekday integer GENERATED ALWAYS AS (extract(isodow FROM date)) STORED,
    is_weekend boolean GENERATED ALWAYS AS (extract(isodow FROM date) > 5) STORED
);
