-- name: reserve
-- Versions keep up with the clock, so they still rise after a backup has been restored.
SELECT setval('matchwire.golden_version', $1 + greatest(
    nextval('matchwire.golden_version'), (extract(epoch FROM clock_timestamp()) * 1e6)::bigint)) - $1

-- name: add
WITH added AS (
    INSERT INTO matchwire.golden_outbox (feed_type, version, golden_id, key, value)
    SELECT $1, * FROM unnest($2::bigint[], $3::text[], $4::bytea[], $5::bytea[]) RETURNING *)
INSERT INTO matchwire.golden_history (version, feed_type, golden_id, key, before)
SELECT version, feed_type, golden_id,
    convert_from(key, 'UTF8')::json, convert_from(value, 'UTF8')::json -> 'before'
FROM added

-- name: try_to_lead
SELECT pg_try_advisory_lock(hashtext('matchwire.golden_outbox'))

-- name: set_idle_timeout
SELECT set_config('idle_session_timeout', $1, false)

-- name: partitions
SELECT feed_type, partitions FROM matchwire.golden_layout WHERE definition IS NOT NULL

-- name: oldest
SELECT version, feed_type, golden_id, key, value FROM matchwire.golden_outbox
ORDER BY version LIMIT 2000

-- name: noted
SELECT substr(reader, 8), partition, next_offset FROM matchwire.position WHERE reader LIKE 'golden.%'

-- name: drop
DELETE FROM matchwire.golden_outbox WHERE version = ANY($1)

-- name: delivered
WITH dropped AS (DELETE FROM matchwire.golden_outbox WHERE version = ANY($1))
INSERT INTO matchwire.position (reader, partition, next_offset)
SELECT 'golden.' || feed_type, partition, next_offset
FROM unnest($2::text[], $3::integer[], $4::bigint[]) AS sent (feed_type, partition, next_offset)
ON CONFLICT (reader, partition) DO UPDATE SET next_offset = excluded.next_offset
