-- name: text
SELECT text FROM matchwire.written_file WHERE path = $1

-- name: keep
INSERT INTO matchwire.written_file VALUES ($1, $2)
ON CONFLICT (path) DO UPDATE SET text = excluded.text

-- name: decided_versions
SELECT decided.note, former.rule_set, decided.rule_set
FROM matchwire.bundle decided JOIN matchwire.bundle former USING (provider, feed_type)
WHERE provider = $1 AND feed_type = $2 AND former.version = decided.version - 1
    AND decided.note LIKE '% of review item %'
ORDER BY decided.version
