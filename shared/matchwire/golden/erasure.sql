-- name: golden_ids
WITH own AS (SELECT golden_id FROM matchwire.golden_root WHERE feed_type = $1 AND member = ANY($2))
SELECT array(TABLE own UNION SELECT golden_id FROM matchwire.retired_id WHERE survivor IN (TABLE own))

-- name: is_queued
SELECT EXISTS (SELECT FROM matchwire.golden_queue WHERE feed_type = $1 AND member = ANY($2))

-- name: add_tombstones
INSERT INTO matchwire.golden_outbox (version, feed_type, golden_id, key, value)
SELECT nextval('matchwire.golden_version'), $1, golden_id, convert_to(key, 'UTF8'), '' FROM (
    SELECT DISTINCT golden_id, key::text FROM matchwire.golden_history
    WHERE feed_type = $1 AND golden_id = ANY($2) AND key IS NOT NULL) written

-- name: drop_overrides
DELETE FROM matchwire.override WHERE feed_type = $1 AND golden_id = ANY($2)

-- name: drop_history
-- Each record's last entry stays, with no key, as the start of its history and as a position.
WITH last AS (
    SELECT max(version) FROM matchwire.golden_history
    WHERE feed_type = $1 AND golden_id = ANY($2) GROUP BY golden_id
), dropped AS (
    DELETE FROM matchwire.golden_history
    WHERE feed_type = $1 AND golden_id = ANY($2) AND version NOT IN (TABLE last))
UPDATE matchwire.golden_history SET key = NULL, before = NULL WHERE version IN (TABLE last)

-- name: drop_members
WITH former AS (
    DELETE FROM matchwire.former_member WHERE golden_id = ANY($3) AND member = ANY($2)
    RETURNING kind, member
), ruled AS (
    DELETE FROM matchwire.ruling WHERE (kind, a) IN (TABLE former) OR (kind, b) IN (TABLE former))
DELETE FROM matchwire.golden_root WHERE feed_type = $1 AND member = ANY($2)

-- name: drop_provider
WITH former AS (
    DELETE FROM matchwire.former_member WHERE starts_with(member, $1) RETURNING golden_id
), ruled AS (
    DELETE FROM matchwire.ruling WHERE starts_with(a, $1) OR starts_with(b, $1)
), gone AS (
    SELECT golden_id FROM former
    WHERE NOT EXISTS (SELECT FROM matchwire.member WHERE golden_id = former.golden_id)
), chosen AS (DELETE FROM matchwire.display_name WHERE golden_id IN (TABLE gone))
DELETE FROM matchwire.golden_name WHERE golden_id IN (TABLE gone)
