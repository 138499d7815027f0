<?xml version="1.0" encoding="utf-8"?>
<scores sport="soccer" updated="08.03.2021 16:24:00">
  <category name="Island: First Division" id="990">
    <matches formatted_date="08.03.2021">
      <match status="67" formatted_date="08.03.2021" time="15:00" static_id="901" id="7001" venue="Lantern Park">
        <localteam name="Harbour Rovers" goals="2" id="11" />
        <visitorteam name="Quarry Athletic" goals="0" id="12" />
        <events>
          <event type="goal" minute="21" team="localteam" player="T. Marlin (pen.)" playerId="101" eventid="70011" />
          <event type="yellowcard" minute="45+2" team="visitorteam" player="O. Flint" playerId="201" eventid="70012" />
          <event type="goal" minute="60" team="localteam" player="O. Flint (o.g.)" playerId="201" eventid="70013" />
        </events>
        <ht score="[1-0]" />
      </match>
    </matches>
  </category>
</scores>
