-- name: about
SELECT question.signature, item_id, is_answered, answer, message, evidence FROM (
    SELECT * FROM matchwire.question WHERE a = ANY($3)
    UNION SELECT * FROM matchwire.question WHERE b = ANY($3)
) question LEFT JOIN matchwire.review_item ON id = item_id
WHERE question.cause = $1 AND kind = $2

-- name: ask
-- An item that is ignored from now on stays so, and is answered at once.
WITH item AS (
    INSERT INTO matchwire.review_item AS item (
        provider, feed_type, signature, cause, message, evidence)
    VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT (provider, feed_type, signature) WHERE status = 'open' OR is_standing
    DO UPDATE SET last_seen_at = now(), count = item.count + 1 RETURNING id)
INSERT INTO matchwire.question (signature, item_id, cause, kind, a, b)
SELECT $3, id, $4, $7, $8, $9 FROM item

-- name: reword
UPDATE matchwire.review_item SET message = $2, evidence = $3, last_seen_at = now()
WHERE id = $1 AND status = 'open'

-- name: wait_for_decisions
SELECT pg_advisory_xact_lock(hashtext('matchwire.review'))

-- name: withdraw
-- One that a person has just decided stays, so that the decision takes effect.
WITH resolved AS (
    UPDATE matchwire.review_item SET
        status = 'resolved', decided_at = now(), decided_by = 'matchwire',
        decision = 'newer data or another decision settled it'
    WHERE status = 'open'
        AND id = ANY(ARRAY(SELECT item_id FROM matchwire.question WHERE signature = ANY($1)))
    RETURNING id)
DELETE FROM matchwire.question
WHERE signature = ANY($1) AND (is_answered OR item_id IS NULL OR item_id IN (TABLE resolved))

-- name: decided
SELECT question.signature, question.cause, kind, a, b, feed_type, status, decision, evidence
FROM matchwire.question JOIN matchwire.review_item ON id = item_id
WHERE NOT is_answered AND status <> 'open' ORDER BY decided_at, id LIMIT 100

-- name: answer
UPDATE matchwire.question SET is_answered = true, answer = $2 WHERE signature = $1

-- name: forget
DELETE FROM matchwire.question WHERE signature = $1

-- name: golden_id
SELECT golden_id FROM matchwire.member WHERE kind = $1 AND member = $2
