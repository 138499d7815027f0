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
