<bet_settlement product="1" event_id="sr:match:900" timestamp="1741967000000" certainty="2">
  <outcomes>
    <market id="1"><outcome id="1" result="1"/><outcome id="2" result="0"/><outcome id="3" result="0"/></market>
    <market id="16" specifiers="hcp=-0.75">
      <outcome id="1714" result="1" void_factor="0.5"/><outcome id="1715" result="0" void_factor="0.5"/>
    </market>
    <market id="18" specifiers="total=3"><outcome id="12" result="0" void_factor="1.0"/></market>
  </outcomes>
</bet_settlement>
