<odds_change product="1" event_id="sr:match:900" timestamp="1741960000000">
  <odds>
    <market id="1" status="1">
      <outcome id="1" odds="2.1" active="1"/><outcome id="2" odds="3.4" active="1"/><outcome id="3" odds="3.6" active="1"/>
    </market>
    <market id="18" specifiers="total=2.5" status="1">
      <outcome id="12" odds="1.8" active="1"/><outcome id="13" odds="2.05" active="1"/>
    </market>
  </odds>
</odds_change>
