-- name: matches
-- $1 matches in $2 competitions of 20 teams. Seasons go back from 2030, whose round 20 is live.
INSERT INTO golden.match (
    golden_id, match_id, competition_id, competition_name, season, round, kickoff_date, kickoff_time,
    status, home_team_id, home_team_name, home_score, away_team_id, away_team_name, away_score)
SELECT 'm' || n, 'm' || n, 'c' || league, 'League ' || league, season, week + 1, at::date, at,
    CASE WHEN season < 2030 OR week < 19 THEN 'finished' WHEN week = 19 THEN 'live'
        ELSE 'scheduled' END,
    't' || 20 * league + home, 'Team ' || home, n % 3, 't' || 20 * league + away, 'Team ' || away, 1
FROM generate_series(0, $1 - 1) n,
    LATERAL (SELECT n / 380 % $2 AS league, 2030 - n / 380 / $2 AS season, n % 380 / 10 AS week,
        n % 10 AS place) slot,
    LATERAL (SELECT ARRAY[CASE WHEN place = 0 THEN 19 ELSE (week + place) % 19 END,
        (week + 19 - place) % 19] AS pair) sides,
    LATERAL (SELECT pair[1 + week / 19] AS home, pair[2 - week / 19] AS away,
        make_timestamptz(season, 8, 10, 12 + place, 0, 0, 'UTC') + week * interval '7 days' AS at) game

-- name: rest
INSERT INTO golden.match_events (golden_id, match_id, event_id, type, minute, team_id)
SELECT golden_id, golden_id, n, 'goal', 20 * n, home_team_id FROM golden.match, generate_series(1, 3) n;

INSERT INTO golden.match_lineups (golden_id, match_id, team_id, player_id)
SELECT golden_id, golden_id, home_team_id, 'p' || n || home_team_id
FROM golden.match, generate_series(1, 3) n;

INSERT INTO golden.match_statistics (golden_id, match_id, team_id, name, value)
SELECT golden_id, golden_id, team, 'shots', 9
FROM golden.match, unnest(ARRAY[home_team_id, away_team_id]) team;

INSERT INTO golden.odds (golden_id, match_id) SELECT golden_id, golden_id FROM golden.match;

INSERT INTO golden.odds_prices (golden_id, match_id, bookmaker, market, line, phase, outcome, price)
SELECT golden_id, golden_id, 'acme', '1x2', '0', 'prematch', outcome, 2.5
FROM golden.match, unnest(ARRAY['home', 'away']) outcome;

INSERT INTO golden.competition (golden_id, competition_id, season)
SELECT DISTINCT competition_id || '-' || season, competition_id, season FROM golden.match;

INSERT INTO golden.competition_standings (golden_id, competition_id, season, group_name, team_id)
SELECT DISTINCT competition_id || '-' || season, competition_id, season, '', home_team_id
FROM golden.match;

-- A made-up word, and one that many names share.
INSERT INTO matchwire.member (kind, member, provider, provider_id, source, golden_id, name)
SELECT kind, provider || '/' || id, provider, id, provider, id,
    translate(left(md5(id), 8), '0123456789', 'ghiklmnors') || common
FROM unnest(ARRAY['one', 'two']) provider, (
    SELECT DISTINCT 'team', home_team_id, ' United' FROM golden.match
    UNION SELECT 'competition', competition_id, ' League' FROM golden.match
    UNION SELECT 'player', 'p' || n || id, ' Silva'
    FROM (SELECT DISTINCT home_team_id AS id FROM golden.match) team, generate_series(1, 25) n
    UNION ALL SELECT 'match', golden_id, NULL FROM golden.match) entity (kind, id, common);

INSERT INTO matchwire.retired_id (golden_id, kind, survivor)
SELECT 'retired-' || golden_id, 'match', golden_id FROM golden.match WHERE round = '1';

-- Each match's third goal came after the log's start.
INSERT INTO matchwire.golden_history (version, feed_type, golden_id, key, before)
SELECT (SELECT max(version) FROM matchwire.golden_history) + 1000000 + row_number() OVER (),
    'match', golden_id,
    json_build_object('table', 'match_events', 'key', json_build_object('event_id', '3')), 'null'
FROM golden.match
