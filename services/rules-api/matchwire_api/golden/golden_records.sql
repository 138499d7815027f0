-- name: laid_out
SELECT feed_type, definition FROM matchwire.golden_layout
WHERE definition IS NOT NULL AND feed_type = $1

-- name: conciliated
SELECT name, record_role FROM matchwire.feed_type kind
LEFT JOIN matchwire.golden_layout layout ON feed_type = name
WHERE kind.partitions IS NOT NULL AND (record_role IS NOT NULL OR layout.definition IS NOT NULL)
ORDER BY record_role IS NULL, name

-- name: kind_of
SELECT kind FROM matchwire.member
WHERE golden_id = coalesce((SELECT survivor FROM matchwire.retired_id WHERE golden_id = $1), $1) LIMIT 1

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

-- name: golden_teams
SELECT array(
    SELECT golden_id FROM matchwire.member
    WHERE kind = $4 AND provider = $1 AND (provider_id = $2 OR name = $3))
