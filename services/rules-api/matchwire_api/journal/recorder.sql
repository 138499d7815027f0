-- name: add
INSERT INTO matchwire.outcome (
    document_id, attempt, provider, feed_type, is_mark, envelope, raw_partition, raw_offset,
    changes_end, sent_at, finished_at, rules_version, layout, status,
    changed, unchanged, late, held, deleted, orphans, findings)
SELECT * FROM unnest(
    $1::text[], $2::text[], $3::text[], $4::text[], $5::boolean[], $6::bytea[], $7::integer[],
    $8::bigint[], $9::bigint[], $10::timestamptz[], $11::timestamptz[], $12::integer[], $13::text[],
    $14::text[], $15::integer[], $16::integer[], $17::integer[], $18::integer[], $19::integer[],
    $20::integer[], $21::text[]::json[])
ON CONFLICT DO NOTHING RETURNING document_id, attempt

-- name: note_heard
INSERT INTO matchwire.feed_activity AS old (provider, feed_type, first_heard_at, last_heard_at)
SELECT provider, feed_type, min(at), max(at)
FROM unnest($1::text[], $2::text[], $3::timestamptz[]) AS heard (provider, feed_type, at)
GROUP BY provider, feed_type
ON CONFLICT (provider, feed_type) DO UPDATE SET (last_heard_at, pauses, longest_pause) = (
    SELECT excluded.last_heard_at,
        CASE WHEN pause >= 1 THEN (pause || old.pauses)[:20] ELSE old.pauses END,
        greatest(pause, old.longest_pause * 0.5::float8 ^ least(50, elapsed / (14 * 86400)))
    FROM date_part('epoch', excluded.first_heard_at - old.last_heard_at) AS pause,
        date_part('epoch', excluded.last_heard_at - old.last_heard_at) AS elapsed)
WHERE excluded.last_heard_at > old.last_heard_at

-- name: document
WITH refused AS (SELECT item_id FROM matchwire.refused_change WHERE document_id = $1)
SELECT outcome.*, EXISTS (TABLE refused) AS is_refused,
    changes_end <= coalesce(next_offset, 0) AND NOT EXISTS (TABLE refused) AS is_stored,
    array(
        SELECT item_id FROM matchwire.hold WHERE hold.document_id = $1
        UNION TABLE refused ORDER BY 1) AS review_items
FROM matchwire.outcome LEFT JOIN matchwire.position
    ON (reader, partition) = ('sink.' || feed_type, raw_partition)
WHERE document_id = $1 ORDER BY id DESC LIMIT 1
