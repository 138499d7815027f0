-- name: feeds
SELECT provider, feed_type, version, revision, draft IS NOT NULL AS has_draft, draft_author,
    partitions, own_topic, last_heard_at,
    coalesce(now() > last_heard_at + make_interval(secs => silence_limit), false) AS is_silent,
    EXISTS (
        SELECT FROM matchwire.review_item item
        WHERE (item.provider, item.feed_type) = (feed.provider, feed.feed_type)
            AND status = 'open' AND cause = 'needs_full_document') AS needs_full_document
FROM matchwire.feed LEFT JOIN matchwire.feed_activity USING (provider, feed_type)
WHERE provider || '/' || feed_type > $1
ORDER BY provider || '/' || feed_type LIMIT $2

-- name: feed
SELECT feed.*, draft IS NOT NULL AS has_draft, (
    SELECT rule_set FROM matchwire.bundle
    WHERE (provider, feed_type, version) = (feed.provider, feed.feed_type, feed.version)),
    last_heard_at,
    coalesce(now() > last_heard_at + make_interval(secs => silence_limit), false) AS is_silent,
    EXISTS (
        SELECT FROM matchwire.review_item item
        WHERE (item.provider, item.feed_type) = (feed.provider, feed.feed_type)
            AND status = 'open' AND cause = 'needs_full_document') AS needs_full_document
FROM matchwire.feed LEFT JOIN matchwire.feed_activity USING (provider, feed_type)
WHERE provider = $1 AND feed_type = $2

-- name: partitions_of_type
SELECT partitions FROM matchwire.feed_type WHERE name = $1

-- name: add
INSERT INTO matchwire.feed (provider, feed_type) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true

-- name: place
UPDATE matchwire.feed SET partitions = (
    SELECT array_agg(number ORDER BY number) FROM (
        SELECT number FROM matchwire.feed_type kind, generate_series(0, kind.partitions - 1) number
        WHERE kind.name = $2
        -- A feed that a restore has lost goes back to where its state is.
        ORDER BY number = (
            SELECT raw_partition FROM matchwire.outcome
            WHERE (provider, feed_type) = ($1, $2) ORDER BY id DESC LIMIT 1) DESC, (
            SELECT count(*) FROM matchwire.feed other
            WHERE other.feed_type = $2 AND number = ANY(other.partitions)), number
        LIMIT $3) chosen)
WHERE provider = $1 AND feed_type = $2 AND partitions IS NULL

-- name: set_topic
UPDATE matchwire.feed SET own_topic = $3 WHERE provider = $1 AND feed_type = $2

-- name: put_draft
UPDATE matchwire.feed SET draft = $3, draft_author = $4, revision = revision + 1
WHERE provider = $1 AND feed_type = $2
