-- A feed keeps an example for each layout. One that was stored without a layout has ''.
ALTER TABLE matchwire.example
    ADD layout text NOT NULL DEFAULT '',
    ADD saved_at timestamptz NOT NULL DEFAULT now(),
    DROP CONSTRAINT example_pkey,
    ADD PRIMARY KEY (provider, feed_type, layout);
