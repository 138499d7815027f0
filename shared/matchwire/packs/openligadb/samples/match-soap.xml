<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <GetMatchdataByLeagueSaisonResponse>
      <GetMatchdataByLeagueSaisonResult>
        <Matchdata>
          <matchID>901</matchID>
          <matchDateTime>2021-03-08T15:30:00</matchDateTime>
          <matchDateTimeUTC>2021-03-08T14:30:00Z</matchDateTimeUTC>
          <groupName>4. Spieltag</groupName>
          <leagueID>990</leagueID>
          <leagueName>Inselliga 2020/2021</leagueName>
          <leagueSaison>2020</leagueSaison>
          <nameTeam1>Harbour Rovers</nameTeam1>
          <nameTeam2>Quarry Athletic</nameTeam2>
          <idTeam1>11</idTeam1>
          <idTeam2>12</idTeam2>
          <lastUpdate>2021-03-08T17:25:00</lastUpdate>
          <matchIsFinished>true</matchIsFinished>
          <matchResults>
            <matchResult>
              <resultName>Halbzeit</resultName>
              <resultTypeId>1</resultTypeId>
              <pointsTeam1>1</pointsTeam1>
              <pointsTeam2>0</pointsTeam2>
            </matchResult>
            <matchResult>
              <resultName>Endergebnis</resultName>
              <resultTypeId>2</resultTypeId>
              <pointsTeam1>2</pointsTeam1>
              <pointsTeam2>1</pointsTeam2>
            </matchResult>
          </matchResults>
          <goals>
            <Goal>
              <goalID>72</goalID>
              <goalScoreTeam1>1</goalScoreTeam1>
              <goalScoreTeam2>1</goalScoreTeam2>
              <goalMatchMinute>60</goalMatchMinute>
              <goalGetterID>201</goalGetterID>
              <goalGetterName>Bram Slate</goalGetterName>
              <goalPenalty>true</goalPenalty>
            </Goal>
            <Goal>
              <goalID>71</goalID>
              <goalScoreTeam1>1</goalScoreTeam1>
              <goalScoreTeam2>0</goalScoreTeam2>
              <goalMatchMinute>21</goalMatchMinute>
              <goalGetterID>101</goalGetterID>
              <goalGetterName>Tavi Marlin</goalGetterName>
              <goalPenalty>false</goalPenalty>
            </Goal>
            <Goal>
              <goalID>73</goalID>
              <goalScoreTeam1>2</goalScoreTeam1>
              <goalScoreTeam2>1</goalScoreTeam2>
              <goalMatchMinute>90</goalMatchMinute>
              <goalGetterID>101</goalGetterID>
              <goalGetterName>Tavi Marlin</goalGetterName>
              <goalPenalty>false</goalPenalty>
              <goalComment>+3</goalComment>
            </Goal>
          </goals>
          <location>
            <locationStadium>Lantern Park</locationStadium>
          </location>
          <NumberOfViewers>4120</NumberOfViewers>
        </Matchdata>
      </GetMatchdataByLeagueSaisonResult>
    </GetMatchdataByLeagueSaisonResponse>
  </soap:Body>
</soap:Envelope>
