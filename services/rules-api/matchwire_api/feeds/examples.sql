-- name: keep
INSERT INTO matchwire.example (provider, feed_type, layout, filename, content)
VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (provider, feed_type, layout)
DO UPDATE SET filename = $4, content = $5, saved_at = DEFAULT

-- name: example
SELECT filename, content FROM matchwire.example
WHERE provider = $1 AND feed_type = $2 AND ($3::text IS NULL OR layout IN ($3, ''))
ORDER BY layout = $3 DESC, saved_at DESC LIMIT 1

-- name: forget
DELETE FROM matchwire.example WHERE provider = $1 AND feed_type = $2

-- name: has_records
SELECT EXISTS (SELECT FROM matchwire.last_change WHERE feed_type = $2 AND root ->> 0 = $1)
