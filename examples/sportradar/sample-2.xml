<odds_change event_id="sr:match:900" timestamp="1741960030000">
  <odds>
    <market id="18" specifiers="total=2.5" status="1">
      <outcome id="12" odds="1.6" active="1"/>
      <outcome id="13" active="0"/>
    </market>
  </odds>
</odds_change>
