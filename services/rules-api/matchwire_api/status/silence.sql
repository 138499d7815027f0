-- name: activity
SELECT * FROM matchwire.feed_activity

-- name: set_limit
UPDATE matchwire.feed_activity SET silence_limit = $3 WHERE provider = $1 AND feed_type = $2
