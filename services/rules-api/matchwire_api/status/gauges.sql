-- name: positions
SELECT partition, next_offset FROM matchwire.position WHERE reader = $1

-- name: review
SELECT provider, feed_type, count(*), extract(epoch FROM now() - min(first_seen_at))::float
FROM matchwire.review_item WHERE status = 'open' GROUP BY provider, feed_type
