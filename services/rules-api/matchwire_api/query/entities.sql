-- name: next_ids
SELECT DISTINCT golden_id FROM matchwire.member own
WHERE kind <> 'match' AND kind = ANY($1) AND golden_id > $2 AND NOT EXISTS (
    SELECT FROM unnest($4::text[]) word WHERE NOT EXISTS (
        SELECT FROM (SELECT name FROM matchwire.member WHERE golden_id = own.golden_id OFFSET 0) names
        WHERE matchwire.search_words(name) @@ ('''' || word || ''':*')::tsquery))

-- name: described
SELECT wanted.id, coalesce(
    (SELECT name FROM matchwire.golden_name WHERE golden_id = wanted.id), members.name) AS name,
    kind, providers
FROM unnest($2::text[]) WITH ORDINALITY AS wanted (id, place),
    LATERAL (
        SELECT min(name) AS name, min(kind) AS kind, json_agg(
            json_build_object('provider', provider, 'provider_id', provider_id, 'name', name)
            ORDER BY member) AS providers
        FROM matchwire.member WHERE kind = ANY($1) AND golden_id = wanted.id) members
WHERE providers IS NOT NULL ORDER BY place
