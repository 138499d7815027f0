-- name: hold
INSERT INTO matchwire.refused_change (item_id, is_refused, root, document_id, value)
VALUES ($1, $2, $3, $4, $5)

-- name: take_held
WITH taken AS (
    DELETE FROM matchwire.refused_change refused
    WHERE root = ANY($2::text[])
        AND (SELECT feed_type FROM matchwire.review_item WHERE id = refused.item_id) = $1
    RETURNING *)
SELECT root, value, is_refused, item_id,
    (SELECT status FROM matchwire.review_item WHERE id = taken.item_id)
FROM taken ORDER BY taken.id

-- name: decided_roots
SELECT DISTINCT root
FROM matchwire.refused_change JOIN matchwire.review_item item ON item.id = item_id
WHERE feed_type = $1 AND status <> 'open' AND root IS NOT NULL LIMIT 50

-- name: without_root
SELECT refused.id, value
FROM matchwire.refused_change refused JOIN matchwire.review_item item ON item.id = item_id
WHERE feed_type = $1 AND root IS NULL

-- name: set_root
UPDATE matchwire.refused_change SET root = $2, document_id = $3 WHERE id = $1

-- name: stop_sink
SELECT FROM matchwire.position WHERE reader = 'sink.' || $1 ORDER BY partition FOR UPDATE

-- name: conciliate_again
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up)
SELECT feed_type, unnest($2::text[]), true FROM matchwire.golden_layout
WHERE feed_type = $1 AND definition IS NOT NULL
