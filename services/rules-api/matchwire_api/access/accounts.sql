-- name: add_key
INSERT INTO matchwire.api_key (hash, name, role, provider) VALUES ($1, $2, $3, $4) RETURNING *

-- name: keys
SELECT * FROM matchwire.api_key WHERE account IS NULL AND expires_at IS NULL AND id < $1
ORDER BY id DESC LIMIT $2

-- name: delete_key
DELETE FROM matchwire.api_key WHERE id = $1 RETURNING *

-- name: install_key
WITH replaced AS (DELETE FROM matchwire.api_key WHERE from_settings AND role = $3 AND hash <> $1)
INSERT INTO matchwire.api_key (hash, name, role, from_settings) VALUES ($1, $2, $3, true)
ON CONFLICT (hash) DO NOTHING

-- name: accounts
SELECT name, role, created_at FROM matchwire.account WHERE name > $1 ORDER BY name LIMIT $2

-- name: add_account
INSERT INTO matchwire.account (name, role, password_hash) VALUES ($1, $2, $3)
ON CONFLICT DO NOTHING RETURNING name, role, created_at

-- name: change_account
-- A new password ends the account's logins.
WITH ended AS (DELETE FROM matchwire.api_key WHERE account = $1 AND $3::text IS NOT NULL)
UPDATE matchwire.account
SET role = coalesce($2, role), password_hash = coalesce($3, password_hash), failed_logins = 0
WHERE name = $1 RETURNING name, role, created_at

-- name: delete_account
DELETE FROM matchwire.account WHERE name = $1 RETURNING name

-- name: lock_admins
SELECT pg_advisory_xact_lock(hashtext('matchwire.admins'))

-- name: has_admin
SELECT EXISTS (SELECT FROM matchwire.account WHERE role = 'admin')

-- name: attempt_login
-- Counted before the password is checked, so that parallel guesses gain nothing.
UPDATE matchwire.account SET failed_logins = failed_logins + 1, last_attempt_at = now()
WHERE name = $1 AND (failed_logins < 10 OR last_attempt_at < now() - interval '30 seconds')
RETURNING password_hash, role

-- name: start_login
WITH
    expired AS (DELETE FROM matchwire.api_key WHERE expires_at < now()),
    forgiven AS (UPDATE matchwire.account SET failed_logins = 0 WHERE name = $2)
INSERT INTO matchwire.api_key (hash, name, account, expires_at)
VALUES ($1, $2, $2, now() + interval '12 hours') RETURNING expires_at

-- name: add_link
WITH expired AS (DELETE FROM matchwire.login_link WHERE expires_at < now())
INSERT INTO matchwire.login_link (hash, made_by, expires_at)
SELECT $1, id, least(expires_at, now() + interval '1 hour') FROM matchwire.api_key WHERE hash = $2
RETURNING expires_at

-- name: use_link
-- The login lasts no longer than its maker, so a chain of links cannot prolong one.
WITH link AS (DELETE FROM matchwire.login_link WHERE hash = $2 AND expires_at > now() RETURNING *)
INSERT INTO matchwire.api_key (hash, name, role, account, made_by, expires_at)
SELECT $1, name, role, account, maker.id, least(maker.expires_at, now() + interval '12 hours')
FROM link JOIN matchwire.api_key AS maker ON maker.id = link.made_by
RETURNING expires_at

-- name: end_login
DELETE FROM matchwire.api_key WHERE hash = $1 AND expires_at IS NOT NULL

-- name: start_vouched_login
INSERT INTO matchwire.api_key (hash, name, role, expires_at)
VALUES ($1, $2, $3, now() + interval '12 hours') RETURNING expires_at
