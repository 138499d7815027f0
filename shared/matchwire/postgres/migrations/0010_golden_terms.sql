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
