-- name: lock
SELECT pg_advisory_xact_lock(hashtext('matchwire.golden'))

-- name: members_of
SELECT member FROM matchwire.member WHERE golden_id = $1 ORDER BY member

-- name: move
UPDATE matchwire.member SET golden_id = $3 WHERE kind = $1 AND member = ANY($2)

-- name: rule
WITH pair AS (
    SELECT a, b FROM unnest($2::text[]) a, unnest($3::text[]) b WHERE a <> b
    UNION SELECT b, a FROM unnest($2::text[]) a, unnest($3::text[]) b WHERE a <> b
), replaced AS (
    DELETE FROM matchwire.ruling WHERE kind = $1 AND (a, b) IN (TABLE pair)
), noted AS (
    INSERT INTO matchwire.ruled_member SELECT DISTINCT $1, a FROM pair)
INSERT INTO matchwire.ruling SELECT $1, a, b, $4 FROM pair

-- name: retire
WITH new AS (
    SELECT * FROM unnest($2::text[], $3::text[]) AS new (golden_id, survivor)
), unnamed AS (
    DELETE FROM matchwire.golden_name WHERE golden_id = ANY($2)
), displayed AS (
    DELETE FROM matchwire.display_name WHERE golden_id = ANY($2) RETURNING *
), inherited AS (
    INSERT INTO matchwire.display_name SELECT survivor, name FROM displayed JOIN new USING (golden_id)
    ON CONFLICT DO NOTHING
), passed_on AS (
    UPDATE matchwire.retired_id old SET survivor = new.survivor
    FROM new WHERE old.survivor = new.golden_id)
INSERT INTO matchwire.retired_id (golden_id, kind, survivor) SELECT golden_id, $1, survivor FROM new

-- name: new_ids
SELECT nextval('matchwire.golden_id')::text FROM generate_series(1, $1)

-- name: queue_all
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up, cause)
SELECT feed_type, member, true, 'rules' FROM matchwire.golden_root
WHERE feed_type = $1 ORDER BY golden_id
