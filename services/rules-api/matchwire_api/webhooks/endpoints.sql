-- name: webhooks
SELECT id, url, description, types, feed_types, competitions, teams, created_at, failing_since,
    disabled_at IS NULL AS is_enabled, disabled_reason,
    CASE WHEN former_secret_until > now() THEN former_secret_until END AS former_secret_until,
    (SELECT count(*) FROM matchwire.webhook_delivery
    WHERE webhook_id = webhook.id AND status = 'pending') AS pending
FROM matchwire.webhook WHERE id <= $1 AND id = coalesce($3, id) ORDER BY id DESC LIMIT $2

-- name: lock
SELECT true FROM matchwire.webhook WHERE id = $1 FOR NO KEY UPDATE

-- name: add
INSERT INTO matchwire.webhook (url, description, types, feed_types, competitions, teams, secret)
VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id

-- name: change
UPDATE matchwire.webhook SET url = coalesce($2, url), description = coalesce($3, description),
    types = coalesce($4, types), feed_types = coalesce($5, feed_types),
    competitions = coalesce($6, competitions), teams = coalesce($7, teams),
    disabled_at = CASE WHEN $8 THEN NULL WHEN NOT $8 THEN coalesce(disabled_at, now())
        ELSE disabled_at END,
    disabled_reason = CASE WHEN $8 IS NULL THEN disabled_reason END
WHERE id = $1

-- name: forget_failures
WITH queues AS (
    UPDATE matchwire.webhook_queue SET failures = 0, failing_since = NULL
    WHERE webhook_id = $1 AND failures > 0)
UPDATE matchwire.webhook SET failing_since = NULL, paused_until = DEFAULT WHERE id = $1

-- name: rotate
UPDATE matchwire.webhook SET secret = $2, former_secret = secret, former_secret_until = now() + $3
WHERE id = $1

-- name: delete
DELETE FROM matchwire.webhook WHERE id = $1

-- name: announced_feed_types
SELECT name, record_role IS NOT NULL AS is_sport FROM matchwire.feed_type
WHERE json_typeof(definition -> 'notifications') = 'object' ORDER BY name

-- name: unknown_ids
SELECT id FROM unnest($2::text[]) id
WHERE NOT EXISTS (SELECT FROM golden.xref WHERE kind ~ ('(^|-)' || $1 || '$') AND golden_id = id)
    AND NOT EXISTS (SELECT FROM golden.retired_ids WHERE kind ~ ('(^|-)' || $1 || '$') AND golden_id = id)
