-- name: positions
SELECT reader, partition, next_offset FROM matchwire.position

-- name: relayed
SELECT provider, own_topic FROM matchwire.feed
WHERE feed_type = $1 AND (version > 0 OR own_topic IS NOT NULL)

-- name: waiting
SELECT (SELECT count(*) FROM matchwire.review_item WHERE status = 'open'),
    (SELECT count(*) FROM matchwire.job WHERE finished_at IS NULL)
