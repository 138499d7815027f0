provider: football-data-org
feed_type: competition
description: >-
  football-data.org, versions 4 and 2: /competitions/{id}/standings. It takes the total tables and leaves
  out those of home or away matches alone.
zone: UTC

layouts:
  - name: standings
    format: json
    lenient: true
    when: $.standings && $.competition.id
    fields:
      competition_id: competition.id
      season: {from: season.startDate, steps: [date_part: year]}
      name: competition.name
      country: {first: [area.name, competition.area.name]}
    collections:
      standings:
        each: standings[?lookup(@.type, 'table') == 'total'].table[*]
        container: standings[?lookup(@.type, 'table') == 'total']
        where: "@.team.id != null"
        fields:
          group_name:
            note: A league's only table may have a label, but is no group.
            when: count($.standings[?lookup(@.type, 'table') == 'total']) > 1 || $.competition.type != 'LEAGUE'
            from: ^.group
          team_id: team.id
          team_name: team.name
          position: position
          played: playedGames
          won: won
          drawn: draw
          lost: lost
          goals_for: goalsFor
          goals_against: goalsAgainst
          points: points

lookups:
  table:
    values: {TOTAL: total, HOME: other, AWAY: other}
