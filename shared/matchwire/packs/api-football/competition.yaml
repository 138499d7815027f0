provider: api-football
feed_type: competition
description: >-
  API-Football, version 3: /standings. An answer for one team updates that team's row and deletes no other.
zone: UTC

layouts:
  - name: standings
    format: json
    lenient: true
    when: $.get == 'standings' && length($.errors) == 0
    each: response[*].league
    let:
      every_team: {when: "!$.parameters.team", from: standings}
    fields:
      competition_id: id
      season: season
      name: name
      country: country
    collections:
      standings:
        each: standings[*][*]
        container: $every_team
        fields:
          group_name:
            note: A league's only table is labelled with the league's name.
            when: "@.group != $parent.name && (length(^.standings) > 1 || $.parameters.team)"
            from: group
          team_id: team.id
          team_name: team.name
          position: rank
          played: all.played
          won: all.win
          drawn: all.draw
          lost: all.lose
          goals_for: all.goals.for
          goals_against: all.goals.against
          points: points
