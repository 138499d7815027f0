-- name: hold
WITH item AS (
    INSERT INTO matchwire.review_item AS item (
        provider, feed_type, signature, cause, message, evidence)
    VALUES ($1, $2, $3, 'refused_row', $4, $5)
    ON CONFLICT (provider, feed_type, signature) WHERE status = 'open' OR is_standing
    DO UPDATE SET last_seen_at = now(), count = item.count + 1
    RETURNING id, is_standing)
INSERT INTO matchwire.refused_change (item_id, value) SELECT id, $6 FROM item WHERE NOT is_standing

-- name: any_decided
SELECT EXISTS (
    SELECT FROM matchwire.refused_change JOIN matchwire.review_item item ON item.id = item_id
    WHERE feed_type = $1 AND status <> 'open')

-- name: take_decided
WITH taken AS (
    DELETE FROM matchwire.refused_change WHERE id IN (
        SELECT refused.id
        FROM matchwire.refused_change refused JOIN matchwire.review_item item ON item.id = item_id
        WHERE feed_type = $1 AND status <> 'open' ORDER BY refused.id LIMIT 1000)
    RETURNING *)
SELECT value FROM taken JOIN matchwire.review_item item ON item.id = item_id
WHERE status = 'accepted' ORDER BY taken.id

-- name: stop_sink
SELECT FROM matchwire.position WHERE reader = 'sink.' || $1 ORDER BY partition FOR UPDATE

-- name: conciliate_again
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up)
SELECT feed_type, unnest($2::text[]), true FROM matchwire.golden_layout
WHERE feed_type = $1 AND definition IS NOT NULL
