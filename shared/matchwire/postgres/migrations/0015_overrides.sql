-- A person's correction of a golden record.
CREATE TABLE matchwire.override (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    feed_type text NOT NULL,
    golden_id text NOT NULL,
    action text NOT NULL CHECK (action IN ('set', 'add', 'hide')),
    -- A collection's path and an item's own key. Both are empty for the root.
    collection text NOT NULL,
    item text[] NOT NULL,
    -- By field.
    field_values json NOT NULL,
    -- What the providers said when it was made or last confirmed. Null until it has been applied.
    provided json,
    reason text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    status text NOT NULL DEFAULT 'active'
        CHECK (status IN ('active', 'lapsed', 'ended', 'replaced')),
    ended_by text,
    ended_at timestamptz,
    -- Made or ended since its golden record was last composed.
    is_pending boolean NOT NULL DEFAULT true
);
CREATE INDEX ON matchwire.override (golden_id);
CREATE INDEX ON matchwire.override (status, id);

-- A person's name for a golden team, player or competition.
CREATE TABLE matchwire.display_name (golden_id text PRIMARY KEY, name text NOT NULL);
