-- name: keep
INSERT INTO matchwire.example (provider, feed_type, filename, content) VALUES ($1, $2, $3, $4)
ON CONFLICT (provider, feed_type) DO UPDATE SET filename = $3, content = $4

-- name: example
SELECT filename, content FROM matchwire.example WHERE provider = $1 AND feed_type = $2

-- name: forget
DELETE FROM matchwire.example WHERE provider = $1 AND feed_type = $2

-- name: has_records
SELECT EXISTS (SELECT FROM matchwire.last_change WHERE feed_type = $2 AND root ->> 0 = $1)
