-- name: add
INSERT INTO matchwire.erasure (provider, feed_type, root, author) VALUES ($1, $2, $3, $4) RETURNING *

-- name: erasure
SELECT * FROM matchwire.erasure WHERE id = $1

-- name: running
SELECT min(id) FROM matchwire.erasure WHERE provider = $1 AND finished_at IS NULL

-- name: running_job
SELECT min(id) FROM matchwire.job WHERE provider = $1 AND finished_at IS NULL

-- name: revoke_keys
DELETE FROM matchwire.api_key WHERE provider = $1

-- name: count_keys
SELECT count(*) FROM matchwire.api_key WHERE provider = $1

-- name: count_held
SELECT (
    SELECT count(*) FROM matchwire.held_document
    WHERE provider = $1 AND ($2::text IS NULL OR feed_type = $2 AND hash = ANY($3))
), (
    SELECT count(*) FROM matchwire.review_item
    WHERE provider = $1 AND ($2::text IS NULL OR feed_type = $2 AND hash = ANY($3)))

-- name: count_golden
WITH going AS (
    SELECT * FROM matchwire.golden_root
    WHERE starts_with(member, $1 || '/') AND ($2::text IS NULL OR (feed_type, member) = ($2, $3))
), records AS (
    SELECT EXISTS (
        SELECT FROM matchwire.golden_root other
        WHERE (other.golden_id, other.feed_type) = (own.golden_id, own.feed_type)
            AND CASE WHEN $2::text IS NULL THEN NOT starts_with(other.member, $1 || '/')
                ELSE other.member <> $3 END) AS stays
    FROM (SELECT DISTINCT golden_id, feed_type FROM going) own)
SELECT count(*) FILTER (WHERE NOT stays), count(*) FILTER (WHERE stays) FROM records
