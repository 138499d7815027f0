ALTER TABLE matchwire.job
    DROP COLUMN marks_sent,
    ADD COLUMN phase text NOT NULL DEFAULT 'start'
        CHECK (phase IN ('start', 'keys', 'documents', 'commit')),
    -- Of a re-run: when its documents first arrived. Null is no bound.
    ADD COLUMN since timestamptz,
    ADD COLUMN until timestamptz;

-- A re-run that was under way starts again.
UPDATE matchwire.job SET attempt = DEFAULT, position = 0, total = 0, sent = 0, done = 0, expired = 0
WHERE kind = 'rerun' AND finished_at IS NULL;
