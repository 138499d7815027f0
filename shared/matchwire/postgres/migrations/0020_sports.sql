-- Providers' ids repeat between sports, so what is kept of a match names its sport.
ALTER TABLE matchwire.team_pairing ADD sport text NOT NULL DEFAULT 'match';
ALTER TABLE matchwire.team_pairing ALTER sport DROP DEFAULT;
ALTER TABLE matchwire.score_check ADD feed_type text NOT NULL DEFAULT 'match',
    DROP CONSTRAINT score_check_pkey, ADD PRIMARY KEY (member, feed_type);
ALTER TABLE matchwire.score_check ALTER feed_type DROP DEFAULT;

-- Another sport's players are of a kind such as basketball-player.
DROP INDEX matchwire.appearance_within_day_idx;
CREATE INDEX ON matchwire.appearance (within, day) WHERE kind LIKE '%player';

-- It is read in every poll, for which a definition is too long.
ALTER TABLE matchwire.feed_type ADD record_role text;
