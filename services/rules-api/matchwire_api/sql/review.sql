-- name: items
SELECT *, (SELECT count(*) FROM matchwire.hold WHERE item_id = id) AS held_documents
FROM matchwire.review_item
WHERE status = $1 AND ($2::text IS NULL OR provider = $2) AND ($3::text IS NULL OR cause = $3)
    AND (is_standing OR NOT $4) AND id < $5
ORDER BY id DESC LIMIT $6

-- name: total
SELECT count(*) FROM matchwire.review_item
WHERE status = $1 AND ($2::text IS NULL OR provider = $2) AND ($3::text IS NULL OR cause = $3)
    AND (is_standing OR NOT $4)

-- name: item
SELECT *, (SELECT count(*) FROM matchwire.hold WHERE item_id = id) AS held_documents
FROM matchwire.review_item WHERE id = $1

-- name: document
SELECT content FROM matchwire.review_item LEFT JOIN matchwire.held_bytes USING (hash) WHERE id = $1

-- name: decide
UPDATE matchwire.review_item SET
    status = $2, is_standing = $3, decided_by = $4, decided_at = now(), decision = $5, job_id = $6
WHERE id = $1

-- name: replay_held
WITH freed AS (
    DELETE FROM matchwire.hold USING matchwire.review_item item
    WHERE item.id = item_id AND item.job_id = $1 RETURNING hold.document_id, cause
), added AS (
    INSERT INTO matchwire.replay (job_id, document_id, deletion_confirmed)
    SELECT $1, document_id, bool_or(cause = 'mass_deletion') FROM freed GROUP BY document_id
    RETURNING document_id)
UPDATE matchwire.job SET total = (SELECT count(*) FROM added) WHERE id = $1

-- name: drop_held
DELETE FROM matchwire.hold WHERE item_id = $1 RETURNING document_id

-- name: end_standing
UPDATE matchwire.review_item SET is_standing = false WHERE id = $1 AND is_standing RETURNING id
