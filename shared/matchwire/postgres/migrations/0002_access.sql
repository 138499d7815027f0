CREATE TABLE matchwire.account (
    name text PRIMARY KEY CHECK (name = lower(name)),
    role text NOT NULL CHECK (role IN ('admin', 'editor', 'viewer')),
    password_hash text NOT NULL,
    failed_logins integer NOT NULL DEFAULT 0,
    last_attempt_at timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);

-- A login is a key that expires, and that takes its account's role.
CREATE TABLE matchwire.api_key (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash text NOT NULL UNIQUE,
    name text NOT NULL,
    role text CHECK (role IN ('admin', 'editor', 'viewer', 'provider', 'service')),
    provider text REFERENCES matchwire.provider,
    account text REFERENCES matchwire.account ON DELETE CASCADE,
    from_settings boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    -- A login by a link ends with the key that made the link.
    made_by bigint REFERENCES matchwire.api_key ON DELETE CASCADE,
    CHECK ((role IS NULL) = (account IS NOT NULL)),
    CHECK ((role IS NOT DISTINCT FROM 'provider') = (provider IS NOT NULL))
);

CREATE TABLE matchwire.login_link (
    hash text PRIMARY KEY,
    made_by bigint NOT NULL REFERENCES matchwire.api_key ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE matchwire.audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    detail text NOT NULL
);
