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

-- name: remember_shown
-- Only what differs, since the studio reads the queue every two seconds.
INSERT INTO matchwire.shown_proposal (item_id, reader, proposal)
SELECT item_id, $1, proposal FROM (
    SELECT * FROM unnest($2::bigint[], $3::text[]) AS shown (item_id, proposal)
    EXCEPT SELECT item_id, proposal FROM matchwire.shown_proposal
    WHERE item_id = ANY($2) AND reader = $1) changed
ORDER BY item_id
ON CONFLICT (item_id, reader) DO UPDATE SET proposal = excluded.proposal

-- name: shown
SELECT proposal FROM matchwire.shown_proposal WHERE item_id = $1 AND reader = $2

-- name: is_filed
SELECT EXISTS (
    SELECT FROM matchwire.review_item
    WHERE (provider, feed_type, signature) = ($1, $2, $3) AND (status = 'open' OR is_standing))
