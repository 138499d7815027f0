-- name: observed
SELECT golden_id, declaration, entity, at, attributes FROM matchwire.observation
WHERE golden_id = ANY($2) AND dimension = $1

-- name: forget
DELETE FROM matchwire.observation WHERE golden_id = ANY($2) AND dimension = $1

-- name: observe
INSERT INTO matchwire.observation (dimension, declaration, golden_id, entity, at, attributes)
SELECT $1, $2, * FROM unnest($3::text[], $4::text[], $5::timestamptz[], $6::text[])

-- name: observations
-- The latest first.
SELECT wanted, at, attributes FROM unnest($2::text[]) wanted, LATERAL (
    SELECT at, attributes FROM matchwire.observation WHERE entity = wanted AND dimension = $1
    ORDER BY at DESC, golden_id DESC LIMIT $3) latest

-- name: names_of
SELECT name, entity, is_former FROM matchwire.entity_name WHERE entity = ANY($2) AND dimension = $1

-- name: named
SELECT name, entity, is_former FROM matchwire.entity_name WHERE name = ANY($2) AND dimension = $1

-- name: unname
DELETE FROM matchwire.entity_name WHERE entity = ANY($2) AND dimension = $1

-- name: name
INSERT INTO matchwire.entity_name SELECT $1, * FROM unnest($2::text[], $3::text[], $4::boolean[])

-- name: new_keys
SELECT nextval('matchwire.dimension_key') FROM generate_series(1, $1)

-- name: repoint
UPDATE {fact} fact SET {key} = span.key
FROM unnest($2::text[], $3::bigint[], $4::timestamptz[], $5::timestamptz[])
    AS span (name, key, since, until)
WHERE fact.{key} = ANY($1) AND fact.{ref} = span.name AND fact.{key} <> span.key
    AND tstzrange(span.since, span.until) @> coalesce(fact.fact_time, 'infinity')

-- name: add_dates
INSERT INTO warehouse.dim_date (date_key, date) SELECT * FROM unnest($1::integer[], $2::date[])
ON CONFLICT DO NOTHING
