-- name: words
SELECT unnest(tsvector_to_array(matchwire.search_words($1)))

-- name: with_word
-- A word holds no quote or backslash. Materializing keeps the planner on the index of words.
WITH found AS MATERIALIZED (
    SELECT kind, golden_id FROM matchwire.member
    WHERE kind <> 'match' AND matchwire.search_words(name) @@ ('''' || $2 || ''':*')::tsquery)
SELECT coalesce(array_agg(DISTINCT golden_id), '{}')
FROM (SELECT golden_id FROM found WHERE kind = ANY($1) LIMIT $3::integer + 1) first
HAVING coalesce(count(*) <= $3, true)

-- name: of_member
SELECT golden_id FROM matchwire.member WHERE kind = ANY($1) AND member = $2
