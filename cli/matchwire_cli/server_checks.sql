-- name: feed_types
SELECT name, definition, partitions FROM matchwire.feed_type WHERE partitions IS NOT NULL

-- name: feeds
SELECT provider, feed_type FROM matchwire.feed WHERE version > 0 AND own_topic IS NULL

-- name: server
SELECT current_setting('server_version_num')::integer / 10000,
    has_database_privilege(current_database(), 'CREATE'), pg_is_in_recovery()
