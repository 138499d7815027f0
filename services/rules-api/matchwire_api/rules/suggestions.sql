-- name: published
SELECT provider, bundle.rule_set
FROM matchwire.feed JOIN matchwire.bundle USING (provider, feed_type, version)
WHERE feed_type = $1

-- name: verdicts
-- A rule that follows from other fields has no source whose name could be learnt.
SELECT target, source, accepted FROM matchwire.verdict WHERE feed_type = $1 AND source <> ''

-- name: ignored
SELECT target, source FROM matchwire.verdict WHERE feed_type = $1 AND provider = $2 AND NOT accepted

-- name: decide
INSERT INTO matchwire.verdict (feed_type, provider, target, source, accepted)
VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (feed_type, provider, target, source)
DO UPDATE SET accepted = excluded.accepted, decided_at = now()

-- name: has_table
SELECT to_regclass(format('feed.%I', $1::text)) IS NOT NULL

-- name: stored_matches
SELECT * FROM feed.{table}
WHERE provider <> $1 AND kickoff_date = ANY($2)
ORDER BY kickoff_date DESC, provider, match_id
LIMIT $3
