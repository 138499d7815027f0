<bet_cancel product="1" event_id="sr:match:900" timestamp="1741967200000"><market id="18" specifiers="total=2.5"/></bet_cancel>
