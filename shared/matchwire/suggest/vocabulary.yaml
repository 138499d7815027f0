# What providers' words mean. Letter case, accents, spaces and a plural s make no difference.
# Each line runs: English; Spanish, Portuguese, Italian, French, German, Dutch and others.
names:
  filler: >-
    data, info, information, attributes, attr, str, int, is, has, was, of, the, no of, number of,
    meta, metadata, obj, list, item, items, entry, node, edges, response, payload, body, general,
    header, content, main, feed, document, soccer, football, all, by, to, at, de, del, da, do, di, du,
    des, la, le, el, van, der, datos, dados, dati, donnees, daten, gegevens
  home: >-
    home, host, hosts, hm, local, locales, locaux, casa, mandante, anfitrion, visitado, domicile,
    dom, recevant, heim, gastgeber, thuis, hemma, hjemme, gospodarz, gospodarze, ev sahibi
  away: >-
    away, guest, visitor, visiting, road, aw, opponent, visitante, visita, fuera, fora, ospite, ospiti,
    trasferta, fuori, exterieur, visiteur, gast, gaste, auswarts, auswaerts, uit, bezoekers, borta,
    ude, borte, gosc, goscie, deplasman
  team: >-
    team, club, squad, side, competitor, contestant, participant, tm, equipo, equipe, equipa, clube,
    squadra, squadre, mannschaft, mannschaften, verein, ploeg, lag, druzyna, takim
  match: >-
    match, matches, game, fixture, sport event, partido, encuentro, juego, partida, jogo, partita,
    partite, gara, incontro, rencontre, spiel, spiele, partie, begegnung, wedstrijd, wedstrijden, mecz
  event: >-
    event, incident, timeline, action, play, key event, evento, eventi, incidencia, suceso, lance,
    evenement, ereignis, ereignisse, gebeurtenis, gebeurtenissen
  id: id, uid, uuid, guid, fk, ref, identifier, identificador, identifiant, kennung, urn
  match id: game pk
  code: code, key, codigo, cod, codice, slug, clave
  number: number, num, no, nr, numero, nummer
  name: name, nm, title, label, caption, nombre, nome, nom, naam, libelle, bezeichnung, titel
  full: full, long, display, official name, common, known, completo, complet
  short: short, abbr, abbreviation, tla, acronym, sigla, abreviatura, corto, kurz, nick, nickname, shortcut
  first_name: first name, given name, forename, prenom, vorname, voornaam
  last_name: last name, surname, family name, apellido, cognome, sobrenome, nachname, achternaam
  first: first, primer, primero, primeiro, primo, premier, erste, eerste
  last: last
  second: second, segundo, segunda, secondo, seconda, deuxieme, zweite, tweede
  score: >-
    score, result, res, scoreline, marcador, resultado, placar, risultato, punteggio, resultat, ergebnis,
    ergebnisse, spielstand, uitslag, stand, wynik, skor
  goal: >-
    goal, scored, gol, goles, gols, golo, golos, reti, rete, but, buts, tor, tore, treffer, doelpunt,
    doelpunten, mal, bramki, gole
  halftime: >-
    half time, ht, half, first half, 1st half, half 1, period 1, part 1, 1h, h1, p1, interval, descanso,
    medio tiempo, entretiempo, primer tiempo, intervalo, primeiro tempo, primo tempo, intervallo,
    mi temps, mt, halbzeit, hz, pause, rust, 1t, pt
  second_half: second half, 2nd half, half 2, period 2, part 2, 2h, h2, segundo tiempo, secondo tempo, 2t
  fulltime: full time, ft, tiempo completo
  final: final, finale, finais, eind
  final score: endergebnis, endstand, eindstand
  current: current, running, live, actual, now, latest, aktuell
  total: total, overall, totale, gesamt, totaal
  regular: >-
    regular, regular time, normal time, ordinary time, regulation, ninety, 90, normal, reglamentario,
    regolamentari, reglementaire
  extratime: >-
    extra time, et, aet, overtime, ot, prorroga, prorrogacao, supplementari, prolongation, verlangerung,
    verlaengerung, verlenging
  penalty: >-
    penalty, penalties, pen, pk, ps, penal, penales, penalti, rigore, rigori, elfmeter, strafschop,
    strafschoppen
  shootout: shootout, penalty shootout, tanda, tirs au but, tab, elfmeterschiessen
  aggregate: aggregate, agg, aggregated, global, leg
  competition: >-
    competition, league, tournament, championship, division, div, cup, comp, liga, torneo, competicion,
    campeonato, competicao, torneio, campionato, competizione, lega, ligue, championnat, wettbewerb,
    turnier, competitie, toernooi
  category: category, categoria
  sport: sport, deporte, esporte, sportart
  unique: unique, template, parent, primary
  season: season, temporada, epoca, stagione, saison, spielzeit, seizoen, sezon, sasong, edition
  year: year, ano, anno, annee, jahr, jaar
  month: month, mes, mese, mois, monat, maand
  stage: stage, phase, fase, etapa
  group: group, pool, grupo, gruppo, girone, groupe, poule, gruppe, groep
  round: >-
    round, matchday, match week, game week, week, wk, gw, jornada, ronda, rodada, giornata, turno, journee,
    spieltag, runde, speelronde, speeldag, ronde, kolejka, omgang
  gender: gender, sex, genero, sexo, genre, geschlecht
  age: age, age group, age category, altersklasse
  date: date, day, dt, fecha, dia, giorno, jour, datum, tag, dag
  time: time, hour, hora, horario, ora, orario, heure, horaire, zeit, uhrzeit, tijd, tid, tempo, tiempo
  date time: datetime, timestamp, ts, epoch, unix, when
  start: >-
    start, starting, starts, started, kick off, ko, begin, commence, scheduled, planned, inicio, comienzo,
    inizio, debut, coup d envoi, anstoss, anpfiff, beginn, aanvang, aftrap, realizacao
  utc: utc, gmt, iso, zulu
  formatted: formatted
  local_clock time: local time, time local, hora local, ortszeit
  local_clock date: local date, date local, fecha local
  zone: time zone, tz, zone, zona horaria, fuso, fuseau, zeitzone
  updated: >-
    updated, update, modified, created, changed, generated, published, actualizado, atualizado,
    aggiornato, aktualisiert, birth, dob, end, ended, stop, expires, previous, next, original
  undecided: tbd, tba, tbc
  status: status, state, estado, situacao, stato, statut, etat, zustand, progress
  finished: finished, completed, complete, finalizado, terminado, encerrado, termine, beendet, gespeeld
  period: period, quarter, inning, set, line score, periodo, periode, abschnitt, viertel, drittel
  minute: minute, min, elapsed, clock, timer, minuto, minuti, minuut, spielminute
  added: >-
    added, extra, injury, stoppage, plus, offset, additional, descuento, anadido, acrescimo, recupero,
    additionnel, nachspielzeit, blessuretijd
  venue: >-
    venue, stadium, ground, arena, estadio, sede, cancha, stadio, stade, stadion, spielort, spielstatte,
    campo, lieu
  location: location, place, site, lugar, ort
  city: city, town, address, ciudad, cidade, citta, ville, stadt, stad
  country: country, nation, nationality, area, region, pais, paese, nazione, pays, land
  referee: referee, arbitro, arbitre, schiedsrichter, schiri, scheidsrechter, juiz, domare, sedzia
  official: official, umpire
  assistant: assistant, linesman, fourth, asistente
  attendance: >-
    attendance, spectators, crowd, viewers, audience, asistencia, espectadores, publico, spettatori,
    affluence, spectateurs, zuschauer, toeschouwers, publik
  capacity: capacity, aforo, capacidad, kapazitat
  winner: winner, winning, ganador, vencedor, vincitore, vincente, vainqueur, sieger, gewinner, winnaar
  formation: formation, system, tactic, formacion, esquema, modulo, schema, formatie
  coach: coach, coaches, manager, entrenador, tecnico, treinador, allenatore, entraineur, trainer
  player: >-
    player, athlete, driver, person, jugador, jugadores, jogador, jogadores, atleta, giocatore, giocatori, joueur,
    spieler, speler
  scorer: >-
    scorer, goal scorer, goal getter, goleador, goleadores, autor, artilheiro, marcatore, marcatori, buteur,
    torschutze, torschuetze, schutze, doelpuntenmaker
  assist: assist, assisted, assistencia, passeur, vorlage, vorlagengeber
  related: related, secondary, other
  in: in, on, entra, entrant, ein, rein, erin
  out: out, off, sale, sai, esce, sortant, aus, raus, eruit
  type: type, kind, class, tipo, typ, art, soort
  role: role, qualifier, rol, ruolo, rolle, alignment, designation
  detail: detail, description, desc, text, descripcion, detalle, descricao, descrizione, beschreibung
  comment: comment, commentary, reason, note, remark, comentario, motivo, commentaire, kommentar
  card: card, booking, tarjeta, cartao, cartoes, cartellino, cartellini, carton, karte, karten, kaart, kaarten
  yellow: yellow, yel, yc, amarilla, amarelo, giallo, gialli, ammonizione, jaune, gelb, gelbe, geel, gele
  red: red, rc, roja, vermelho, rosso, rossi, espulsione, rouge, rot, rote, rood, rode
  own: own, og, propia, contra, csc, eigen
  own goal: autogol, autorete, eigentor
  missed: missed, miss, saved, fallado, perdido, sbagliato, manque, rate, verschossen, gemist
  var: var, video, disallowed, cancelled, anulado, annullato
  substitution: >-
    substitution, subst, sub, swap, cambio, sustitucion, substituicao, substituicoes, sostituzione,
    sostituzioni, remplacement, changement, wechsel, auswechslung, wissel
  lineup: >-
    lineup, roster, alineacion, alineaciones, escalacao, formazione, formazioni, composition, aufstellung,
    opstelling
  starter: >-
    starter, xi, start xi, starting xi, starting eleven, starting lineup, titular, titulares, titolare,
    titolari, titulaire, startelf, basis
  bench: >-
    bench, substitute, subs, reserve, suplente, banquillo, reserva, panchina, riserve, remplacant, ersatz,
    bank, wisselspeler
  jersey: jersey, shirt, dorsal, camiseta, camisa, maglia, maillot, trikot, ruckennummer, rugnummer
  position: position, pos, posicion, posicao, posizione, poste, positie
  statistic: statistic, stat, estadistica, estatistica, statistiche, statistique, statistik, statistieken
  value: value, val, amount, count, valor, valore, valeur, wert, waarde
  order: order, sort, index, sequence, seq, orden
  standings: >-
    standings, table, ranking, clasificacion, tabla, classificacao, tabela, classifica, classement, tabelle,
    ranglijst
  rank: rank, puesto, rang, platz, plaats
  played: played, mp, gp, pld, pj, jugados, giocate, joues, gespielt, sp
  won: >-
    won, win, w, victories, ganados, pg, vitorias, vinte, vittorie, gagnes, victoires, siege, gewonnen,
    winst
  drawn: >-
    drawn, draw, tie, tied, d, x, empate, empatados, pe, pareggi, pareggio, pareggiate, nul, unentschieden,
    remis, gelijk, gelijkspel
  lost: >-
    lost, loss, losses, lose, l, defeats, perdidos, pp, derrotas, perse, sconfitte, perdus, defaites,
    niederlagen, verloren, verlies
  for: for, favor, pro, fatti, pour, marques, voor
  against: against, conceded, subiti, sofridos, contre, encaisses, gegen, tegen
  goal for: gf, bp, dv
  goal against: ga, gc, bc
  difference: difference, diff, gd, diferencia, saldo, differenz
  points: points, point, runs, pts, puntos, pontos, punti, punkte, pkt, punten
  bookmaker: bookmaker, bookie, sportsbook, book, operator, provider, casa de apuestas, buchmacher
  market: market, bet, wager, mercado, mercato, marche, markt, wette
  outcome: outcome, selection, runner, pick, choice, seleccion, esito
  price: price, odds, odd, decimal, cuota, cotacao, quota, quote, cote, quoten, quotering
  line: line, handicap, spread, hcp, linea
  suspended: suspended, stopped, blocked, locked, suspendido, gesperrt
  language: locale, language, lang, translations
  image: logo, image, img, icon, crest, badge, flag, photo, thumb, url, href, link, color, colour, escudo
  form: form, record, streak, prediction, probability, difficulty, rating, xg, expected, weather, tv
  figure: >-
    shot, corner, foul, possession, offside, pass, passes, save, tackle, tiros, faltas, posesion, ecken,
    schusse

