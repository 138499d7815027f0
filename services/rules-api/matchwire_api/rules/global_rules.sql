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

-- name: rule_sets
SELECT provider, rule_set, draft
FROM matchwire.feed LEFT JOIN matchwire.bundle USING (provider, feed_type, version)
WHERE feed_type = $1 ORDER BY provider
