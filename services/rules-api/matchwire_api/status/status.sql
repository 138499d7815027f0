-- name: positions
SELECT reader, partition, next_offset FROM matchwire.position

-- name: relayed
SELECT provider, own_topic FROM matchwire.feed
WHERE feed_type = $1 AND (version > 0 OR own_topic IS NOT NULL)

-- name: waiting
SELECT (SELECT count(*) FROM matchwire.review_item WHERE status = 'open'),
    (SELECT count(*) FROM matchwire.job WHERE finished_at IS NULL)

-- name: backlog
-- Conciliation's. A decision or a changed definition that it has yet to act on counts as a record.
SELECT feed_type, sum(records)::bigint FROM (
    SELECT feed_type, records FROM matchwire.golden_queue
    UNION ALL SELECT feed_type, 1 FROM matchwire.golden_outbox
    UNION ALL SELECT feed_type, 1 FROM matchwire.golden_timer WHERE due_at <= now()
    UNION ALL SELECT coalesce((
        SELECT name FROM matchwire.feed_type
        WHERE name = split_part(kind, '-', 1) AND kind NOT IN ('team', 'player', 'competition')
    ), 'match'), 1
    FROM matchwire.ruled_member
    UNION ALL SELECT feed_type, 1 FROM matchwire.question JOIN matchwire.review_item ON id = item_id
    WHERE NOT is_answered AND status <> 'open'
    UNION ALL SELECT name, 1 FROM matchwire.feed_type kind WHERE partitions IS NOT NULL AND NOT EXISTS (
        SELECT FROM matchwire.golden_layout WHERE feed_type = name AND version = kind.version)
) waiting GROUP BY feed_type

-- name: unannounced
SELECT substr(sent.reader, 8), sum(greatest(0, sent.next_offset - coalesce(read.next_offset, 0)))::bigint
FROM matchwire.position sent
LEFT JOIN matchwire.position read
    ON (read.reader, read.partition) = ('notify.' || substr(sent.reader, 8), sent.partition)
WHERE sent.reader LIKE 'golden.%' GROUP BY 1

-- name: review_counts
WITH causes AS (
    SELECT provider, feed_type, cause, count(*) AS items, sum(count) AS occurrences
    FROM matchwire.review_item WHERE status = 'open' GROUP BY 1, 2, 3
), held AS (
    SELECT provider, feed_type, count(DISTINCT hold.document_id) AS documents
    FROM matchwire.hold JOIN matchwire.review_item ON id = item_id
    WHERE status = 'open' GROUP BY 1, 2)
SELECT provider, feed_type, sum(items)::bigint AS open_items,
    coalesce(max(documents), 0) AS held_documents,
    json_object_agg(cause, occurrences) AS occurrences
FROM causes LEFT JOIN held USING (provider, feed_type) GROUP BY 1, 2 ORDER BY 1, 2

-- name: has_finished_since
SELECT EXISTS (SELECT FROM matchwire.outcome WHERE feed_type = $1 AND finished_at > $2)
