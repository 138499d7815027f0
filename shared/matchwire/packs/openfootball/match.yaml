provider: openfootball
feed_type: match
description: Seasons and tournaments of openfootball, as one list of matches or, in older files, by round
zone: UTC  # Never assumed: a time whose zone is neither stated nor in the lookup is left out.

layouts:
  - name: matches
    format: json
    lenient: true
    when: length($.name) > 0
    each: matches[*]
    # Any other match is known by its teams, so it waits until both are decided.
    where: &can_be_known >-
      !match($home, $placeholder) && !match($away, $placeholder)
      || @.num && !@.group || match($label, '(.*, )?Final') || search($label, '[Tt]hird.[Pp]lace')
    let: &let
      label: {from: round, steps: [trim]}
      home: {first: [team1.name, team1], steps: [trim]}
      away: {first: [team2.name, team2], steps: [trim]}
      placeholder:
        value: '[WL][0-9]+|[1-4][A-L](/?[A-L])*|N\.N\.|TB[AD]|(Winner|Loser|Runner|3rd).*|.* [Ww]inner'
      title: {from: $.name, steps: [replace: {pattern: '\s*\d{4}([/-]\d+)?'}, trim]}
      competition:
        note: Titles get rewritten, so keys hold the competition's code.
        from: $title
        steps: [lookup: competition]
      zone:
        first:
          - {when: "search(@.time, 'UTC')", from: time, steps: [extract: 'UTC[-+0-9:]*']}
          - timezone
          - {from: $.name, steps: [lookup: zone]}
          - {from: $competition, steps: [lookup: zone]}
          - {from: $competition, steps: [extract: '^[^ .]*', lookup: zone]}
      goals_listed:
        note: A goalless match has no lists of goals, yet says that there are none.
        first: [goals1, goals2, {when: "count(@.score.ft[?@ == 0]) == 2", from: score}]
    fields: &fields
      match_id:
        note: >-
          A final and a numbered knockout match keep their key when their sides become known.
          A tournament's matchday is a calendar day, so it stays out of the key.
        first:
          - when: "$record.round == 'Final'"
            key: [$competition, $record.season, {value: final}]
            numbered: true
          - when: "search($record.round, '[Tt]hird.[Pp]lace')"
            key: [$competition, $record.season, {value: third place}]
            numbered: true
          - when: "@.num && $record.group_name == null"
            key: [$competition, $record.season, num]
          - key:
              - $competition
              - $record.season
              - {when: "$record.group_name == null && match($record.round, '[0-9]+')", from: $record.round}
              - $home
              - $away
            numbered: true
      competition_id: $competition
      competition_name: $title
      season: {when: "search($.name, '[0-9]{4}')", from: $.name, steps: [extract: '\d{4}']}
      stage:
        first:
          - stage
          - {when: "search($label, ', ')", from: $label, steps: [split: ",", take: 0]}
          - {when: "!match($record.round, '[0-9]+')", from: $label}
      group_name: group
      round:
        from: $label
        steps:
          - replace: {pattern: '^.*, '}
          - replace: {pattern: '^(?:\pL+ )?(\d+)(?:[.ª^] ?\pL+)?$', with: '\1'}
      kickoff_date: {first: [$record.kickoff_time, date]}
      kickoff_time:
        when: "$zone != null && @.date != null && search(@.time, ':')"
        join: [date, {from: time, steps: [extract: '\d+:\d\d']}]
        steps: [date: {format: "%Y-%m-%d %H:%M", zone_from: $zone}]
      status:
        first:
          - {from: status, steps: [lookup: status]}
          - {when: "$record.home_score != null", value: finished}
          - value: scheduled
      venue_name: {first: [ground, stadium.name]}
      attendance: attendance
      winner:
        when: "match($record.status, 'finished|awarded')"
        first:
          - {when: "$record.home_score > $record.away_score", value: home}
          - {when: "$record.home_score < $record.away_score", value: away}
          - {when: "$record.home_score_shootout > $record.away_score_shootout", value: home}
          - {when: "$record.home_score_shootout < $record.away_score_shootout", value: away}
          - {when: "$record.home_score != null", value: draw}
      home_team_id: $record.home_team_name
      home_team_name: {when: "!match($home, $placeholder)", from: $home}
      home_score: {first: ["score.et[0]", score1et, $record.home_score_regular]}
      home_score_halftime: {first: ["score.ht[0]", score1i]}
      home_score_regular: {first: ["score.ft[0]", "score[0]", score1]}
      home_score_shootout: {first: ["score.p[0]", score1p]}
      away_team_id: $record.away_team_name
      away_team_name: {when: "!match($away, $placeholder)", from: $away}
      away_score: {first: ["score.et[1]", score2et, $record.away_score_regular]}
      away_score_halftime: {first: ["score.ht[1]", score2i]}
      away_score_regular: {first: ["score.ft[1]", "score[1]", score2]}
      away_score_shootout: {first: ["score.p[1]", score2p]}
    collections: &collections
      events:
        - &goals
          each: goals1[*]
          container: $goals_listed
          let: &goal
            team: $home
            clock: {from: minute, steps: [match_minute]}
            overrun:
              note: Added time is sometimes counted on, as 94 for 90+4.
              when: $clock > 90 && $parent.home_score != null && !^.score.et && !(^.score1et >= 0)
              sum: [$clock, value: -90]
          fields:
            event_id: {key: [$team, {join: [minute, offset], with: +}, name], numbered: true}
            type:
              first:
                - {when: "@.owngoal == true", value: own_goal}
                - {when: "@.penalty == true", value: penalty_goal}
                - value: goal
            period:
              first:
                - {when: "$record.minute <= 45", value: first_half}
                - {when: "$record.minute <= 90", value: second_half}
                - {when: "$record.minute <= 105", value: first_half_extratime}
                - {when: "$record.minute > 105", value: second_half_extratime}
            minute: {first: [{when: $overrun, value: 90}, $clock]}
            extra_minute:
              first: [{from: offset, steps: [null_if: 0]}, {from: minute, steps: [added_minutes]}, $overrun]
            team_id: $team
            player_id: name
            player_name: name
        - {<<: *goals, each: "goals2[*]", let: {<<: *goal, team: $away}}

  - name: rounds
    format: json
    lenient: true
    when: length($.name) > 0
    each: rounds[*].matches[*]
    where: *can_be_known
    let: {<<: *let, label: {from: ^.name, steps: [trim]}}
    fields: *fields
    collections: *collections

