<bet_stop product="1" event_id="sr:match:900" timestamp="1741960010000" groups="all"/>
