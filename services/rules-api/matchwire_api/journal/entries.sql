-- name: entries
SELECT * FROM matchwire.outcome
WHERE provider = $1 AND feed_type = $2 AND NOT is_mark AND ($3::text IS NULL OR status = $3)
    AND id < $4
ORDER BY id DESC LIMIT $5

-- name: sums
-- A document with no records weighs as one, and no measure loses more than a document weighs.
SELECT provider, feed_type, date_trunc($5, finished_at, 'UTC') AS start,
    attempt <> '' AS is_sent_again,
    count(*) AS documents,
    count(*) FILTER (WHERE status = 'applied') AS documents_applied,
    count(*) FILTER (WHERE status = 'unchanged') AS documents_unchanged,
    count(*) FILTER (WHERE status = 'late') AS documents_late,
    count(*) FILTER (WHERE status = 'held') AS documents_held,
    sum(changed::bigint + unchanged + late + held)::bigint AS read,
    sum(changed) AS changed, sum(unchanged) AS unchanged, sum(late) AS late, sum(held) AS held,
    sum(deleted) AS deleted,
    sum(weight) AS weight,
    sum(least(weight, missing))::bigint AS completeness,
    sum(least(weight, late)) AS timeliness,
    sum(least(weight, wrong))::bigint AS consistency,
    sum(least(weight, orphans)) AS sequence,
    sum(least(weight, repeated))::bigint AS uniqueness
FROM matchwire.outcome,
    LATERAL (
        SELECT CASE WHEN rules_version = 0 THEN 0
            ELSE greatest(1, changed + unchanged + late + held) END AS weight) weighed,
    LATERAL (
        SELECT coalesce(sum(count) FILTER (WHERE fault = 'missing'), 0) AS missing,
            coalesce(sum(count) FILTER (WHERE fault = 'wrong'), 0) AS wrong,
            coalesce(sum(count) FILTER (WHERE fault = 'repeated'), 0) AS repeated
        FROM (
            SELECT count, CASE
                WHEN cause = 'duplicate_key' THEN 'repeated'
                WHEN cause IN ('unreadable_document', 'no_layout', 'mass_deletion',
                    'needs_full_document')
                    OR kind IN ('required', 'empty key', 'vanished', 'renamed') THEN 'missing'
                ELSE 'wrong' END AS fault
            FROM json_to_recordset(findings) AS (cause text, kind text, count bigint, holds boolean)
            WHERE status = 'held' AND holds) found) faults
WHERE ($1::text IS NULL OR (provider = $1 AND feed_type = $2))
    AND finished_at >= $3 AND finished_at < $4 AND NOT is_mark
GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3
