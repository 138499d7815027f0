-- name: revision
SELECT revision FROM matchwire.catalog

-- name: next_revision
-- By the clock, so that a restored backup never repeats a revision that a cache knows.
UPDATE matchwire.catalog SET revision = greatest(revision + 1, extract(epoch FROM now()) * 1000)
RETURNING revision

-- name: providers
SELECT name FROM matchwire.provider ORDER BY name

-- name: providers_being_erased
SELECT provider FROM matchwire.erasure WHERE finished_at IS NULL AND root IS NULL

-- name: streaming_feed_types
SELECT name, partitions FROM matchwire.feed_type WHERE partitions IS NOT NULL ORDER BY name

-- name: streaming_feeds
SELECT provider, feed_type, partitions, version, own_topic, coalesce(digest, '') AS digest
FROM matchwire.feed LEFT JOIN matchwire.bundle USING (provider, feed_type, version)
WHERE partitions IS NOT NULL ORDER BY provider, feed_type

-- name: feeds_with_usual_topic
SELECT provider, feed_type FROM matchwire.feed JOIN matchwire.feed_type kind ON name = feed_type
WHERE feed.version > 0 AND own_topic IS NULL
    AND (kind.partitions IS NOT NULL OR built_in_digest IS NOT NULL)

-- name: on_demand_feed_types
SELECT name FROM matchwire.feed_type WHERE partitions IS NULL AND built_in_digest IS NOT NULL
ORDER BY name

-- name: push_keys
SELECT hash, provider FROM matchwire.api_key
WHERE role IN ('admin', 'provider') AND expires_at IS NULL

-- name: set_partitions
UPDATE matchwire.feed_type SET partitions = $2 WHERE name = $1
