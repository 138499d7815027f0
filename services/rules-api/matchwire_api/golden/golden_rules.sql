-- name: priority_rules
SELECT coalesce(revision, 0) AS revision, coalesce(rules, '{}') AS rules,
    ARRAY(SELECT provider FROM matchwire.feed WHERE feed_type = $1 ORDER BY provider) AS providers
FROM (SELECT) one LEFT JOIN matchwire.priority_rules ON feed_type = $1

-- name: save_priority_rules
INSERT INTO matchwire.priority_rules AS old VALUES ($1, $2, 1)
ON CONFLICT (feed_type) DO UPDATE SET rules = excluded.rules, revision = old.revision + 1

-- name: unknown_provider
SELECT name FROM unnest($1::text[]) name EXCEPT SELECT name FROM matchwire.provider

-- name: all_priority_rules
SELECT feed_type, rules FROM matchwire.priority_rules

-- name: with_its_odds
SELECT array(
    SELECT name FROM matchwire.feed_type WHERE name = $1 OR (record_role = 'odds' AND EXISTS (
        SELECT FROM matchwire.feed_type WHERE name = $1 AND record_role = 'two_sided'))
    ORDER BY name <> $1)
