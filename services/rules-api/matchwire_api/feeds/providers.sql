-- name: providers
SELECT name, description,
    array(SELECT feed_type FROM matchwire.feed WHERE feed.provider = name ORDER BY 1) AS feed_types
FROM matchwire.provider WHERE coalesce(name = $1, true) AND name > $2 ORDER BY name LIMIT $3

-- name: add
INSERT INTO matchwire.provider (name, description) VALUES ($1, $2)
ON CONFLICT DO NOTHING RETURNING name

-- name: describe
UPDATE matchwire.provider SET description = $2 WHERE name = $1

-- name: is_used
SELECT EXISTS (SELECT FROM matchwire.bundle WHERE provider = $1)
    OR EXISTS (SELECT FROM matchwire.api_key WHERE provider = $1)
    OR EXISTS (SELECT FROM matchwire.outcome WHERE provider = $1)

-- name: delete
WITH feeds AS (DELETE FROM matchwire.feed WHERE provider = $1)
DELETE FROM matchwire.provider WHERE name = $1
