-- Change records that PostgreSQL refused for their data, kept until their review item is decided.
CREATE TABLE matchwire.refused_change (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    item_id bigint NOT NULL REFERENCES matchwire.review_item,
    value bytea NOT NULL
);
CREATE INDEX ON matchwire.refused_change (item_id);

-- Retention finds decided items and finished jobs by age.
CREATE INDEX ON matchwire.review_item (decided_at) WHERE decided_at IS NOT NULL;
