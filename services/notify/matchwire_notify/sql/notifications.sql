-- name: feed_types
SELECT feed_type, partitions, definition -> 'notifications' AS roles
FROM matchwire.golden_layout WHERE json_typeof(definition -> 'notifications') = 'object'

-- name: announced_as_finished
SELECT match_id FROM matchwire.notification WHERE type = 'match.finished' AND match_id = ANY($1)

-- name: subscriptions
-- A filter follows its ids through merges. The lock keeps a webhook from being deleted meanwhile.
SELECT id, types, feed_types,
    competitions || ARRAY(
        SELECT survivor FROM matchwire.retired_id WHERE golden_id = ANY(competitions)) AS competitions,
    teams || ARRAY(SELECT survivor FROM matchwire.retired_id WHERE golden_id = ANY(teams)) AS teams
FROM matchwire.webhook WHERE disabled_at IS NULL OR disabled_at > now() - interval '7 days'
FOR KEY SHARE

-- name: drop_old
DELETE FROM matchwire.notification WHERE id = ANY(ARRAY(
    SELECT id FROM matchwire.notification old WHERE created_at < now() - $1::interval
        AND NOT EXISTS (
            SELECT FROM matchwire.webhook_delivery
            WHERE notification_id = old.id AND status = 'pending')
    LIMIT 1000 FOR UPDATE SKIP LOCKED))
