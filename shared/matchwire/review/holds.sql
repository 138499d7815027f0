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
    AND cause NOT IN ('mass_deletion', 'step_back', 'contradiction')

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

-- name: hold
INSERT INTO matchwire.hold (item_id, document_id) VALUES ($1, $2) ON CONFLICT DO NOTHING

-- name: replayed
DELETE FROM matchwire.replay USING matchwire.job
WHERE job.id = job_id AND document_id = $1 AND attempt = $2
RETURNING (SELECT ignored FROM matchwire.held_document WHERE document_id = $1)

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

-- name: passed
-- Returns the items for which it was the last held document.
WITH freed AS (
    DELETE FROM matchwire.hold USING matchwire.review_item item
    WHERE item.id = item_id AND hold.document_id = $1 AND signature <> ALL($2) RETURNING item_id)
SELECT item_id FROM freed WHERE NOT EXISTS (
    SELECT FROM matchwire.hold WHERE hold.item_id = freed.item_id AND document_id <> $1)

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

-- name: note_ignored
UPDATE matchwire.held_document held SET ignored = ignored || item.signature
FROM matchwire.hold JOIN matchwire.review_item item ON item.id = item_id
WHERE item_id = $1 AND hold.document_id = held.document_id

-- name: drop_held
DELETE FROM matchwire.hold WHERE item_id = $1 RETURNING document_id

-- name: open_items
SELECT id FROM matchwire.review_item
WHERE (provider, feed_type) = ($1, $2) AND signature = ANY($3) AND status = 'open'

-- name: signatures_of_job
SELECT signature FROM matchwire.review_item WHERE job_id = $1 AND cause = ANY($2)

-- name: would_supersede
SELECT EXISTS (
    SELECT FROM matchwire.hold JOIN matchwire.held_document held USING (document_id)
    JOIN unnest($1::text[], $2::text[], $3::text[], $4::bigint[])
        AS newer (coverage, provider, feed_type, arrival) USING (coverage, provider, feed_type)
    WHERE held.arrival < newer.arrival)

-- name: new_fields
SELECT count(*) FROM matchwire.review_item
WHERE provider = $1 AND feed_type = $2 AND status = 'open' AND problem ->> 'kind' = 'new_field'
