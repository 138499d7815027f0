-- name: survivors
SELECT DISTINCT coalesce(survivor, golden_id)
FROM unnest($1::text[]) AS wanted (golden_id) LEFT JOIN matchwire.retired_id USING (golden_id)

-- name: position_at
SELECT max(version) FROM matchwire.golden_history WHERE version <= $1

-- name: first_position
SELECT min(version) FROM matchwire.golden_history

-- name: later_changes
SELECT key, before::text FROM matchwire.golden_history
WHERE feed_type = $1 AND golden_id = $2 AND version > $3 ORDER BY version DESC

-- name: sport_names
SELECT name FROM matchwire.feed_type WHERE record_role IN ('two_sided', 'field') ORDER BY name
