<?xml version="1.0" encoding="utf-8"?>
<commentaries sport="soccer">
  <tournament name="Island - First Division" id="990">
    <match status="Full-time" formatted_date="08.03.2021" time="15:00" static_id="901" id="8001">
      <localteam name="Harbour Rovers" goals="2" id="11" />
      <visitorteam name="Quarry Athletic" goals="0" id="12" />
      <matchinfo>
        <stadium name="Lantern Park" />
        <attendance name="4120" />
        <referee name="Ivo Varga" />
      </matchinfo>
      <summary>
        <localteam>
          <goals>
            <player name="Tavi Marlin" minute="21" owngoal="False" penalty="True" id="101" />
            <player name="Oren Flint" minute="60" owngoal="True" penalty="False" id="201" />
          </goals>
        </localteam>
        <visitorteam>
          <goals />
          <yellowcards>
            <player name="Oren Flint" minute="45" extra_min="2" id="201" />
          </yellowcards>
        </visitorteam>
      </summary>
      <stats>
        <localteam><shots total="14" ongoal="6" /><possestiontime total="56%" /></localteam>
        <visitorteam><shots total="5" ongoal="1" /><possestiontime total="44%" /></visitorteam>
      </stats>
      <teams>
        <localteam formation="4-3-3"><player number="9" name="Tavi Marlin" pos="F" id="101" /></localteam>
        <visitorteam formation="5-4-1"><player number="4" name="Oren Flint" pos="D" id="201" /></visitorteam>
      </teams>
      <substitutes>
        <localteam><player number="17" name="Joss Keel" pos="M" id="103" /></localteam>
      </substitutes>
      <substitutions>
        <localteam>
          <substitution off="Tavi Marlin" on="Joss Keel" minute="70" on_id="103" off_id="101" />
        </localteam>
      </substitutions>
      <player_stats>
        <localteam><player num="9" name="Tavi Marlin" shots_total="4" goals="1" saves="" id="101" /></localteam>
      </player_stats>
    </match>
  </tournament>
</commentaries>
