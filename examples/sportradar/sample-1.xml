<odds_change event_id="sr:match:900" timestamp="1741960000000">
  <odds>
    <market id="1" status="1">
      <outcome id="1" odds="2.15" active="1"/>
      <outcome id="2" odds="3.3" active="1"/>
      <outcome id="3" odds="3.45" active="1"/>
    </market>
    <market id="18" specifiers="total=2.5" status="1">
      <outcome id="12" odds="1.95" active="1"/>
      <outcome id="13" odds="1.85" active="1"/>
    </market>
  </odds>
</odds_change>
