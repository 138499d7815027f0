-- name: laid_out
SELECT feed_type, definition FROM matchwire.golden_layout
WHERE definition IS NOT NULL AND coalesce(feed_type = $1, true) ORDER BY feed_type

-- name: entities
-- Each stands where its oldest member does.
SELECT golden_id, seniority, members FROM matchwire.member oldest, LATERAL (
    SELECT min(seniority) AS first,
        bool_or($2 IN (provider_id, golden_id, member) OR strpos(lower(name), lower($2)) > 0) AS fits,
        json_agg(
            json_build_object('provider', provider, 'provider_id', provider_id, 'name', name)
            ORDER BY member) AS members
    FROM matchwire.member WHERE golden_id = oldest.golden_id) whole
WHERE kind = $1 AND seniority < $3 AND seniority = first AND (fits OR $2 = '')
ORDER BY seniority DESC LIMIT $4

-- name: members
SELECT golden_id, provider, provider_id, name FROM matchwire.member
WHERE kind = $1
    AND golden_id = coalesce((SELECT survivor FROM matchwire.retired_id WHERE golden_id = $2), $2)
ORDER BY member

-- name: priority_rules
SELECT coalesce(revision, 0) AS revision, coalesce(rules, '{}') AS rules,
    ARRAY(SELECT provider FROM matchwire.feed WHERE feed_type = $1 ORDER BY provider) AS providers
FROM (SELECT) one LEFT JOIN matchwire.priority_rules ON feed_type = $1

-- name: save_priority_rules
INSERT INTO matchwire.priority_rules AS old VALUES ($1, $2, 1)
ON CONFLICT (feed_type) DO UPDATE SET rules = excluded.rules, revision = old.revision + 1

-- name: unknown_provider
SELECT name FROM unnest($1::text[]) name EXCEPT SELECT name FROM matchwire.provider
