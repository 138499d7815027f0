-- name: feeds
-- A change of the global rules gives a feed a version too, with the same rule set.
SELECT provider, feed_type, coalesce(cardinality(partitions), 0) > 1 AS sharded, own_topic, EXISTS (
    SELECT FROM (
        SELECT author, rule_set::text, lag(rule_set::text) OVER (ORDER BY version) AS former
        FROM matchwire.bundle WHERE (provider, feed_type) = (feed.provider, feed.feed_type)) own
    WHERE author <> $1 AND rule_set IS DISTINCT FROM former) AS is_edited
FROM matchwire.feed ORDER BY provider COLLATE "C", feed_type COLLATE "C"

-- name: rulings
SELECT DISTINCT kind, least(a COLLATE "C", b) AS a, greatest(a COLLATE "C", b) AS b, is_same
FROM matchwire.ruling ORDER BY 1, 2, 3

-- name: first_member
SELECT min(member COLLATE "C") FROM matchwire.member WHERE kind = $1
    AND golden_id = coalesce((SELECT survivor FROM matchwire.retired_id WHERE golden_id = $2), $2)

-- name: golden_id
SELECT golden_id FROM matchwire.member WHERE kind = $1 AND member = $2

-- name: kind_of
SELECT kind FROM matchwire.member
WHERE golden_id = coalesce((SELECT survivor FROM matchwire.retired_id WHERE golden_id = $1), $1)
LIMIT 1

-- name: webhook_ids
SELECT id FROM matchwire.webhook ORDER BY id

-- name: active_overrides
SELECT id FROM matchwire.override WHERE status = 'active' ORDER BY id
