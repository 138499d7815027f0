<?xml version="1.0" encoding="UTF-8"?>
<SoccerFeed TimeStamp="20240308T170000+0000">
  <SoccerDocument Type="Result" uID="f501">
    <Competition uID="c7">
      <Name>Coast League</Name>
      <Stat Type="season_id">2023</Stat>
      <Stat Type="matchday">24</Stat>
    </Competition>
    <MatchData>
      <MatchInfo Period="FullTime">
        <Date>20240308T150000+0000</Date>
        <Result Type="NormalResult" Winner="t11"/>
      </MatchInfo>
      <TeamData Score="2" Side="Home" TeamRef="t11">
        <Goal EventID="901" Period="FirstHalf" PlayerRef="p1" Time="12" Type="Goal"/>
        <Goal EventID="904" Period="SecondHalf" PlayerRef="p3" Time="94" Type="Own"/>
        <PlayerLineUp>
          <MatchPlayer PlayerRef="p1" Position="Striker" ShirtNumber="9" Status="Start"/>
          <MatchPlayer PlayerRef="p2" Position="Substitute" ShirtNumber="14" Status="Sub"/>
        </PlayerLineUp>
        <Substitution EventID="902" Period="2" SubOff="p1" SubOn="p2" Time="60"/>
      </TeamData>
      <TeamData Score="0" Side="Away" TeamRef="t12">
        <Booking CardType="Yellow" EventID="903" Period="SecondHalf" PlayerRef="p3" Time="70"/>
        <PlayerLineUp>
          <MatchPlayer PlayerRef="p3" Position="Defender" ShirtNumber="5" Status="Start"/>
        </PlayerLineUp>
      </TeamData>
    </MatchData>
    <Team uID="t11">
      <Name>Alder Quay</Name>
      <Player uID="p1"><PersonName><First>Ivo</First><Last>Marrek</Last></PersonName></Player>
      <Player uID="p2"><PersonName><First>Teo</First><Last>Lunda</Last></PersonName></Player>
    </Team>
    <Team uID="t12">
      <Name>Brindle Town</Name>
      <Player uID="p3"><PersonName><First>Rafe</First><Last>Oskin</Last></PersonName></Player>
    </Team>
    <Venue><Name>Quay Park</Name></Venue>
  </SoccerDocument>
</SoccerFeed>
