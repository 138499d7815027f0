-- name: add
INSERT INTO matchwire.job (kind, provider, feed_type, rules_version, clear, author, since, until)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id

-- name: job
SELECT * FROM matchwire.job WHERE id = $1

-- name: jobs
SELECT * FROM matchwire.job WHERE id < $1 ORDER BY id DESC LIMIT $2

-- name: unfinished
-- A feed's re-runs take turns, since the transform has one copy of its state for them.
SELECT id FROM matchwire.job WHERE finished_at IS NULL AND NOT EXISTS (
    SELECT FROM matchwire.job earlier
    WHERE (earlier.provider, earlier.feed_type) = (job.provider, job.feed_type)
        AND (earlier.kind, job.kind) = ('rerun', 'rerun')
        AND earlier.id < job.id AND earlier.finished_at IS NULL)
ORDER BY id

-- name: unfinished_rerun
SELECT min(id) FROM matchwire.job
WHERE provider = $1 AND feed_type = $2 AND kind = 'rerun' AND finished_at IS NULL

-- name: claim
SELECT pg_try_advisory_xact_lock(hashtext('matchwire.job'), ($1::bigint % 2147483647)::integer)

-- name: job_with_partitions
SELECT job.*, partitions FROM matchwire.job JOIN matchwire.feed USING (provider, feed_type)
WHERE id = $1 AND finished_at IS NULL

-- name: next_replays
SELECT document_id, envelope, raw_partition, hash, deletion_confirmed
FROM matchwire.replay JOIN matchwire.held_document USING (document_id)
WHERE job_id = $1 AND NOT is_sent ORDER BY arrival LIMIT $2

-- name: held_bytes
SELECT content FROM matchwire.held_bytes WHERE hash = $1

-- name: replays_sent
UPDATE matchwire.replay SET is_sent = true WHERE job_id = $1 AND document_id = ANY($2)

-- name: enter_phase
UPDATE matchwire.job SET phase = $2, position = 0 WHERE id = $1

-- name: restart
UPDATE matchwire.job
SET attempt = DEFAULT, phase = DEFAULT, position = 0, sent = 0, done = 0, expired = 0 WHERE id = $1

-- name: outcomes
SELECT id, status FROM matchwire.outcome WHERE document_id = ANY($1)

-- name: count_retained
UPDATE matchwire.job SET total = (
    SELECT count(*) FROM matchwire.outcome
    WHERE (provider, feed_type) = (job.provider, job.feed_type) AND attempt = '' AND id < $2
        AND sent_at <@ tstzrange(since, until))
WHERE id = $1

-- name: next_retained
SELECT outcome.id, document_id, envelope, raw_partition, raw_offset
FROM matchwire.job JOIN matchwire.outcome USING (provider, feed_type)
WHERE job.id = $1 AND outcome.attempt = '' AND outcome.id > position AND outcome.id < $2
    AND sent_at <@ tstzrange(since, until)
ORDER BY outcome.id LIMIT $3

-- name: finish_rerun
-- Outcomes that were dropped meanwhile count as expired.
UPDATE matchwire.job SET finished_at = now(), expired = greatest(total - done, 0) WHERE id = $1

-- name: advance
UPDATE matchwire.job SET sent = sent + $2, expired = expired + $3, position = $4 WHERE id = $1

-- name: finish
-- The journal may add to a replay meanwhile, and then raises its total.
UPDATE matchwire.job SET finished_at = now() WHERE id = $1 AND done + expired >= total

-- name: latest_retained
SELECT document_id, envelope, raw_partition, raw_offset, sent_at FROM matchwire.outcome
WHERE provider = $1 AND feed_type = $2 AND attempt = '' ORDER BY id DESC LIMIT $3

-- name: retained
SELECT document_id, feed_type, envelope, raw_partition, raw_offset FROM matchwire.outcome
WHERE document_id = $1 AND NOT is_mark ORDER BY id DESC LIMIT 1

-- name: held_document
SELECT content FROM matchwire.held_document JOIN matchwire.held_bytes USING (hash)
WHERE document_id = $1
