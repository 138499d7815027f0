-- name: end
UPDATE matchwire.override SET status = 'ended', ended_by = $2, ended_at = now(), is_pending = true
WHERE id = $1 AND status = 'active' RETURNING feed_type, golden_id

-- name: queue_record
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up, cause)
SELECT feed_type, member, false, 'override' FROM matchwire.golden_root
WHERE feed_type = $1 AND golden_id = $2
