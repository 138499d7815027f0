-- name: digests
SELECT provider, feed_type, pack_digest FROM matchwire.feed

-- name: set_digest
UPDATE matchwire.feed SET pack_digest = $3 WHERE provider = $1 AND feed_type = $2

-- name: last_published_pack
SELECT rule_set FROM matchwire.bundle
WHERE provider = $1 AND feed_type = $2 AND author = $3 AND note = ANY($4)
ORDER BY version DESC LIMIT 1

-- name: has_documents
SELECT EXISTS (SELECT FROM matchwire.outcome WHERE provider = $1 AND feed_type = $2)

-- name: notices
SELECT id, signature FROM matchwire.review_item
WHERE provider = $1 AND feed_type = $2 AND cause = 'pack_upgrade'

-- name: settled_notices
SELECT id FROM matchwire.review_item JOIN matchwire.feed USING (provider, feed_type)
WHERE status = 'open' AND cause = 'pack_upgrade' AND signature = 'offer ' || pack_digest
    AND draft IS NULL

-- name: built_in
SELECT name FROM matchwire.feed_type WHERE built_in_digest IS NOT NULL
