-- name: outcomes
DELETE FROM matchwire.outcome WHERE id IN (
    SELECT id FROM matchwire.outcome WHERE finished_at < now() - $1::interval
        AND NOT EXISTS (SELECT FROM matchwire.held_document WHERE document_id = outcome.document_id)
        AND NOT EXISTS (
            SELECT FROM matchwire.review_item
            WHERE document_id = outcome.document_id AND status = 'open')
        AND NOT EXISTS (
            SELECT FROM matchwire.job WHERE attempt = outcome.attempt AND job.finished_at IS NULL)
    LIMIT 5000 FOR UPDATE SKIP LOCKED)

-- name: review_items
DELETE FROM matchwire.review_item WHERE id IN (
    SELECT id FROM matchwire.review_item item
    WHERE status <> 'open' AND NOT is_standing AND decided_at < now() - $1::interval
        AND NOT EXISTS (SELECT FROM matchwire.question WHERE item_id = item.id AND NOT is_answered)
        AND NOT EXISTS (SELECT FROM matchwire.hold WHERE item_id = item.id)
        AND NOT EXISTS (SELECT FROM matchwire.refused_change WHERE item_id = item.id)
        AND NOT EXISTS (SELECT FROM matchwire.job WHERE id = job_id AND finished_at IS NULL)
    LIMIT 500)
RETURNING hash

-- name: jobs
DELETE FROM matchwire.job WHERE finished_at < now() - $1::interval
    AND NOT EXISTS (SELECT FROM matchwire.review_item WHERE job_id = job.id)
    AND NOT EXISTS (SELECT FROM matchwire.replay WHERE job_id = job.id)

-- name: logins
DELETE FROM matchwire.api_key WHERE expires_at < now()
