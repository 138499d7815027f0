-- name: items
SELECT *, (SELECT count(*) FROM matchwire.hold WHERE item_id = id) AS held_documents
FROM matchwire.review_item

-- name: document
SELECT content, (
    SELECT envelope FROM matchwire.outcome WHERE outcome.document_id = item.document_id LIMIT 1)
FROM matchwire.review_item item LEFT JOIN matchwire.held_bytes USING (hash) WHERE id = $1

-- name: take_unexamined
-- It is marked first, so that a document on which the suggester fails is tried only once.
UPDATE matchwire.review_item SET is_examined = true WHERE id = (
    SELECT id FROM matchwire.review_item
    WHERE cause = 'drift' AND status = 'open' AND NOT is_examined
    ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING id, provider, feed_type, problem

-- name: propose
UPDATE matchwire.review_item SET proposal = $2 WHERE id = $1

-- name: decide
UPDATE matchwire.review_item SET
    status = $2, is_standing = $3, decided_by = $4, decided_at = now(), decision = $5
WHERE id = $1

-- name: replay_held
WITH decided AS (
    UPDATE matchwire.review_item SET job_id = $1 WHERE id = ANY($2) RETURNING id, cause
), freed AS (
    DELETE FROM matchwire.hold USING decided WHERE id = item_id RETURNING document_id, cause
), added AS (
    INSERT INTO matchwire.replay (job_id, document_id, deletion_confirmed)
    SELECT $1, document_id, bool_or(cause = 'mass_deletion') FROM freed GROUP BY document_id
    RETURNING document_id)
UPDATE matchwire.job SET total = (SELECT count(*) FROM added) WHERE id = $1

-- name: drop_held
DELETE FROM matchwire.hold WHERE item_id = $1 RETURNING document_id

-- name: end_standing
UPDATE matchwire.review_item SET is_standing = false WHERE id = $1 AND is_standing RETURNING id
