provider: openligadb
feed_type: competition
description: >-
  OpenLigaDB's league table, getbltable. It names neither league nor season, so send them as the query
  parameters league and season, or end the file's name with them, as in bl1-2024.json.
zone: Europe/Berlin

layouts:
  - name: table
    format: json
    lenient: true
    ignore_case: true
    when: $[0].teamInfoId
    fields:
      competition_id:
        note: &named Send league and season in the query, or name the file as bl1-2024.json.
        first:
          - $meta.query.league
          - when: &has_both search($meta.filename, '[A-Za-z0-9][-_][0-9]{4}[.]json')
            from: $meta.filename
            steps: [extract: '([A-Za-z0-9]+)[-_]\d{4}\.json$']
      season:
        note: *named
        first:
          - $meta.query.season
          - {when: *has_both, from: $meta.filename, steps: [extract: '[-_](\d{4})\.json$']}
    collections:
      standings:
        each: $[*]
        fields:
          team_id: teamInfoId
          team_name: teamName
          position: {sum: ["~", value: 1], note: The rows come in the table's order.}
          played: matches
          won: won
          drawn: draw
          lost: lost
          goals_for: goals
          goals_against: opponentGoals
          points: points
