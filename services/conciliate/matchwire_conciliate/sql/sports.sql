-- name: appearances
SELECT root, kind, member, day, name, within, detail::text
FROM matchwire.appearance WHERE root = ANY($2) AND kind || '' = ANY($1)

-- name: drop_appearances
DELETE FROM matchwire.appearance WHERE root = ANY($2) AND kind || '' = ANY($1)

-- name: add_appearances
INSERT INTO matchwire.appearance SELECT * FROM unnest(
    $1::text[], $2::text[], $3::text[], $4::date[], $5::text[], $6::text[], $7::text[]::json[])

-- name: roots_naming
SELECT DISTINCT root FROM matchwire.appearance WHERE kind = $1 AND member = ANY($2)

-- name: latest_names
SELECT wanted, name FROM unnest($2::text[]) wanted, LATERAL (
    SELECT name FROM matchwire.appearance WHERE member = wanted AND kind = $1
    ORDER BY day DESC, name LIMIT 1) latest

-- name: team_summaries
-- The latest comes first.
SELECT member, name, within, detail::text, min(day) - date '1970-01-01', max(day) - date '1970-01-01'
FROM matchwire.appearance WHERE kind = $1 AND member = ANY($2)
GROUP BY 1, 2, 3, 4 ORDER BY 6 DESC, 2, 4

-- name: squad
SELECT member, within, name, detail::text, array_agg(day) FROM matchwire.appearance
WHERE kind LIKE '%player' AND kind || '' = $1 AND within = ANY($2) AND day BETWEEN $3 AND $4
GROUP BY 1, 2, 3, 4

-- name: drop_pairings
-- With OR, only a bitmap scan could use both indexes, and a batch has those switched off.
DELETE FROM matchwire.team_pairing WHERE sport = $1 AND ctid = ANY(ARRAY(
    SELECT ctid FROM matchwire.team_pairing WHERE match = ANY($2)
    UNION SELECT ctid FROM matchwire.team_pairing WHERE other_match = ANY($2)))
RETURNING match, team, competition

-- name: add_pairings
INSERT INTO matchwire.team_pairing (
    sport, match, other_match, source, other_source, competition, other_competition, team, other_team,
    similarity, opponent, other_opponent, opponent_similarity, is_convincing, support, fit, day)
SELECT $1, * FROM unnest(
    $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[],
    $10::integer[], $11::text[], $12::text[], $13::integer[], $14::boolean[], $15::integer[],
    $16::integer[], $17::date[])

-- name: rank_pairings
UPDATE matchwire.team_pairing own SET is_best = NOT is_best
WHERE sport = $1 AND ctid = ANY(ARRAY(
    SELECT ctid FROM matchwire.team_pairing WHERE match = ANY($2)
    UNION SELECT ctid FROM matchwire.team_pairing WHERE other_match = ANY($2))
) AND is_best = (
    EXISTS (
        SELECT FROM matchwire.team_pairing
        WHERE match = own.match AND sport = $1
            AND other_source = own.other_source AND fit > own.fit OFFSET 0)
    OR EXISTS (
        SELECT FROM matchwire.team_pairing
        WHERE match = own.other_match AND sport = $1
            AND other_source = own.source AND fit > own.fit OFFSET 0))
RETURNING match, team, competition

-- name: best_pairings
SELECT team, other_team, similarity, opponent, other_opponent, opponent_similarity, is_convincing,
    support, fit, day
FROM matchwire.team_pairing WHERE team = ANY($2) AND sport = $1 AND is_best

-- name: neighbouring_competitions
-- $2 is the sport, and $3 and $4 are the kinds of its teams and competitions.
WITH pair AS (
    SELECT DISTINCT wanted AS a, other AS b
    FROM unnest($1::text[]) wanted,
    LATERAL (
        SELECT member FROM matchwire.member_key
        WHERE key = 'in ' || wanted AND kind = $3 OFFSET 0) entry,
    LATERAL (
        SELECT alias_group, provider FROM matchwire.member
        WHERE kind = $3 AND member = entry.member OFFSET 0) team,
    LATERAL (
        SELECT json_array_elements_text(profile -> 'in') AS other FROM matchwire.member
        WHERE alias_group = team.alias_group AND provider <> team.provider OFFSET 0) theirs)
SELECT a, b,
    (SELECT name FROM matchwire.member WHERE kind = $4 AND member = a),
    (SELECT name FROM matchwire.member WHERE kind = $4 AND member = b),
    shared.*
FROM pair, LATERAL (
    SELECT count(*) / 2, max(day) FROM (
        SELECT day FROM matchwire.team_pairing
        WHERE competition = a AND other_competition = b AND sport = $2 AND is_convincing AND is_best
        ORDER BY day DESC LIMIT 200) latest) shared

-- name: odds_of
SELECT root.member FROM matchwire.golden_root root
WHERE golden_id = ANY($2) AND feed_type = $1

-- name: odds_members
-- Those that stand for a match by themselves, in any sport.
SELECT kind, member FROM matchwire.member
WHERE provider_id = ANY(ARRAY(SELECT substr(name, strpos(name, '/') + 1) FROM unnest($1::text[]) name))
    AND member || '' = ANY($1) AND source <> provider AND kind NOT LIKE '%team'

-- name: carry_ids
-- Odds that move from the kind $1 to $2 keep their id, unless a match or other odds still have it.
WITH moved AS (
    DELETE FROM matchwire.former_member own WHERE kind = $1 AND member = ANY($3)
        AND NOT EXISTS (SELECT FROM matchwire.member WHERE golden_id = own.golden_id)
    RETURNING member, golden_id)
INSERT INTO matchwire.former_member (kind, member, golden_id) SELECT $2, * FROM moved
ON CONFLICT DO NOTHING

-- name: labels
SELECT wanted, member, found.name, (profile ->> 'last')::integer,
    (SELECT name FROM matchwire.golden_name WHERE golden_id = wanted),
    (SELECT name FROM matchwire.display_name WHERE golden_id = wanted)
FROM unnest($1::text[]) wanted, LATERAL (
    SELECT * FROM matchwire.member WHERE golden_id = wanted AND name IS NOT NULL OFFSET 0) found

-- name: put_names
INSERT INTO matchwire.golden_name (kind, golden_id, name)
SELECT $1, * FROM unnest($2::text[], $3::text[])
ON CONFLICT (golden_id) DO UPDATE SET name = excluded.name

-- name: roots_naming_golden
SELECT DISTINCT root FROM matchwire.appearance WHERE kind = $1 AND member = ANY(ARRAY(
    SELECT member FROM matchwire.member WHERE golden_id = ANY($2)))