codes:
  status:
    scheduled: >-
      scheduled, not started, ns, timed, upcoming, fixture, pre match, pre game, pre, tbd, tba, planned,
      created, pending, programado, por jugar, no iniciado, pendiente, agendado, nao iniciado, programmata,
      da giocare, in programma, a venir, programme, geplant, angesetzt, gepland
    live: >-
      live, in play, in progress, playing, started, ongoing, running, 1h, 2h, et, first half, second half,
      1st half, 2nd half, extra time, en juego, en vivo, en curso, en directo, ao vivo, em andamento,
      andamento, in corso, en cours, lauft, laeuft, laufend, bezig
    break: >-
      break, half time, ht, paused, interval, descanso, entretiempo, intervalo, intervallo, mi temps,
      halbzeit, pause, rust
    finished: >-
      finished, ft, full time, final, ended, closed, complete, completed, played, result, post, aet, ap,
      pen, ft pen, after extra time, after penalties, finalizado, terminado, jugado, fin, encerrado,
      finalizada, terminata, finita, conclusa, giocata, termine, joue, fini, beendet, abgepfiffen,
      gespielt, afgelopen, gespeeld, beeindigd
    postponed: >-
      postponed, pst, postp, ppd, aplazado, pospuesto, adiado, rinviata, posticipata, reporte, verschoben,
      verlegt, uitgesteld
    suspended: suspended, susp, interrupted, int, suspendido, suspenso, sospesa, suspendu, unterbrochen
    abandoned: abandoned, abd, aban, abandonado, interrotta, arrete, abgebrochen, gestaakt
    cancelled: >-
      cancelled, canceled, canc, cancl, cancelado, anulado, annullata, annule, abgesagt, afgelast,
      geannuleerd
    awarded: awarded, awd, walkover, wo, forfeit, forfait, a tavolino, gewertet
  period:
    first_half: first half, 1st half, 1h, h1, 1t, primer tiempo, primeiro tempo, primo tempo, 1 halbzeit
    second_half: second half, 2nd half, 2h, h2, 2t, segundo tiempo, segundo tempo, secondo tempo, 2 halbzeit
    first_half_extratime: extra first half, first half extra time, 1st extra, et1
    second_half_extratime: extra second half, second half extra time, 2nd extra, et2
    shootout: shootout, penalties, penalty shootout
  type:
    other: >-
      kick off, half time, full time, period start, period end, period score, match started, match ended,
      break start, injury, injury time, corner, corner kick, offside, foul, free kick, throw in,
      goal kick, shot on target, shot off target, shot saved
  winner:
    home: home, h, home team, home win, local, casa, heim, domicile, thuis, mandante
    away: away, a, away team, away win, visitante, ospite, gast, exterieur, uit
    draw: draw, d, x, tie, empate, pareggio, nul, unentschieden, remis, gelijk
  sport:
    football: football, soccer, futbol, futebol, calcio, fussball, voetbal
    american_football: american football
    baseball: baseball
    basketball: basketball
    cricket: cricket
    ice_hockey: ice hockey
    tennis: tennis
  gender:
    male: male, men, m, masculino, maschile, hommes, herren, mannen
    female: female, women, w, f, femenino, feminino, femminile, femmes, frauen, vrouwen
  position:
    goalkeeper: >-
      goalkeeper, keeper, g, gk, gkp, portero, por, goleiro, portiere, gardien, torwart, tw, doelman
    defender: >-
      defender, defence, defense, back, d, df, def, cb, lb, rb, defensa, zagueiro, lateral, difensore,
      defenseur, abwehr, verteidiger, verdediger
    midfielder: >-
      midfielder, midfield, m, mf, mid, md, cm, dm, am, centrocampista, medio, meia, volante, milieu,
      mittelfeld, middenvelder
    forward: >-
      forward, striker, attacker, attack, offence, winger, f, a, fw, fwd, st, cf, delantero, atacante,
      attaccante, attaquant, sturm, sturmer, angriff, aanvaller
  is_starter:
    "true": start, starter, starting, lineup, xi, titular, titolare, titulaire, startelf, basis
    "false": sub, substitute, bench, reserve, suplente, reserva, panchina, remplacant, ersatz, bank
  market:
    1x2: >-
      1x2, h2h, match winner, match odds, match result, full time result, 3 way, 3 way result, moneyline,
      three way, winner, full time
    totals: totals, total, over under, goals over under, total goals, ou
    handicap: handicap, asian handicap, spread, ah
    btts: btts, both teams to score, both teams score
  outcome:
    home: home, 1, h, local, casa, heim
    draw: draw, x, d, tie, the draw, empate, pareggio, nul, unentschieden
    away: away, 2, a, visitante, ospite, gast
    over: over, mas, uber
    under: under, menos, unter
    "yes": "yes, si, sim, oui, ja"
    "no": "no, nao, non, nein"
  statistic:
    possession: >-
      possession, ball possession, possession pct, possession percentage, possession time, posesion,
      posse de bola, possesso, possesso palla, ballbesitz, balbezit
    shots: shots, total shots, attempts, tiros, remates, chutes, finalizacoes, tiri, tirs, schusse, schoten
    shots_on_target: >-
      shots on target, shots on goal, shots on, on target, sot, tiros a puerta, tiri in porta, tirs cadres,
      torschusse, schoten op doel
    shots_off_target: shots off target, shots off goal, shots off, off target, tiros fuera
    shots_blocked: shots blocked
    corners: >-
      corners, corner kicks, won corners, saques de esquina, escanteios, cantos, angoli, ecken, eckballe,
      hoekschoppen
    fouls: fouls, fouls committed, faltas, falli, fautes, overtredingen
    offsides: offsides, fueras de juego, impedimentos, fuorigioco, hors jeu, abseits, buitenspel
    yellow_cards: >-
      yellow cards, yellow, amarillas, tarjetas amarillas, cartoes amarelos, ammonizioni, cartons jaunes,
      gelbe karten, gele kaarten
    red_cards: >-
      red cards, red, rojas, tarjetas rojas, cartoes vermelhos, espulsioni, cartons rouges, rote karten,
      rode kaarten
    saves: saves, goalkeeper saves, paradas, defesas, parate, arrets, paraden, reddingen
    passes: passes, pass, pases, passaggi, passe
    passes_accurate: accurate passes, accurate pass, passes completed, successful passes
    pass_accuracy: pass accuracy, passes accuracy, passes percentage, pass percentage, pass success
    tackles: tackles, entradas, desarmes, contrasti
    expected_goals: expected goals, xg
    goals: goals, goals scored
    assists: assists, goal assist
    minutes_played: minutes played, minutes, mins played
    rating: rating
  zone:
    Europe/London: england, english, scotland, scottish, wales, welsh
    Europe/Berlin: germany, german, deutschland, deutsche, bundesliga
    Europe/Madrid: spain, spanish, espana, la liga
    Europe/Rome: italy, italian, italia
    Europe/Paris: france, french, ligue 1, ligue 2
    Europe/Amsterdam: netherlands, dutch, nederland, eredivisie
    Europe/Lisbon: portugal, portuguese, primeira liga
    Europe/Brussels: belgium, belgian
    Europe/Vienna: austria, austrian, osterreich
    Europe/Zurich: switzerland, swiss
