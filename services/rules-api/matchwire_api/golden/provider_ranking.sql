-- name: valuation
SELECT valuation FROM matchwire.provider_valuation

-- name: set_valuation
INSERT INTO matchwire.provider_valuation (valuation) VALUES ($1)
ON CONFLICT (sole) DO UPDATE SET valuation = $1

-- name: has_golden_matches
SELECT to_regclass('golden.match') IS NOT NULL

-- name: measures
WITH final AS (
    SELECT golden_id, away_team_id, ROW(coalesce(competition_id, competition_name), season)::text AS edition
    FROM golden.match WHERE status = 'finished' AND home_score + away_score >= 0
    ORDER BY kickoff_date DESC NULLS LAST, golden_id LIMIT $1
), reported AS (
    SELECT final.golden_id, edition, own.provider, own.match_id, own.home_score, own.away_score,
        own.status = 'finished' AND own.home_score + own.away_score >= 0 AS has_result,
        count(*) OVER (PARTITION BY final.golden_id) > 1 AS has_rival,
        EXISTS (
            SELECT FROM golden.xref team
            WHERE team.kind = 'team' AND team.golden_id = final.away_team_id
                AND team.provider = own.provider
                -- A name that serves as an id may be followed by its category, in brackets.
                AND starts_with(team.provider_id || ' (', own.home_team_id || ' (')) AS is_swapped
    FROM final
    JOIN golden.xref link ON link.kind = 'match' AND link.golden_id = final.golden_id
    JOIN feed.match own ON own.provider = link.provider AND own.match_id = link.provider_id
), goal AS (
    -- When each side's first goal, its second and so on came to stay. A withdrawn one did not.
    SELECT golden_id, provider, is_home <> is_swapped AS is_golden_home, number,
        min(lasting.valid_from) AS at, bool_or(lasting.status IN ('live', 'break')) AS was_live
    FROM reported,
        LATERAL (VALUES (true, home_score), (false, away_score)) side (is_home, score),
        generate_series(1, least(score, 50)) number,
        LATERAL (
            SELECT valid_from, status FROM (
                SELECT valid_from, status, bool_and(coalesce(
                    CASE WHEN is_home THEN past.home_score ELSE past.away_score END >= number, false))
                    OVER (ORDER BY valid_from DESC) AS stays
                FROM history.match past
                WHERE past.provider = reported.provider AND past.match_id = reported.match_id) spans
            WHERE stays ORDER BY valid_from LIMIT 1) lasting
    WHERE has_rival GROUP BY 1, 2, 3, 4
), delay AS (
    -- Only where someone reported the goal during play: otherwise times tell of loading, not speed.
    SELECT provider, least(extract(epoch FROM at - min(at) OVER same), $2::float8) AS seconds,
        bool_or(was_live) OVER same AND count(*) OVER same > 1 AS is_comparable
    FROM goal WINDOW same AS (PARTITION BY golden_id, is_golden_home, number)
), timed AS (
    SELECT provider, count(*) AS goals, avg(seconds) AS seconds FROM delay WHERE is_comparable
    GROUP BY provider
), coverage AS (
    SELECT provider, edition, count(DISTINCT golden_id) FILTER (WHERE has_result) AS results
    FROM reported GROUP BY provider, edition
)
SELECT provider, (SELECT count(*) FROM final) AS matches,
    sum(played)::bigint AS expected, sum(results)::bigint AS results,
    coalesce(min(timed.goals), 0) AS goals, min(timed.seconds) AS delay
FROM coverage
JOIN (SELECT edition, count(*) AS played FROM final GROUP BY edition) editions USING (edition)
LEFT JOIN timed USING (provider) GROUP BY provider ORDER BY provider
