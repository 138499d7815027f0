-- name: feed_types
SELECT name, version, partitions, built_in_digest IS NOT NULL AS is_built_in, definition
FROM matchwire.feed_type WHERE coalesce(name = $1, true) ORDER BY name

-- name: add
INSERT INTO matchwire.feed_type (name, definition) VALUES ($1, $2)
ON CONFLICT DO NOTHING RETURNING name

-- name: change
UPDATE matchwire.feed_type SET definition = $2, version = version + 1 WHERE name = $1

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

-- name: global_rules
SELECT name AS feed_type, coalesce(latest.version, 0) AS version, global_revision AS revision,
    coalesce(rules, '{}') AS rules, global_draft AS draft, global_draft_author AS draft_author
FROM matchwire.feed_type LEFT JOIN LATERAL (
    SELECT * FROM matchwire.global_rules WHERE feed_type = name ORDER BY version DESC LIMIT 1
) latest ON true WHERE name = $1

-- name: put_global_draft
UPDATE matchwire.feed_type
SET global_draft = $3, global_draft_author = $4, global_revision = global_revision + 1
WHERE name = $1 AND global_revision = $2 RETURNING name

-- name: publish_global_rules
-- A draft that starts from the rules before a rollback then gets a conflict.
WITH revised AS (
    UPDATE matchwire.feed_type SET global_revision = global_revision + 1 WHERE name = $1)
INSERT INTO matchwire.global_rules (feed_type, version, rules, author, note)
VALUES ($1, $2, $3, $4, $5)

-- name: global_version
SELECT rules FROM matchwire.global_rules WHERE feed_type = $1 AND version = $2

-- name: global_versions
SELECT version, author, note, published_at FROM matchwire.global_rules
WHERE feed_type = $1 AND version < $2::bigint ORDER BY version DESC LIMIT $3
