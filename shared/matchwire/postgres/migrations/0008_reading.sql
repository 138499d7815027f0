-- When each document last changed, in its root or in any collection. The sink keeps it.
CREATE TABLE matchwire.last_change (
    feed_type text,
    -- The provider, then the root's key: a change record's ce_partitionkey.
    root jsonb,
    changed_at timestamptz NOT NULL,
    -- Lists are paged by these two. The id stays, and the turn is taken anew at each change.
    id bigint GENERATED ALWAYS AS IDENTITY,
    turn bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (feed_type, root)
);
CREATE INDEX ON matchwire.last_change (feed_type, id);
CREATE INDEX ON matchwire.last_change (feed_type, turn);

CREATE INDEX ON matchwire.review_item (status, cause, id);
CREATE INDEX ON matchwire.review_item (id) WHERE is_standing;
CREATE INDEX ON matchwire.review_item (job_id) WHERE job_id IS NOT NULL;

-- The rule that the suggester has found for a drift item, once it has looked.
ALTER TABLE matchwire.review_item
    ADD proposal json,
    ADD is_examined boolean NOT NULL DEFAULT false;
CREATE INDEX ON matchwire.review_item (id) WHERE cause = 'drift' AND status = 'open' AND NOT is_examined;

ALTER TABLE matchwire.feed_type ADD global_draft_author text;
