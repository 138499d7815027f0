-- The usual terms of entity resolution.
ALTER TABLE matchwire.member RENAME voice TO source;
ALTER TABLE matchwire.member RENAME kin TO alias_group;
ALTER TABLE matchwire.appearance RENAME source TO root;
ALTER TABLE matchwire.meeting RENAME TO team_pairing;
ALTER TABLE matchwire.team_pairing RENAME voice TO source;
ALTER TABLE matchwire.team_pairing RENAME other_voice TO other_source;
ALTER TABLE matchwire.team_pairing RENAME likeness TO similarity;
ALTER TABLE matchwire.team_pairing RENAME opponent_likeness TO opponent_similarity;
ALTER TABLE matchwire.golden_alarm RENAME TO golden_timer;

-- Why a root is queued. A retry after a failure counts as a re-run.
ALTER TABLE matchwire.golden_queue
    ADD cause text NOT NULL DEFAULT 'rerun',
    ADD document_id text NOT NULL DEFAULT '',
    ADD version text NOT NULL DEFAULT '';
UPDATE matchwire.golden_queue SET cause = CASE WHEN is_follow_up THEN 'link' ELSE 'document' END;

-- The golden record that a root was last composed into, and the root's version then.
ALTER TABLE matchwire.golden_root ADD composed_id text, ADD composed_version text;
UPDATE matchwire.golden_root SET composed_id = golden_id;

-- Of a match: what its provider has reported so far, and when a new document last changed it.
ALTER TABLE matchwire.golden_root ADD report_log bytea, ADD changed_at timestamptz;

-- The providers' matches that are in play, and when each was last delivered, changed or not.
CREATE TABLE matchwire.live_delivery (
    member text,
    feed_type text,
    delivered_at timestamptz NOT NULL,
    -- The seconds between its latest deliveries.
    intervals real[] NOT NULL DEFAULT '{}',
    -- A delivery after a longer silence queues the match.
    wake_seconds double precision NOT NULL,
    PRIMARY KEY (member, feed_type)
) WITH (fillfactor = 50);

ALTER TABLE IF EXISTS golden.match ADD IF NOT EXISTS is_stale boolean DEFAULT false;

-- Whether a provider's result is wrong. Null marks a tie, which providers' accuracy settles.
CREATE TABLE matchwire.score_check (member text PRIMARY KEY, provider text NOT NULL, is_wrong boolean);
CREATE INDEX ON matchwire.score_check (provider, is_wrong);
CREATE INDEX ON matchwire.score_check (member) WHERE is_wrong IS NULL;

-- The one name of each golden team, player and competition.
CREATE TABLE matchwire.golden_name (golden_id text PRIMARY KEY, kind text NOT NULL, name text NOT NULL);

-- By these, a record that returns under another key is recognized.
ALTER TABLE matchwire.former_member ADD name text, ADD profile json;
CREATE INDEX ON matchwire.former_member USING hash (name);
CREATE INDEX ON matchwire.member USING hash (name);

-- Composing the stored records again fills all of these.
INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up, cause)
SELECT feed_type, member, true, 'rules' FROM matchwire.golden_root
WHERE feed_type IN ('match', 'odds', 'competition') ORDER BY golden_id;
