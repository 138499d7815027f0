-- name: add
-- Many new roots at once are a backfill, which gives way to live changes.
INSERT INTO matchwire.golden_queue (
    feed_type, is_follow_up, member, records, cause, document_id, version)
SELECT $1, cardinality($2::text[]) > 50 AND NOT EXISTS (
    SELECT FROM matchwire.golden_root WHERE (member, feed_type) = (new.member, $1)), new.*
FROM unnest($2::text[], $3::integer[], $4::text[], $5::text[], $6::text[]) AS new (member)

-- name: follow_up
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up, records, cause)
SELECT feed_type, member, true, CASE record_role WHEN 'odds' THEN 100 ELSE 10 END,
    'link'
FROM matchwire.golden_root JOIN matchwire.feed_type ON name = feed_type
WHERE member = ANY($2) AND feed_type = ANY($1)

-- name: take
DELETE FROM matchwire.golden_queue WHERE member = ANY(ARRAY(
    SELECT member FROM (
        SELECT member, sum(records) OVER (ORDER BY is_follow_up, id) - records AS before FROM (
            SELECT * FROM matchwire.golden_queue WHERE feed_type = $1
            ORDER BY is_follow_up, id LIMIT $2) oldest) summed
    WHERE before < $3))
    -- Written so that the index on member is used.
    AND feed_type || '' = $1
RETURNING member, is_follow_up, cause, document_id, version

-- name: claim
-- Locks the golden records that have waited longest. A root that has none yet gives null.
SELECT golden_id FROM (
    SELECT golden_id FROM (
        (SELECT root.golden_id, id FROM (
            SELECT id, member FROM matchwire.golden_queue
            WHERE feed_type = $1 AND NOT is_follow_up ORDER BY is_follow_up, id LIMIT $3) queued
        LEFT JOIN matchwire.golden_root root ON (root.member, feed_type) = (queued.member, $1))
        UNION ALL
        (SELECT golden_id, 0 FROM matchwire.golden_timer
        WHERE feed_type = $1 AND due_at <= now() LIMIT $2::integer / 2)) waiting
    GROUP BY golden_id ORDER BY min(id) OFFSET 0) oldest
WHERE golden_id IS NULL OR pg_try_advisory_xact_lock(hashtext('matchwire.golden'), hashtext(golden_id))
LIMIT $2

-- name: take_claimed
DELETE FROM matchwire.golden_queue WHERE feed_type || '' = $1 AND member = ANY(ARRAY(
    SELECT member FROM matchwire.golden_root WHERE golden_id = ANY($2) AND feed_type = $1))
    AND NOT is_for_warehouse
RETURNING member, is_follow_up, cause, document_id, version

-- name: add_for_warehouse
-- If `take` finds it first, it is a follow-up like any other, with the cause that says least.
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up, is_for_warehouse, cause)
SELECT $1, unnest($2::text[]), true, true, 'timer'

-- name: take_for_warehouse
WITH taken AS (
    DELETE FROM matchwire.golden_queue WHERE id = ANY(ARRAY(
        SELECT id FROM matchwire.golden_queue WHERE feed_type = $1 AND is_for_warehouse
        ORDER BY id LIMIT $2)) AND feed_type = $1 AND is_for_warehouse
    RETURNING member)
SELECT DISTINCT golden_id FROM taken JOIN matchwire.golden_root USING (member) WHERE feed_type = $1

-- name: try_lock_warehouse
SELECT pg_try_advisory_xact_lock(hashtext('matchwire.warehouse'))

-- name: take_claimed_timers
DELETE FROM matchwire.golden_timer WHERE golden_id = ANY($2) AND feed_type = $1 AND due_at <= now()
RETURNING golden_id

-- name: queued_cause
SELECT cause FROM matchwire.golden_queue
WHERE member = $2 AND feed_type || '' = $1 AND document_id = $3 ORDER BY id DESC LIMIT 1

-- name: take_timers
DELETE FROM matchwire.golden_timer WHERE feed_type = $1 AND golden_id = ANY(ARRAY(
    SELECT golden_id FROM matchwire.golden_timer WHERE feed_type = $1 AND due_at <= now() LIMIT $2))
RETURNING golden_id

-- name: set_timers
WITH cleared AS (
    DELETE FROM matchwire.golden_timer WHERE feed_type = $1 AND golden_id = ANY(ARRAY(
        SELECT id FROM unnest($2::text[], $3::timestamptz[]) AS new (id, at) WHERE at IS NULL)))
