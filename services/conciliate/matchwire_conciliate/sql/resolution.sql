-- name: members
SELECT member, source, name, profile, golden_id, alias_group, seniority
FROM matchwire.member WHERE kind = $1 AND member = ANY($2)

-- name: cluster_members
-- Golden ids and alias groups are unique across kinds.
SELECT DISTINCT ON (found.member) found.member, found.source, found.name, found.profile,
    found.golden_id, found.alias_group, found.seniority
FROM matchwire.member own, LATERAL (
    SELECT own.*
    UNION ALL SELECT * FROM matchwire.member WHERE golden_id = own.golden_id
    UNION ALL SELECT * FROM matchwire.member WHERE alias_group = own.alias_group) found
WHERE own.kind = $1 AND own.member = ANY($2)

-- name: with_keys
SELECT member, source, name, profile, golden_id, alias_group, seniority FROM matchwire.member
WHERE kind = $1 AND member = ANY(ARRAY(
    SELECT member FROM unnest($2::text[]) wanted, LATERAL (
        SELECT member FROM matchwire.member_key WHERE key = wanted AND kind = $1 OFFSET 0) found))

-- name: with_labels
SELECT found.* FROM unnest($2::text[]) wanted, LATERAL (
    SELECT member, source, name, profile, golden_id, alias_group, seniority
    FROM matchwire.member WHERE name = wanted AND kind || '' = $1
    UNION ALL
    SELECT member, '', name, profile, coalesce(survivor, golden_id), NULL, 0
    FROM matchwire.former_member former LEFT JOIN matchwire.retired_id USING (golden_id)
    WHERE name = wanted AND former.kind || '' = $1
    LIMIT 20) found

-- name: reserve_ids
-- `put` gives a member the id that it has here.
INSERT INTO matchwire.former_member (kind, member, golden_id)
SELECT $1, * FROM unnest($2::text[], $3::text[])
ON CONFLICT (kind, member) DO UPDATE SET golden_id = excluded.golden_id

-- name: inherit_rulings
-- $3 is $2 under a new key.
WITH own AS (
    SELECT $3::text AS a, b, is_same FROM matchwire.ruling WHERE kind = $1 AND a = $2 AND b <> $3
    UNION SELECT $3, $2, true)
INSERT INTO matchwire.ruling
SELECT $1, * FROM (TABLE own UNION SELECT b, a, is_same FROM own) new
WHERE NOT EXISTS (SELECT FROM matchwire.ruling WHERE kind = $1 AND a = new.a AND b = new.b)

-- name: holders
SELECT wanted, member FROM unnest($2::text[]) wanted, LATERAL (
    SELECT member FROM matchwire.member_key WHERE key = wanted AND kind = $1 LIMIT $3) found

-- name: put
WITH returned AS (
    DELETE FROM matchwire.former_member WHERE kind = $1 AND member = ANY($2)
    RETURNING member, coalesce(
        (SELECT survivor FROM matchwire.retired_id WHERE golden_id = former_member.golden_id),
        golden_id) AS golden_id)
INSERT INTO matchwire.member (kind, member, provider, provider_id, source, name, profile, golden_id)
SELECT $1, member, split_part(member, '/', 1), substr(member, strpos(member, '/') + 1), source, name,
    profile::json, returned.golden_id
FROM unnest($2::text[], $3::text[], $4::text[], $5::text[]) AS new (member, source, name, profile)
LEFT JOIN returned USING (member)
ON CONFLICT (kind, member) DO UPDATE
SET source = excluded.source, name = excluded.name, profile = excluded.profile

-- name: remove
WITH removed AS (
    DELETE FROM matchwire.member WHERE kind = $1 AND member = ANY($2)
    RETURNING kind, member, golden_id, name, profile
), unnamed AS (
    DELETE FROM matchwire.golden_name own
    WHERE golden_id = ANY(ARRAY(SELECT golden_id FROM removed)) AND NOT EXISTS (
        SELECT FROM matchwire.member WHERE golden_id = own.golden_id AND member <> ALL($2)))
INSERT INTO matchwire.former_member SELECT * FROM removed WHERE golden_id IS NOT NULL

-- name: assign
UPDATE matchwire.member SET golden_id = new.golden_id, alias_group = new.alias_group
FROM unnest($2::text[], $3::text[], $4::bigint[]) AS new (member, golden_id, alias_group)
WHERE kind = $1 AND member.member = new.member AND member.member = ANY($2)

-- name: index
INSERT INTO matchwire.member_key SELECT $1, * FROM unnest($2::text[], $3::text[])

-- name: unindex
DELETE FROM matchwire.member_key WHERE kind = $1 AND member = ANY($2)

-- name: links
SELECT a, b, is_sure, weight, reason, scope, ctid FROM matchwire.link WHERE kind = $1 AND a = ANY($2)
UNION ALL
SELECT a, b, is_sure, weight, reason, scope, ctid FROM matchwire.link WHERE kind = $1 AND b = ANY($2)

-- name: links_in_scope
SELECT a, b, is_sure, weight, reason, scope, ctid FROM matchwire.link
WHERE kind = $1 AND scope = ANY($2)

-- name: unlink
DELETE FROM matchwire.link WHERE ctid = ANY($1::tid[])

-- name: link
INSERT INTO matchwire.link
SELECT $1, a, b, is_sure, string_to_array(weight, ',')::integer[], reason, scope
FROM unnest($2::text[], $3::text[], $4::boolean[], $5::text[], $6::text[], $7::text[])
    AS new (a, b, is_sure, weight, reason, scope)

-- name: rulings
SELECT a, b, is_same FROM matchwire.ruling WHERE kind = $1 AND a = ANY($2)
