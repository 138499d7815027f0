-- name: about
SELECT question.signature, item_id, is_answered, answer, message, evidence FROM (
    SELECT * FROM matchwire.question WHERE a = ANY($3)
    UNION SELECT * FROM matchwire.question WHERE b = ANY($3)
) question LEFT JOIN matchwire.review_item ON id = item_id
WHERE question.cause = $1 AND kind = $2

-- name: ask
INSERT INTO matchwire.question (signature, item_id, cause, kind, a, b)
VALUES ($1, $2, $3, $4, $5, $6)

-- name: withdraw
-- One that a person has just decided stays, so that the decision takes effect.
DELETE FROM matchwire.question
WHERE signature = ANY($1) AND (is_answered OR item_id IS NULL OR item_id = ANY($2))

-- name: decided
SELECT question.signature, question.cause, kind, a, b, feed_type, status, decision, evidence,
    decided_by
FROM matchwire.question JOIN matchwire.review_item ON id = item_id
WHERE NOT is_answered AND status <> 'open' ORDER BY decided_at, id LIMIT 100

-- name: answer
UPDATE matchwire.question SET is_answered = true, answer = $2 WHERE signature = $1

-- name: forget
DELETE FROM matchwire.question WHERE signature = $1

-- name: golden_id
SELECT golden_id FROM matchwire.member WHERE kind = $1 AND member = $2
