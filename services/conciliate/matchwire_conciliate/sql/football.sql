-- name: appearances
SELECT root, kind, member, day, name, within, detail::text
FROM matchwire.appearance WHERE root = ANY($1)

-- name: drop_appearances
DELETE FROM matchwire.appearance WHERE root = ANY($1)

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
FROM matchwire.appearance WHERE kind = 'team' AND member = ANY($1)
GROUP BY 1, 2, 3, 4 ORDER BY 6 DESC, 2, 4

-- name: squad
SELECT member, within, name, detail::text, array_agg(day) FROM matchwire.appearance
WHERE kind = 'player' AND within = ANY($1) AND day BETWEEN $2 AND $3 GROUP BY 1, 2, 3, 4

-- name: drop_pairings
DELETE FROM matchwire.team_pairing WHERE match = ANY($1) OR other_match = ANY($1)
RETURNING match, team, competition

-- name: add_pairings
INSERT INTO matchwire.team_pairing (
    match, other_match, source, other_source, competition, other_competition, team, other_team,
    similarity, opponent, other_opponent, opponent_similarity, is_convincing, support, fit, day)
SELECT * FROM unnest(
    $1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[],
    $9::integer[], $10::text[], $11::text[], $12::integer[], $13::boolean[], $14::integer[],
    $15::integer[], $16::date[])

-- name: rank_pairings
UPDATE matchwire.team_pairing own SET is_best = NOT is_best
WHERE (match = ANY($1) OR other_match = ANY($1)) AND is_best = (
    EXISTS (
        SELECT FROM matchwire.team_pairing
        WHERE match = own.match AND other_source = own.other_source AND fit > own.fit OFFSET 0)
    OR EXISTS (
        SELECT FROM matchwire.team_pairing
        WHERE match = own.other_match AND other_source = own.source AND fit > own.fit OFFSET 0))
RETURNING match, team, competition

-- name: best_pairings
SELECT team, other_team, similarity, opponent, other_opponent, opponent_similarity, is_convincing,
    support, fit, day
FROM matchwire.team_pairing WHERE team = ANY($1) AND is_best

-- name: neighbouring_competitions
WITH pair AS (
    SELECT DISTINCT wanted AS a, other AS b
    FROM unnest($1::text[]) wanted,
    LATERAL (
        SELECT member FROM matchwire.member_key
        WHERE key = 'in ' || wanted AND kind = 'team' OFFSET 0) entry,
    LATERAL (
        SELECT alias_group, provider FROM matchwire.member
        WHERE kind = 'team' AND member = entry.member OFFSET 0) team,
    LATERAL (
        SELECT json_array_elements_text(profile -> 'in') AS other FROM matchwire.member
        WHERE alias_group = team.alias_group AND provider <> team.provider OFFSET 0) theirs)
SELECT a, b,
    (SELECT name FROM matchwire.member WHERE kind = 'competition' AND member = a),
    (SELECT name FROM matchwire.member WHERE kind = 'competition' AND member = b),
    shared.*
FROM pair, LATERAL (
    SELECT count(*) / 2, max(day) FROM (
        SELECT day FROM matchwire.team_pairing
        WHERE competition = a AND other_competition = b AND is_convincing AND is_best
        ORDER BY day DESC LIMIT 200) latest) shared

-- name: odds_of
SELECT root.member FROM matchwire.golden_root root
WHERE golden_id = ANY($1) AND feed_type = 'odds'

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
