-- Of a live match: how many rows each slice had when it was last composed. Null has it composed whole.
ALTER TABLE matchwire.golden_root ADD composed_counts json;

-- The golden record is up to date, and only its warehouse rows are not.
ALTER TABLE matchwire.golden_queue ADD is_for_warehouse boolean NOT NULL DEFAULT false;
CREATE INDEX ON matchwire.golden_queue (feed_type, id) WHERE is_for_warehouse;
