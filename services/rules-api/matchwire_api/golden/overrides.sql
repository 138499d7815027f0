-- name: listed
SELECT id, feed_type, golden_id AS match_id, action, collection, item, field_values, provided, reason,
    created_by, created_at, status, ended_by, ended_at,
    (SELECT min(name) FROM matchwire.member WHERE golden_id = override.golden_id) AS match_name,
    feed_type IN (
        SELECT name FROM matchwire.feed_type WHERE record_role IN ('two_sided', 'field')) AS is_of_a_sport
FROM matchwire.override
WHERE coalesce(id = $1, true) AND coalesce(status = $2, true) AND id < $4 AND ($3::text IS NULL
    OR golden_id = coalesce((SELECT survivor FROM matchwire.retired_id WHERE golden_id = $3), $3))
ORDER BY id DESC LIMIT $5

-- name: survivor
SELECT coalesce((SELECT survivor FROM matchwire.retired_id WHERE golden_id = $1), $1)

-- name: next_id
SELECT nextval(pg_get_serial_sequence('matchwire.override', 'id'))

-- name: add
INSERT INTO matchwire.override (
    id, feed_type, golden_id, action, collection, item, field_values, reason, created_by)
OVERRIDING SYSTEM VALUE VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)

-- name: is_entity
SELECT EXISTS (SELECT FROM matchwire.member WHERE kind = $1 AND golden_id = $2)

-- name: set_display_name
INSERT INTO matchwire.display_name VALUES ($1, $2)
ON CONFLICT (golden_id) DO UPDATE SET name = excluded.name

-- name: drop_display_name
DELETE FROM matchwire.display_name WHERE golden_id = $1 RETURNING name

-- name: display_names
SELECT kind, golden_id, name FROM matchwire.display_name shown,
    LATERAL (SELECT kind FROM matchwire.member WHERE golden_id = shown.golden_id LIMIT 1) entity
WHERE golden_id > $1 ORDER BY golden_id LIMIT $2

-- name: queue_naming
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up, cause)
SELECT feed_type, member, true, 'rules' FROM matchwire.golden_root
WHERE feed_type IN (
    SELECT name FROM matchwire.feed_type WHERE name = $3 OR record_role IN ('odds', 'standings')
) AND member IN (
    SELECT root FROM matchwire.appearance JOIN matchwire.member USING (kind, member)
    WHERE kind = $1 AND golden_id = $2)
