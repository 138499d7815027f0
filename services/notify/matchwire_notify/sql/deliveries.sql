-- name: lease
-- $1 has a webhook's id once for each of its deliveries that this replica is sending.
WITH due AS (
    SELECT queue.* FROM matchwire.webhook, LATERAL (
        SELECT webhook_id, match_id FROM matchwire.webhook_queue
        WHERE webhook_id = id AND due_at <= now() ORDER BY due_at
        LIMIT $2 - cardinality(array_positions($1::bigint[], id)) FOR UPDATE SKIP LOCKED) queue
    WHERE disabled_at IS NULL AND paused_until <= now()
), leased AS (
    UPDATE matchwire.webhook_queue queue SET due_at = now() + $3, lease = gen_random_uuid()
    FROM due WHERE (queue.webhook_id, queue.match_id) = (due.webhook_id, due.match_id)
    RETURNING queue.*)
SELECT oldest.id, webhook_id, leased.match_id, lease, notification_id, type, body, url, failures,
    array_remove(ARRAY[secret, CASE WHEN former_secret_until > now() THEN former_secret END], NULL)
        AS secrets,
    coalesce(now() - leased.failing_since, '0') AS failing_for,
    now() - webhook.failing_since AS webhook_failing_for
FROM leased
JOIN matchwire.webhook ON webhook.id = webhook_id
CROSS JOIN LATERAL (
    SELECT id, notification_id FROM matchwire.webhook_delivery
    WHERE (webhook_id, match_id) = (leased.webhook_id, leased.match_id) AND status = 'pending'
    ORDER BY id LIMIT 1) oldest
JOIN matchwire.notification ON notification.id = notification_id

-- name: release
UPDATE matchwire.webhook_queue SET lease = NULL, due_at = now() + coalesce($4::interval, '0'),
    failures = CASE WHEN $4 IS NULL THEN 0 ELSE failures + 1 END,
    failing_since = CASE WHEN $4 IS NOT NULL THEN coalesce(failing_since, now()) END
WHERE (webhook_id, match_id, lease) = ($1, $2, $3) RETURNING true

-- name: log_attempt
WITH ended AS (UPDATE matchwire.webhook_delivery SET status = $2 WHERE id = $1 AND status <> $2)
INSERT INTO matchwire.webhook_attempt (delivery_id, at, duration_ms, status_code, error)
VALUES ($1, $3, $4, $5, $6)

-- name: drop_if_empty
DELETE FROM matchwire.webhook_queue WHERE (webhook_id, match_id) = ($1, $2) AND NOT EXISTS (
    SELECT FROM matchwire.webhook_delivery
    WHERE (webhook_id, match_id) = ($1, $2) AND status = 'pending')

-- name: note_success
UPDATE matchwire.webhook SET failing_since = NULL WHERE id = $1

-- name: note_failure
UPDATE matchwire.webhook SET failing_since = coalesce(failing_since, now()),
    paused_until = greatest(paused_until, now() + $2)
WHERE id = $1

-- name: disable
UPDATE matchwire.webhook SET disabled_at = now(), disabled_reason = $2
WHERE id = $1 AND disabled_at IS NULL

-- name: backlogs
SELECT id, disabled_reason IS NOT NULL AS is_given_up, pending.count,
    CASE WHEN disabled_at IS NULL THEN extract(epoch FROM now() - pending.since)::float END AS age
FROM matchwire.webhook, LATERAL (
    SELECT count(*), min(created_at) AS since FROM matchwire.webhook_delivery
    WHERE webhook_id = webhook.id AND status = 'pending') pending
