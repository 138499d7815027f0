-- name: streaming_feed_types
SELECT array_agg(name) FROM matchwire.feed_type WHERE partitions IS NOT NULL

-- name: feed_type
SELECT definition, version FROM matchwire.feed_type WHERE name = $1

-- name: positions
SELECT partition, next_offset FROM matchwire.sink_position WHERE feed_type = $1

-- name: advance
-- The row's lock also keeps a former owner of the partition from writing at the same time.
INSERT INTO matchwire.sink_position (feed_type, partition, next_offset) VALUES ($1, $2, $3)
ON CONFLICT (feed_type, partition) DO UPDATE SET next_offset = excluded.next_offset
