-- name: lock
SELECT pg_advisory_xact_lock(hashtext('matchwire.source_history'))

-- name: observe
INSERT INTO matchwire.source_observation (operation, attribute, source, "case", estimate, actual)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (operation, attribute, source, "case") DO UPDATE SET estimate = $5, actual = $6

-- name: forget
-- Cases that several sources estimated are counted apart, so that the source in use cannot push
-- out the only ones on which it can be compared.
WITH marked AS (
    SELECT id, source, count(*) OVER (PARTITION BY "case") > 1 AS is_shared
    FROM matchwire.source_observation WHERE operation = $1 AND attribute = $2
), aged AS (
    SELECT id, row_number() OVER (PARTITION BY source, is_shared ORDER BY id DESC) AS age
    FROM marked
)
DELETE FROM matchwire.source_observation
WHERE operation = $1 AND attribute = $2 AND id IN (SELECT id FROM aged WHERE age > $3)

-- name: forget_source
WITH gone AS (
    DELETE FROM matchwire.source_observation WHERE source = $1 RETURNING operation, attribute)
SELECT DISTINCT operation, attribute FROM gone

-- name: observations
SELECT operation, attribute, source, "case", estimate, actual FROM matchwire.source_observation
WHERE operation = $1 AND attribute = $2 ORDER BY id

-- name: save_calibrations
INSERT INTO matchwire.source_calibration (operation, attribute, learned) VALUES ($1, $2, $3)
ON CONFLICT (operation, attribute) DO UPDATE SET learned = $3

-- name: calibrations
SELECT operation, attribute, learned FROM matchwire.source_calibration
