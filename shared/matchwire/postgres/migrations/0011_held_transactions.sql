-- A refused row now holds its root's other changes with it, so that none is written without it.
ALTER TABLE matchwire.refused_change
    -- False for a change that only waits for a refused one.
    ADD is_refused boolean NOT NULL DEFAULT true,
    -- A change record's ce_partitionkey. The sink fills in both for the rows that lack them.
    ADD root text,
    ADD document_id text;
CREATE INDEX ON matchwire.refused_change USING hash (root);
CREATE INDEX ON matchwire.refused_change (document_id);
