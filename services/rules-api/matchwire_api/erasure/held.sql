-- name: documents
SELECT DISTINCT ON (hash) hash, envelope FROM (
    SELECT hash, envelope FROM matchwire.held_document WHERE provider = $1 AND feed_type = $2
    UNION ALL SELECT hash, (
        SELECT envelope FROM matchwire.outcome WHERE document_id = item.document_id LIMIT 1)
    FROM matchwire.review_item item WHERE provider = $1 AND feed_type = $2 AND hash IS NOT NULL) kept

-- name: content
SELECT content FROM matchwire.held_bytes WHERE hash = $1

-- name: drop_holds
WITH chosen AS (
    SELECT document_id FROM matchwire.held_document
    WHERE provider = $1 AND feed_type = $2 AND coalesce(hash = ANY($3), true)
), replays AS (
    DELETE FROM matchwire.replay WHERE $3::text[] IS NULL AND document_id IN (TABLE chosen)
), unlisted AS (
    -- Or a re-run would find them on the raw topic, and hold them again.
    DELETE FROM matchwire.outcome WHERE document_id IN (TABLE chosen)
), freed AS (DELETE FROM matchwire.hold WHERE document_id IN (TABLE chosen))
TABLE chosen

-- name: drop_items
-- An Ignore from now on is about more than the document that raised it.
DELETE FROM matchwire.review_item item
WHERE provider = $1 AND feed_type = $2 AND ($3::text[] IS NULL OR hash = ANY($3) AND NOT is_standing)
    AND NOT EXISTS (SELECT FROM matchwire.hold WHERE item_id = item.id)
    AND NOT EXISTS (SELECT FROM matchwire.refused_change WHERE item_id = item.id)
RETURNING hash

-- name: drop_samples
UPDATE matchwire.review_item SET hash = NULL
WHERE provider = $1 AND feed_type = $2 AND hash = ANY($3)
