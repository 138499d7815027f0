-- name: record
INSERT INTO matchwire.audit (actor, action, subject, detail) VALUES ($1, $2, $3, $4)

-- name: audit
SELECT * FROM matchwire.audit WHERE id < $1 ORDER BY id DESC LIMIT $2
