-- name: read
SELECT id, golden_id, action, collection, item, field_values, provided, created_by, status, ended_by,
    is_pending, (SELECT survivor FROM matchwire.retired_id WHERE golden_id = override.golden_id)
FROM matchwire.override
WHERE golden_id = ANY($2) AND feed_type = $1 AND (status = 'active' OR is_pending) ORDER BY id

-- name: move
UPDATE matchwire.override SET golden_id = $2 WHERE id = $1

-- name: note
UPDATE matchwire.override SET provided = $2, status = $3, is_pending = false,
    ended_at = CASE WHEN status = $3 THEN ended_at ELSE now() END
WHERE id = $1

-- name: confirm
UPDATE matchwire.override SET provided = $2 WHERE id = $1

-- name: rename_events
UPDATE matchwire.override SET item = ARRAY[new]
FROM unnest($2::text[], $3::text[]) AS pair (old, new)
WHERE golden_id = ANY($1) AND collection = 'events' AND item = ARRAY[old]

-- name: entities
SELECT wanted, current_id, (SELECT name FROM matchwire.golden_name WHERE golden_id = current_id)
FROM unnest($1::text[]) wanted, coalesce(
    (SELECT survivor FROM matchwire.retired_id WHERE golden_id = wanted), wanted) current_id
