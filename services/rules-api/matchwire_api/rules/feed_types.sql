-- name: feed_types
SELECT name, version, partitions, built_in_digest IS NOT NULL AS is_built_in, definition
FROM matchwire.feed_type WHERE coalesce(name = $1, true) ORDER BY name

-- name: add
INSERT INTO matchwire.feed_type (name, definition, record_role) VALUES ($1, $2, $3)
ON CONFLICT DO NOTHING RETURNING name

-- name: change
UPDATE matchwire.feed_type SET definition = $2, record_role = $3, version = version + 1 WHERE name = $1

-- name: stream
UPDATE matchwire.feed_type SET partitions = $2 WHERE name = $1 AND partitions IS NULL RETURNING name

-- name: delete
WITH
    feeds AS (DELETE FROM matchwire.feed WHERE feed_type = $1),
    rules AS (DELETE FROM matchwire.global_rules WHERE feed_type = $1)
DELETE FROM matchwire.feed_type WHERE name = $1

-- name: was_published
SELECT EXISTS (SELECT FROM matchwire.bundle WHERE feed_type = $1)

-- name: taken_names
-- Indexes share the tables' names, and golden.xref lies among a feed type's tables.
SELECT name FROM unnest($1::text[]) name WHERE name = 'xref' OR EXISTS (
    SELECT FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relname = name AND relkind <> 'r' AND nspname IN ('feed', 'history', 'golden'))

-- name: built_in_digests
SELECT name, built_in_digest FROM matchwire.feed_type

-- name: set_built_in_digest
UPDATE matchwire.feed_type SET built_in_digest = $2 WHERE name = $1

-- name: is_overridden
SELECT EXISTS (
    SELECT FROM matchwire.override
    WHERE (feed_type, collection, status) = ($1, $2, 'active') AND field_values::jsonb ? $3)

-- name: has_other_column
SELECT EXISTS (
    SELECT FROM pg_attribute, unnest(ARRAY['feed', 'golden']) AS place
    WHERE attrelid = to_regclass(format('%I.%I', place, $1::text)) AND attname = $2
        AND atttypid <> $3::text::regtype)

-- name: feeds_awaiting_first_use
SELECT provider, feed_type FROM matchwire.feed JOIN matchwire.feed_type kind ON name = feed_type
WHERE kind.partitions IS NULL AND built_in_digest IS NOT NULL AND feed.version > 0

-- name: has_persons_rules
SELECT EXISTS (SELECT FROM matchwire.bundle WHERE feed_type = $1 AND author <> $2)
    OR EXISTS (SELECT FROM matchwire.feed WHERE feed_type = $1 AND draft_author <> $2)

-- name: delete_bundles
DELETE FROM matchwire.bundle WHERE feed_type = $1
