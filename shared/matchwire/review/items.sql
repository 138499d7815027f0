-- name: lock
SELECT pg_advisory_xact_lock(hashtext('matchwire.review'))

-- name: file
INSERT INTO matchwire.review_item AS item (
    provider, feed_type, signature, cause, message, problem, rules_version, document_id, hash, count,
    evidence)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $12)
ON CONFLICT (provider, feed_type, signature) WHERE status = 'open' OR is_standing DO UPDATE SET
    last_seen_at = now(),
    count = item.count + CASE
        WHEN $11 AND (item.is_standing OR item.first_seen_at < (
            SELECT created_at FROM matchwire.job JOIN matchwire.outcome USING (attempt)
            WHERE outcome.document_id = $8 ORDER BY outcome.id DESC LIMIT 1))
        THEN 0 ELSE excluded.count END
RETURNING id, is_standing

-- name: reword
UPDATE matchwire.review_item SET message = $2, evidence = $3, last_seen_at = now()
WHERE id = $1 AND status = 'open'

-- name: resolve
UPDATE matchwire.review_item SET
    status = 'resolved', decided_at = now(), decided_by = 'matchwire', decision = $2
WHERE id = ANY($1) AND status = 'open' RETURNING id

-- name: decide
UPDATE matchwire.review_item SET
    status = $2, is_standing = $3, decided_by = $4, decided_at = now(), decision = $5
WHERE id = $1

-- name: end_standing
UPDATE matchwire.review_item SET is_standing = false WHERE id = $1 AND is_standing RETURNING id
