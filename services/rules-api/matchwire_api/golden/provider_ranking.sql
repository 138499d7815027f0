-- name: valuation
SELECT valuation FROM matchwire.provider_valuation

-- name: set_valuation
INSERT INTO matchwire.provider_valuation (valuation) VALUES ($1)
ON CONFLICT (sole) DO UPDATE SET valuation = $1

-- name: has_golden_matches
SELECT to_regclass('golden.match') IS NOT NULL

-- name: measures
WITH final AS (
    SELECT golden_id, away_team_id, home_score, away_score, home_score_halftime, away_score_halftime
    FROM golden.match WHERE status = 'finished' AND home_score + away_score >= 0
    ORDER BY kickoff_date DESC NULLS LAST, golden_id LIMIT $1
), reported AS (
    SELECT final.golden_id, own.provider, own.match_id, final.home_score + final.away_score AS goals,
        own.status = 'finished' AND own.home_score + own.away_score >= 0 AS has_result,
        count(*) OVER (PARTITION BY final.golden_id) > 1 AS has_rival,
        -- A provider may have the sides the other way round. A null makes no error.
        CASE WHEN EXISTS (
            SELECT FROM golden.xref team
            WHERE team.kind = 'team' AND team.golden_id = final.away_team_id
                AND team.provider = own.provider
                -- A name that serves as an id may be followed by its category, in brackets.
                AND starts_with(team.provider_id || ' (', own.home_team_id || ' ('))
            THEN (own.away_score, own.home_score, own.away_score_halftime, own.home_score_halftime)
                <> (final.home_score, final.away_score,
                    final.home_score_halftime, final.away_score_halftime)
            ELSE (own.home_score, own.away_score, own.home_score_halftime, own.away_score_halftime)
                <> (final.home_score, final.away_score,
                    final.home_score_halftime, final.away_score_halftime)
        END AS differs
    FROM final
    JOIN golden.xref link ON link.kind = 'match' AND link.golden_id = final.golden_id
    JOIN feed.match own ON own.provider = link.provider AND own.match_id = link.provider_id
), sighting AS (
    -- When each provider's score first had the match's first goal, its second, and so on.
    SELECT golden_id, provider, goal, first.valid_from AS at, first.status
    FROM reported, generate_series(1, least(goals, 50)) goal
    LEFT JOIN LATERAL (
        SELECT valid_from, status FROM history.match past
        WHERE past.provider = reported.provider AND past.match_id = reported.match_id
            AND past.home_score + past.away_score >= goal
        ORDER BY valid_from LIMIT 1
    ) first ON true
    WHERE has_rival
), delay AS (
    -- Only where someone reported the goal during play: otherwise times tell of loading, not speed.
    SELECT provider, least(extract(epoch FROM at - min(at) OVER same), $2::float8) AS seconds,
        bool_or(status IN ('live', 'break')) OVER same AS was_live
    FROM sighting WINDOW same AS (PARTITION BY golden_id, goal)
), timed AS (
    SELECT provider, count(*) AS goals, avg(seconds) AS seconds FROM delay WHERE was_live GROUP BY 1
)
SELECT provider, (SELECT count(*) FROM final) AS matches,
    count(DISTINCT golden_id) FILTER (WHERE has_result) AS covered,
    count(*) FILTER (WHERE has_result AND has_rival) AS compared,
    count(*) FILTER (WHERE has_result AND has_rival AND differs) AS wrong,
    coalesce(min(timed.goals), 0) AS goals, min(timed.seconds) AS delay
FROM reported LEFT JOIN timed USING (provider) GROUP BY provider ORDER BY provider