same_root:
  - note: A side plays once a day, whatever its opponent is now called, and whether or not the file numbers the match.
    fields: [kickoff_date]
    when: >-
      $.new.season == $.stored.season
      && ($.new.competition_id == $.stored.competition_id || $.new.competition_name == $.stored.competition_name)
      && ($.new.home_team_id != null && $.new.home_team_id == $.stored.home_team_id
      || $.new.away_team_id != null && $.new.away_team_id == $.stored.away_team_id
      || (search($.new.home_team_id, $.stored.home_team_id) || search($.stored.home_team_id, $.new.home_team_id))
      && (search($.new.away_team_id, $.stored.away_team_id) || search($.stored.away_team_id, $.new.away_team_id)))
  - note: In a league, it also plays once in a round, even if the day has moved.
    fields: [season, round]
    when: >-
      match($.new.round, '[0-9]+') && $.new.group_name == null && $.new.stage == $.stored.stage
      && ($.new.competition_id == $.stored.competition_id || $.new.competition_name == $.stored.competition_name)
      && ($.new.home_team_id == $.stored.home_team_id || $.new.away_team_id == $.stored.away_team_id
      || (search($.new.home_team_id, $.stored.home_team_id) || search($.stored.home_team_id, $.new.home_team_id))
      && (search($.new.away_team_id, $.stored.away_team_id) || search($.stored.away_team_id, $.new.away_team_id)))
  - note: The title has changed to or from one that the competition lookup lacks.
    fields: [kickoff_date]
    when: >-
      $.new.season == $.stored.season && $.new.round == $.stored.round && $.new.home_team_id != null
      && $.new.home_team_id == $.stored.home_team_id && $.new.away_team_id == $.stored.away_team_id
      && ($.new.competition_id == $.new.competition_name || $.stored.competition_id == $.stored.competition_name)
  - note: A match with an undecided side was stored before its title had a code.
    fields: [kickoff_date]
    when: >-
      $.new.competition_name == $.stored.competition_name && $.new.competition_id != $.stored.competition_id
      && ($.stored.home_team_id == null || $.stored.away_team_id == null) && $.new.round == $.stored.round
      && $.new.kickoff_time == $.stored.kickoff_time && $.new.venue_name == $.stored.venue_name

