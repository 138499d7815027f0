-- In each filter, an empty list lets everything through.
CREATE TABLE matchwire.webhook (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url text NOT NULL,
    description text NOT NULL,
    types text[] NOT NULL,
    feed_types text[] NOT NULL,
    competitions text[] NOT NULL,
    teams text[] NOT NULL,
    secret text NOT NULL,
    former_secret text,
    former_secret_until timestamptz,
    disabled_at timestamptz,
    -- Null where a person disabled it.
    disabled_reason text,
    paused_until timestamptz NOT NULL DEFAULT '-infinity',
    failing_since timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE matchwire.notification (
    id text PRIMARY KEY,
    type text NOT NULL,
    -- A test message has its own id here, so that it waits behind no match.
    match_id text NOT NULL,
    body bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON matchwire.notification (created_at);
CREATE INDEX ON matchwire.notification (match_id) WHERE type = 'match.finished';

-- One notification for one webhook. Those of a match are sent in the order of their ids.
CREATE TABLE matchwire.webhook_delivery (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    webhook_id bigint NOT NULL REFERENCES matchwire.webhook ON DELETE CASCADE,
    notification_id text NOT NULL REFERENCES matchwire.notification ON DELETE CASCADE,
    match_id text NOT NULL,
    status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'delivered', 'failed')),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON matchwire.webhook_delivery (webhook_id, id);
CREATE INDEX ON matchwire.webhook_delivery (notification_id);
CREATE INDEX ON matchwire.webhook_delivery (webhook_id, match_id, id) WHERE status = 'pending';

CREATE TABLE matchwire.webhook_attempt (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    delivery_id bigint NOT NULL REFERENCES matchwire.webhook_delivery ON DELETE CASCADE,
    at timestamptz NOT NULL,
    duration_ms integer NOT NULL,
    status_code integer,
    error text
);
CREATE INDEX ON matchwire.webhook_attempt (delivery_id);

-- A row for each webhook and match with pending deliveries, which says when the oldest is due.
-- Whoever adds or ends a delivery locks this row, so none is left without one.
CREATE TABLE matchwire.webhook_queue (
    webhook_id bigint REFERENCES matchwire.webhook ON DELETE CASCADE,
    match_id text,
    due_at timestamptz NOT NULL DEFAULT now(),
    -- Set while a replica sends. `due_at` is then when another may take over.
    lease uuid,
    failures integer NOT NULL DEFAULT 0,
    failing_since timestamptz,
    PRIMARY KEY (webhook_id, match_id)
);
CREATE INDEX ON matchwire.webhook_queue (webhook_id, due_at);
