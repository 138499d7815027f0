-- name: definitions
SELECT name, version, description, is_on, changed_at, author, saved_at, text,
    last_status, last_problem
FROM matchwire.pull_definition stored JOIN matchwire.pull_version USING (kind, name, version)
LEFT JOIN LATERAL (
    SELECT status AS last_status, problem AS last_problem FROM matchwire.pull_run
    WHERE kind = 'plan' AND plan = name AND status <> 'running' ORDER BY id DESC LIMIT 1
) run ON true
WHERE kind = $1 AND coalesce(name = $2, true) ORDER BY name

-- name: has_provider
SELECT EXISTS (SELECT FROM matchwire.provider WHERE name = $1)

-- name: count
SELECT count(*) FROM matchwire.pull_definition WHERE kind = $1

-- name: current_version
SELECT version FROM matchwire.pull_definition WHERE kind = $1 AND name = $2

-- name: save
WITH saved AS (
    INSERT INTO matchwire.pull_definition AS old (kind, name, version, description)
    VALUES ($1, $2, 1, $3)
    ON CONFLICT (kind, name) DO UPDATE
    SET version = old.version + 1, description = $3, changed_at = DEFAULT
    RETURNING version
)
INSERT INTO matchwire.pull_version (kind, name, version, text, author, note)
SELECT $1, $2, version, $4, $5, $6 FROM saved RETURNING version

-- name: switch
UPDATE matchwire.pull_definition SET is_on = $3, changed_at = DEFAULT
WHERE kind = $1 AND name = $2 AND is_on <> $3

-- name: delete
WITH runs AS (DELETE FROM matchwire.pull_run WHERE $1 = 'plan' AND plan = $2)
DELETE FROM matchwire.pull_definition WHERE kind = $1 AND name = $2

-- name: versions
SELECT version, author, note, saved_at FROM matchwire.pull_version
WHERE kind = $1 AND name = $2 AND version < $3::bigint ORDER BY version DESC LIMIT $4

-- name: text
SELECT text FROM matchwire.pull_version WHERE kind = $1 AND name = $2 AND version = $3

-- name: record_run
INSERT INTO matchwire.pull_run AS old (
    token, plan, version, is_live, status, started_at, milliseconds, requests, delivered, problem,
    timeline)
SELECT $1, name, $3, $4, $5, $6, $7, $8, $9, $10, $11
FROM matchwire.pull_definition WHERE kind = 'plan' AND name = $2
ON CONFLICT (token) DO UPDATE SET
    is_live = $4, status = $5, milliseconds = $7, requests = $8, delivered = $9, problem = $10,
    timeline = $11, reported_at = now()
WHERE old.status = 'running'

-- name: forget_runs
DELETE FROM matchwire.pull_run WHERE id IN (
    SELECT id FROM matchwire.pull_run
    WHERE started_at < now() - make_interval(days => $2)
        OR plan = $1 AND id <= (
            SELECT id FROM matchwire.pull_run WHERE plan = $1 ORDER BY id DESC OFFSET $3 LIMIT 1)
    FOR UPDATE SKIP LOCKED)

-- name: runs
SELECT id, plan, version, is_live, started_at, milliseconds, requests, delivered, problem,
    CASE WHEN status = 'running' AND reported_at < now() - interval '1 minute'
        THEN 'cut_off' ELSE status END AS status
FROM matchwire.pull_run WHERE plan = $1 AND id < $2 ORDER BY id DESC LIMIT $3

-- name: timeline
SELECT timeline FROM matchwire.pull_run WHERE plan = $1 AND id = $2