lookups:
  status:
    ignore_case: true
    values:
      postponed: postponed
      cancelled: cancelled
      canceled: cancelled
      abandoned: abandoned
      suspended: suspended
      awarded: awarded
  competition:
    description: The code of each title, without its season. A title that is not listed is its own code.
    on_miss: keep
    ignore_case: true
    values: {
      Premier League: en.1, English Premier League: en.1, England Premier League: en.1,
      Championship: en.2, English Championship: en.2, England Championship: en.2,
      League One: en.3, English League One: en.3, England League One: en.3,
      League Two: en.4, English League Two: en.4, England League Two: en.4,
      National League: en.5, English National League: en.5, England National League: en.5,
      Bundesliga: de.1, 1. Bundesliga: de.1, Deutsche Bundesliga: de.1, German Bundesliga: de.1,
      Germany Bundesliga: de.1,
      2. Bundesliga: de.2, Deutsche 2. Bundesliga: de.2, German 2. Bundesliga: de.2,
      Germany 2. Bundesliga: de.2,
      3. Liga: de.3, Deutsche 3. Liga: de.3, German 3. Liga: de.3, Germany 3. Liga: de.3,
      DFB Pokal: de.cup, DFB-Pokal: de.cup,
      Österr. Bundesliga: at.1, Österreichische Bundesliga: at.1, Austrian Bundesliga: at.1,
      Austria Bundesliga: at.1,
      Österr. 2. Liga: at.2, Österr. Erste Liga: at.2, Austrian 2. Liga: at.2, Austria 2. Liga: at.2,
      ÖFB Cup: at.cup, ÖFB-Cup: at.cup,
      Swiss Super League: ch.1, Switzerland Super League: ch.1,
      Primera División: es.1, Primera División de España: es.1, Spain Primera División: es.1,
      Spanish Primera División: es.1, La Liga: es.1, Spanish La Liga: es.1,
      Segunda División: es.2, Segunda División de España: es.2, Spain Segunda División: es.2,
      Spanish Segunda División: es.2,
      Serie A: it.1, Italian Serie A: it.1, Italy Serie A: it.1,
      Serie B: it.2, Italian Serie B: it.2, Italy Serie B: it.2,
      Ligue 1: fr.1, French Ligue 1: fr.1, France Ligue 1: fr.1,
      Ligue 2: fr.2, French Ligue 2: fr.2, France Ligue 2: fr.2,
      Eredivisie: nl.1, Dutch Eredivisie: nl.1, Netherlands Eredivisie: nl.1,
      Belgium First Division A: be.1, Belgian First Division A: be.1, Belgian Pro League: be.1,
      Belgium Pro League: be.1,
      Primeira Liga: pt.1, Portuguese Primeira Liga: pt.1, Portugal Primeira Liga: pt.1,
      Scottish Premiership: sco.1, Scotland Premiership: sco.1,
      Süper Lig: tr.1, Turkish Süper Lig: tr.1, Turkey Süper Lig: tr.1,
      Super League Greece: gr.1, Greek Super League: gr.1, Greece Super League: gr.1,
      Champions League: uefa.cl, UEFA Champions League: uefa.cl,
      Europa League: uefa.el, UEFA Europa League: uefa.el,
      Euro: euro, UEFA Euro: euro, European Championship: euro,
      World Cup: world, FIFA World Cup: world,
    }
  zone:
    description: >-
      Times are local. The zone is sought by the file's name field, then by the competition's code, then by
      the code's first word. A competition that is not listed gets a date and no time.
    on_miss: default
    values: {
      en: Europe/London, sco: Europe/London, English: Europe/London, England: Europe/London,
      Scottish: Europe/London, Scotland: Europe/London,
      de: Europe/Berlin, Deutsche: Europe/Berlin, German: Europe/Berlin, Germany: Europe/Berlin,
      DFB: Europe/Berlin,
      at: Europe/Vienna, Österr: Europe/Vienna, Austrian: Europe/Vienna, Austria: Europe/Vienna,
      ch: Europe/Zurich, Swiss: Europe/Zurich, Switzerland: Europe/Zurich,
      es: Europe/Madrid, Spanish: Europe/Madrid, Spain: Europe/Madrid,
      it: Europe/Rome, Italian: Europe/Rome, Italy: Europe/Rome,
      fr: Europe/Paris, French: Europe/Paris, France: Europe/Paris,
      nl: Europe/Amsterdam, Dutch: Europe/Amsterdam, Netherlands: Europe/Amsterdam,
      be: Europe/Brussels, Belgian: Europe/Brussels, Belgium: Europe/Brussels,
      pt: Europe/Lisbon, Portuguese: Europe/Lisbon, Portugal: Europe/Lisbon,
      tr: Europe/Istanbul, Turkish: Europe/Istanbul, Turkey: Europe/Istanbul,
      gr: Europe/Athens, Greek: Europe/Athens, Greece: Europe/Athens,
      uefa: Europe/Paris,
      Euro 2024: Europe/Berlin,
    }
