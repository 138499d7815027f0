-- name: lock
-- Decisions and the journal take turns, so that no document is held for an item just decided.
SELECT pg_advisory_xact_lock(hashtext('matchwire.review'))

-- name: put_bytes
INSERT INTO matchwire.held_bytes (hash, content) VALUES ($1, $2) ON CONFLICT DO NOTHING

-- name: put_document
INSERT INTO matchwire.held_document (
    document_id, provider, feed_type, envelope, arrival, raw_partition, hash, coverage)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (document_id) DO UPDATE SET envelope = excluded.envelope, coverage = excluded.coverage

-- name: later_fix
SELECT max(job.id) FROM matchwire.review_item item JOIN matchwire.job ON job.id = job_id
WHERE (item.provider, item.feed_type, signature) = ($1, $2, $3) AND job.rules_version > $4
    AND cause <> 'mass_deletion'

-- name: add_to_replay
-- A job sends a document once, since an outcome is stored once for each attempt.
WITH fresh AS (
    SELECT id FROM matchwire.job WHERE id = $1 AND NOT EXISTS (
        SELECT FROM matchwire.outcome WHERE document_id = $2 AND outcome.attempt = job.attempt)
), added AS (
    INSERT INTO matchwire.replay (job_id, document_id) SELECT id, $2 FROM fresh
    ON CONFLICT DO NOTHING RETURNING job_id
), reopened AS (
    UPDATE matchwire.job SET total = total + 1, finished_at = NULL WHERE id IN (TABLE added))
SELECT id FROM fresh

-- name: count
-- A document that is sent again is no new repeat.
INSERT INTO matchwire.review_item AS item (
    provider, feed_type, signature, cause, message, problem, rules_version, document_id, hash, count)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
ON CONFLICT (provider, feed_type, signature) WHERE status = 'open' OR is_standing DO UPDATE SET
    last_seen_at = now(),
    count = item.count + CASE
        WHEN $11 AND (item.is_standing OR item.first_seen_at < (
            SELECT created_at FROM matchwire.job JOIN matchwire.outcome USING (attempt)
            WHERE outcome.document_id = $8 ORDER BY outcome.id DESC LIMIT 1))
        THEN 0 ELSE excluded.count END
RETURNING id, is_standing

-- name: hold
INSERT INTO matchwire.hold (item_id, document_id) VALUES ($1, $2) ON CONFLICT DO NOTHING

-- name: replayed
DELETE FROM matchwire.replay USING matchwire.job
WHERE job.id = job_id AND document_id = $1 AND attempt = $2

-- name: resolve
-- An item ends by itself when the last document that it holds has gone through without its cause.
WITH freed AS (
    DELETE FROM matchwire.hold USING matchwire.review_item item
    WHERE item.id = item_id AND hold.document_id = $1 AND signature <> ALL($2) RETURNING item_id)
UPDATE matchwire.review_item SET
    status = 'resolved', decided_at = now(), decided_by = 'matchwire',
    decision = 'its documents went through under newer rules'
WHERE id IN (TABLE freed) AND status = 'open'
    AND NOT EXISTS (SELECT FROM matchwire.hold WHERE item_id = id AND document_id <> $1)

-- name: supersede
DELETE FROM matchwire.hold USING matchwire.held_document held,
    unnest($1::text[], $2::text[], $3::text[], $4::bigint[])
        AS newer (coverage, provider, feed_type, arrival)
WHERE hold.document_id = held.document_id AND held.arrival < newer.arrival
    AND (held.coverage, held.provider, held.feed_type)
        = (newer.coverage, newer.provider, newer.feed_type)
RETURNING hold.document_id

-- name: release_documents
DELETE FROM matchwire.held_document held WHERE document_id = ANY($1)
    AND NOT EXISTS (SELECT FROM matchwire.hold WHERE document_id = held.document_id)
    AND NOT EXISTS (SELECT FROM matchwire.replay WHERE document_id = held.document_id)
RETURNING hash

-- name: release_bytes
DELETE FROM matchwire.held_bytes bytes WHERE hash = ANY($1)
    AND NOT EXISTS (SELECT FROM matchwire.held_document WHERE hash = bytes.hash)
    AND NOT EXISTS (SELECT FROM matchwire.review_item WHERE hash = bytes.hash)

-- name: count_done
UPDATE matchwire.job SET done = done + $2 WHERE attempt = $1
