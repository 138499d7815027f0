-- name: add
INSERT INTO matchwire.job (kind, provider, feed_type, rules_version, clear, author)
VALUES ($1, $2, $3, $4, $5, $6) RETURNING id

-- name: job
SELECT * FROM matchwire.job WHERE id = $1

-- name: jobs
SELECT * FROM matchwire.job WHERE id < $1 ORDER BY id DESC LIMIT $2

-- name: unfinished
SELECT id FROM matchwire.job WHERE finished_at IS NULL ORDER BY id

-- name: claim
SELECT pg_try_advisory_xact_lock(hashtext('matchwire.job'), ($1::bigint % 2147483647)::integer)

-- name: job_with_partitions
SELECT job.*, partitions FROM matchwire.job JOIN matchwire.feed USING (provider, feed_type)
WHERE id = $1

-- name: next_replays
SELECT document_id, envelope, raw_partition, hash, deletion_confirmed
FROM matchwire.replay JOIN matchwire.held_document USING (document_id)
WHERE job_id = $1 AND NOT is_sent ORDER BY arrival LIMIT $2

-- name: held_bytes
SELECT content FROM matchwire.held_bytes WHERE hash = $1

-- name: replays_sent
UPDATE matchwire.replay SET is_sent = true WHERE job_id = $1 AND document_id = ANY($2)

-- name: marks_sent
UPDATE matchwire.job SET marks_sent = true WHERE id = $1

-- name: marks
SELECT count(*), max(id) FROM matchwire.outcome WHERE attempt = $1 AND attempt <> '' AND is_mark

-- name: count_retained
UPDATE matchwire.job SET total = (
    SELECT count(*) FROM matchwire.outcome
    WHERE (provider, feed_type) = (job.provider, job.feed_type) AND attempt = '' AND id < $2)
WHERE id = $1

-- name: next_retained
SELECT id, document_id, envelope, raw_partition, raw_offset FROM matchwire.outcome
WHERE provider = $1 AND feed_type = $2 AND attempt = '' AND id > $3 AND id < $4
ORDER BY id LIMIT $5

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
