-- name: caller
SELECT api_key.name, coalesce(api_key.role, account.role) AS role, provider
FROM matchwire.api_key LEFT JOIN matchwire.account ON account.name = api_key.account
WHERE hash = $1 AND coalesce(expires_at > now(), true)
