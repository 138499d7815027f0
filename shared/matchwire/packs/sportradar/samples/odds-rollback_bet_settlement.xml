<rollback_bet_settlement product="1" event_id="sr:match:900" timestamp="1741967100000"><market id="1"/></rollback_bet_settlement>
