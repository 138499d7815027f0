-- name: unfinished
SELECT id FROM matchwire.erasure WHERE finished_at IS NULL ORDER BY id

-- name: claim
SELECT * FROM matchwire.erasure WHERE id = $1 AND finished_at IS NULL FOR UPDATE SKIP LOCKED

-- name: next_feed
SELECT min(feed_type) FROM matchwire.feed WHERE provider = $1

-- name: next_roots
-- A root whose first rows PostgreSQL has refused is known only from those.
(SELECT root FROM matchwire.last_change WHERE feed_type = $2 AND root ->> 0 = $1 LIMIT $3)
UNION SELECT root::jsonb FROM matchwire.refused_change JOIN matchwire.review_item item ON item.id = item_id
WHERE provider = $1 AND feed_type = $2

-- name: enter_phase
UPDATE matchwire.erasure SET phase = $2, feed_type = $3, roots = $4, attempt = $5 WHERE id = $1

-- name: outcomes
SELECT raw_partition, changes_end FROM matchwire.outcome WHERE attempt = $1 AND attempt <> ''

-- name: has_passed
SELECT $3 <= coalesce(max(next_offset), 0) FROM matchwire.position WHERE reader = $1 AND partition = $2

-- name: drop_roots
DELETE FROM matchwire.last_change WHERE feed_type = $1 AND root = ANY($2::text[]::jsonb[])

-- name: count
UPDATE matchwire.erasure SET erased = erased + $2 WHERE id = $1

-- name: finish
UPDATE matchwire.erasure SET phase = 'done', roots = '[]', finished_at = now() WHERE id = $1

-- name: drop_journal
WITH activity AS (DELETE FROM matchwire.feed_activity WHERE provider = $1 AND feed_type = $2)
DELETE FROM matchwire.outcome WHERE provider = $1 AND feed_type = $2

-- name: drop_feed
WITH
    jobs AS (DELETE FROM matchwire.job WHERE provider = $1 AND feed_type = $2),
    bundles AS (DELETE FROM matchwire.bundle WHERE provider = $1 AND feed_type = $2)
DELETE FROM matchwire.feed WHERE provider = $1 AND feed_type = $2

-- name: drop_provider
WITH
    keys AS (DELETE FROM matchwire.api_key WHERE provider = $1),
    verdicts AS (DELETE FROM matchwire.verdict WHERE provider = $1),
    prices AS (
        UPDATE matchwire.provider_valuation
        SET valuation = (valuation::jsonb #- ARRAY['prices', $1])::json)
DELETE FROM matchwire.provider WHERE name = $1
