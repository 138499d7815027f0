-- name: store
INSERT INTO matchwire.notification (id, type, match_id, body)
SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bytea[])
ON CONFLICT DO NOTHING RETURNING id

-- name: enqueue
WITH new AS (
    SELECT webhook_id, notification_id, match_id, place
    FROM unnest($1::bigint[], $2::text[]) WITH ORDINALITY AS new (webhook_id, notification_id, place)
    JOIN matchwire.notification ON id = notification_id
), locked AS (
    INSERT INTO matchwire.webhook_queue AS queue (webhook_id, match_id)
    SELECT DISTINCT webhook_id, match_id FROM new ORDER BY 1, 2
    ON CONFLICT (webhook_id, match_id) DO UPDATE SET failures = queue.failures)
INSERT INTO matchwire.webhook_delivery (webhook_id, notification_id, match_id)
SELECT webhook_id, notification_id, match_id FROM new ORDER BY place
RETURNING id

-- name: retry_now
UPDATE matchwire.webhook_queue SET due_at = now()
WHERE webhook_id = $1 AND match_id = ANY(ARRAY(
    SELECT match_id FROM matchwire.webhook_queue
    WHERE webhook_id = $1 AND lease IS NULL AND due_at > now() AND match_id = coalesce($2, match_id)
    FOR UPDATE SKIP LOCKED))
