-- name: deliveries
SELECT delivery.id, notification_id, type, nullif(delivery.match_id, notification_id) AS match_id,
    status, delivery.created_at,
    (SELECT count(*) FROM matchwire.webhook_attempt WHERE delivery_id = delivery.id) AS attempt_count,
    (SELECT coalesce(json_agg(latest), '[]') FROM (
        SELECT at, duration_ms, status_code, error FROM matchwire.webhook_attempt
        WHERE delivery_id = delivery.id ORDER BY id DESC LIMIT 20) latest) AS attempts,
    (SELECT greatest(due_at, paused_until) FROM matchwire.webhook_queue queue
    JOIN matchwire.webhook ON webhook.id = queue.webhook_id
    WHERE (queue.webhook_id, queue.match_id) = (delivery.webhook_id, delivery.match_id)
        AND status = 'pending' AND lease IS NULL AND disabled_at IS NULL) AS next_attempt_at,
    (SELECT min(id) FROM matchwire.webhook_delivery earlier
    WHERE (earlier.webhook_id, earlier.match_id) = (delivery.webhook_id, delivery.match_id)
        AND earlier.status = 'pending' AND delivery.status = 'pending' AND earlier.id < delivery.id
    ) AS waits_for
FROM matchwire.webhook_delivery delivery
JOIN matchwire.notification ON notification.id = notification_id
WHERE webhook_id = $1 AND delivery.id <= $2 AND status = coalesce($4, status)
ORDER BY delivery.id DESC LIMIT $3

-- name: body
SELECT body FROM matchwire.notification WHERE id = $1

-- name: reopen
-- One delivery, or without $2 all that failed. Returns their matches.
WITH reopened AS (
    UPDATE matchwire.webhook_delivery SET status = 'pending'
    WHERE webhook_id = $1
        AND (id = $2 OR $2 IS NULL AND status = 'failed' AND match_id <> notification_id)
    RETURNING match_id
), locked AS (
    INSERT INTO matchwire.webhook_queue AS queue (webhook_id, match_id)
    SELECT DISTINCT $1::bigint, match_id FROM reopened ORDER BY 2
    ON CONFLICT (webhook_id, match_id) DO UPDATE SET failures = queue.failures)
TABLE reopened