INSERT INTO matchwire.golden_timer
SELECT id, $1, at FROM unnest($2::text[], $3::timestamptz[]) AS new (id, at) WHERE at IS NOT NULL
ON CONFLICT (golden_id, feed_type) DO UPDATE SET due_at = excluded.due_at

-- name: pending_work
-- Each streaming feed type. Its urgency is 0 with providers' changes or timers, 1 with follow-ups.
SELECT name, kind.version, layout.version AS migrated_version, coalesce(revision, 0) AS revision,
    least(
        (SELECT is_follow_up::integer FROM matchwire.golden_queue WHERE feed_type = name
        ORDER BY is_follow_up LIMIT 1),
        (SELECT 0 FROM matchwire.golden_timer WHERE feed_type = name AND due_at <= now() LIMIT 1)
    ) AS urgency,
    EXISTS (TABLE matchwire.ruled_member) OR EXISTS (
        SELECT FROM matchwire.question JOIN matchwire.review_item ON id = item_id
        WHERE NOT is_answered AND status <> 'open') AS has_decisions,
    -- After an upgrade, rules-api gives the built-in ones their roles.
    built_in_digest IS NOT NULL AND record_role IS NULL AS awaits_upgrade,
    EXISTS (SELECT FROM matchwire.golden_queue WHERE feed_type = name AND is_for_warehouse)
        AS has_warehouse_work
FROM matchwire.feed_type kind
LEFT JOIN matchwire.golden_layout layout ON layout.feed_type = name
LEFT JOIN matchwire.priority_rules rules ON rules.feed_type = name
WHERE kind.partitions IS NOT NULL ORDER BY name

-- name: lock
-- Every statement of a batch uses an index, however stale the planner's statistics are.
SELECT CASE WHEN $1 THEN pg_advisory_xact_lock_shared(hashtext('matchwire.golden'))
    ELSE pg_advisory_xact_lock(hashtext('matchwire.golden')) END,
    set_config('enable_seqscan', 'off', true), set_config('enable_hashjoin', 'off', true),
    set_config('enable_mergejoin', 'off', true), set_config('enable_bitmapscan', 'off', true),
    -- Planning would take as long as running a live batch's statements.
    set_config('plan_cache_mode', CASE WHEN $1 THEN 'force_generic_plan' ELSE 'auto' END, true)

-- name: lock_writing
SELECT pg_advisory_xact_lock(hashtext('matchwire.golden_writing'))

-- name: take_ruled
DELETE FROM matchwire.ruled_member RETURNING kind, member

-- name: place_roots
-- Returns the golden ids that these roots had.
WITH placed AS (
    INSERT INTO matchwire.golden_root AS root (member, feed_type, golden_id)
    SELECT member, $1, golden_id FROM unnest($3::text[], $4::text[]) AS new (member, golden_id)
    ON CONFLICT (member, feed_type) DO UPDATE SET golden_id = excluded.golden_id
    WHERE root.golden_id <> excluded.golden_id)
SELECT golden_id FROM matchwire.golden_root WHERE member = ANY($2) AND feed_type = $1

-- name: roots
SELECT member, golden_id, composed_id, composed_version, composed_counts
FROM matchwire.golden_root WHERE golden_id = ANY($2) AND feed_type = $1 ORDER BY member

-- name: note_composed
UPDATE matchwire.golden_root root
SET composed_id = new.golden_id, composed_version = new.version, composed_counts = new.counts
FROM unnest($2::text[], $3::text[], $4::text[], $5::text[]::json[])
    AS new (member, golden_id, version, counts)
WHERE root.member = new.member AND root.member = ANY($2) AND feed_type = $1

-- name: retired
SELECT golden_id FROM matchwire.retired_id WHERE golden_id = ANY($1)

-- name: retry
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up) VALUES ($1, $2, true)

-- name: sink_position
SELECT next_offset FROM matchwire.position WHERE reader = $1 AND partition = $2

-- name: definitions
SELECT name, kind.version, kind.definition, kind.partitions, layout.version AS migrated_version,
    layout.definition AS migrated_definition, rules
FROM matchwire.feed_type kind
LEFT JOIN matchwire.golden_layout layout ON layout.feed_type = name
LEFT JOIN matchwire.priority_rules rules ON rules.feed_type = name
ORDER BY layout.version IS DISTINCT FROM kind.version, name

-- name: note_layout
INSERT INTO matchwire.golden_layout VALUES ($1, $2, $3, $4)
ON CONFLICT (feed_type) DO UPDATE SET version = excluded.version, definition = excluded.definition
