-- name: stale_prices
-- Of providers that have sent no odds for ten minutes, and for three times their usual pause.
SELECT bookmaker, market, line, phase, outcome
FROM golden.{table} JOIN matchwire.feed_activity
    ON (provider, feed_type) = (_sources ->> 'price', $2)
WHERE golden_id = $1 AND now() - last_heard_at > make_interval(secs => greatest(
    600, 3 * (SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY pause) FROM unnest(pauses) pause)))

-- name: changes
SELECT version, key, before::text FROM matchwire.golden_history
WHERE golden_id = $1 AND feed_type = $2 AND key ->> 'table' = $3
ORDER BY version DESC LIMIT $4
