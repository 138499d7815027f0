-- An undo log of the golden tables: each change with the row that it replaced.
CREATE TABLE matchwire.golden_history (
    -- The change record's, which is also its time in microseconds since 1970.
    version bigint PRIMARY KEY,
    feed_type text NOT NULL,
    golden_id text NOT NULL,
    -- The change record's key, which names its table.
    key json,
    -- JSON null where the change created the row.
    before json
);
CREATE INDEX ON matchwire.golden_history (golden_id, version);

-- The first entry marks where the log starts. Every later version is higher.
INSERT INTO matchwire.golden_history (version, feed_type, golden_id)
SELECT setval('matchwire.golden_version', greatest(
    nextval('matchwire.golden_version'), (extract(epoch FROM clock_timestamp()) * 1e6)::bigint)), '', '';

-- A name's words, without letter case, accents and apostrophes. It needs no extension.
CREATE FUNCTION matchwire.search_words(name text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array_to_tsvector(array_remove(regexp_split_to_array(
    left(replace(replace(translate(
        regexp_replace(lower(normalize(name, NFKD)), '[\u0300-\u036f''\u2019]', '', 'g'),
        'øØłŁđĐðÐı', 'oollddddi'), 'ß', 'ss'), 'æ', 'ae'), 400),
    '[\u0001-/:-@\[-`{-\u007f\u2010-\u2015]+'), ''));

CREATE INDEX ON matchwire.member USING gin (matchwire.search_words(name))
    WITH (fastupdate = off) WHERE kind <> 'match';
CREATE INDEX ON matchwire.member (kind, golden_id) WHERE kind <> 'match';
