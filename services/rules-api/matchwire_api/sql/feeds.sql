-- name: feeds
SELECT provider, feed_type, version, revision, draft IS NOT NULL AS has_draft, draft_author,
    partitions, own_topic
FROM matchwire.feed WHERE provider || '/' || feed_type > $1
ORDER BY provider || '/' || feed_type LIMIT $2

-- name: feed
SELECT feed.*, draft IS NOT NULL AS has_draft, (
    SELECT rule_set FROM matchwire.bundle
    WHERE (provider, feed_type, version) = (feed.provider, feed.feed_type, feed.version))
FROM matchwire.feed WHERE provider = $1 AND feed_type = $2

-- name: providers_of_type
SELECT provider FROM matchwire.feed WHERE feed_type = $1 ORDER BY provider

-- name: partitions_of_type
SELECT partitions FROM matchwire.feed_type WHERE name = $1

-- name: add
INSERT INTO matchwire.feed (provider, feed_type) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true

-- name: place
UPDATE matchwire.feed SET partitions = (
    SELECT array_agg(number ORDER BY number) FROM (
        SELECT number FROM matchwire.feed_type kind, generate_series(0, kind.partitions - 1) number
        WHERE kind.name = $2
        ORDER BY (
            SELECT count(*) FROM matchwire.feed other
            WHERE other.feed_type = $2 AND number = ANY(other.partitions)), number
        LIMIT $3) chosen)
WHERE provider = $1 AND feed_type = $2 AND partitions IS NULL

-- name: set_topic
UPDATE matchwire.feed SET own_topic = $3 WHERE provider = $1 AND feed_type = $2

-- name: put_draft
UPDATE matchwire.feed SET draft = $3, draft_author = $4, revision = revision + 1
WHERE provider = $1 AND feed_type = $2

-- name: surroundings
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

-- name: pack_digests
SELECT provider, feed_type, pack_digest FROM matchwire.feed

-- name: set_pack_digest
UPDATE matchwire.feed SET pack_digest = $3 WHERE provider = $1 AND feed_type = $2
