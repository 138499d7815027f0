-- name: members
SELECT member, report_log, changed_at, delivered_at, intervals, wake_seconds, checked.member, is_wrong
FROM matchwire.golden_root
LEFT JOIN matchwire.live_delivery USING (member, feed_type)
LEFT JOIN matchwire.score_check checked USING (member, feed_type)
WHERE feed_type = $1 AND member = ANY($2)

-- name: save_logs
UPDATE matchwire.golden_root root
SET report_log = coalesce(new.report_log, root.report_log), changed_at = new.changed_at
FROM unnest($2::text[], $3::bytea[], $4::timestamptz[]) AS new (member, report_log, changed_at)
WHERE root.member = new.member AND root.member = ANY($2) AND feed_type = $1

-- name: watch_deliveries
INSERT INTO matchwire.live_delivery (feed_type, wake_seconds, member, delivered_at)
SELECT $1, $2, * FROM unnest($3::text[], $4::timestamptz[])
ON CONFLICT (member, feed_type) DO UPDATE SET wake_seconds = $2

-- name: unwatch_deliveries
DELETE FROM matchwire.live_delivery WHERE feed_type = $1 AND member = ANY($2)

-- name: put_checks
INSERT INTO matchwire.score_check (feed_type, member, provider, is_wrong)
SELECT $1, member, split_part(member, '/', 1), is_wrong
FROM unnest($2::text[], $3::boolean[]) AS new (member, is_wrong)
ON CONFLICT (member, feed_type) DO UPDATE SET is_wrong = excluded.is_wrong

-- name: drop_checks
DELETE FROM matchwire.score_check WHERE feed_type = $1 AND member = ANY($2)

-- name: queue_ties
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up, cause)
SELECT $1, member, true, 'rules' FROM matchwire.score_check WHERE is_wrong IS NULL AND feed_type = $1

-- name: inherit_logs
INSERT INTO matchwire.golden_root (member, feed_type, golden_id, report_log, changed_at)
SELECT new, feed_type, golden_id, report_log, changed_at
FROM unnest($2::text[], $3::text[]) AS pair (old, new)
JOIN matchwire.golden_root ON member = old AND feed_type = $1
ON CONFLICT DO NOTHING
