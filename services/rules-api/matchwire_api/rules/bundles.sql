-- name: providers_of_type
SELECT provider FROM matchwire.feed WHERE feed_type = $1 ORDER BY provider

-- name: feed_type_and_global_rules
SELECT definition, version, coalesce((
    SELECT rules FROM matchwire.global_rules WHERE feed_type = $1 ORDER BY version DESC LIMIT 1
), '{}') FROM matchwire.feed_type WHERE name = $1

-- name: publish
WITH added AS (
    INSERT INTO matchwire.bundle (provider, feed_type, version, rule_set, bundle, digest, author, note)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8))
UPDATE matchwire.feed SET version = $3, revision = revision + 1
WHERE provider = $1 AND feed_type = $2

-- name: bundle
SELECT bundle FROM matchwire.bundle WHERE provider = $1 AND feed_type = $2 AND version = $3

-- name: versions
SELECT version, author, note, published_at FROM matchwire.bundle
WHERE provider = $1 AND feed_type = $2 AND version < $3::bigint ORDER BY version DESC LIMIT $4
