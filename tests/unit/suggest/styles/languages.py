"""Files in other languages."""

import json

from tests.unit.suggest.styles.writing import LEAGUE, side, style, table


@style("match_id round status venue_name referee_name *_score_halftime")
def spanish_csv(games):
    return table(
        "id_partido;jornada;fecha;hora;local;visitante;goles_local;goles_visitante;"
        "goles_local_descanso;goles_visitante_descanso;estado;estadio;árbitro",
        [
            (
                g.id,
                g.round,
                f"{g.at:%d/%m/%Y}",
                g.iso[11:16],
                g.home,
                g.away,
                g.h,
                g.a,
                g.hh,
                g.ha,
                "Finalizado",
                f"{g.home} Park",
                "Ida Strand",
            )
            for g in games
        ],
        ";",
    ).encode("cp1252")


@style("match_id round attendance *_score_halftime")
def german_csv(games):
    return table(
        "Spiel-Nr.;Spieltag;Datum;Anstoß;Heimmannschaft;Gastmannschaft;Ergebnis;Zuschauer",
        [
            (
                g.id,
                f"{g.round}. Spieltag",
                f"Sa, {g.at:%d.%m.%y}",
                f"{g.iso[11:16]} Uhr",
                g.home,
                g.away,
                f"{g.h}:{g.a} ({g.hh}:{g.ha})",
                "12.345",
            )
            for g in games
        ],
        ";",
    ).encode("utf-16")


@style("match_id round status venue_name goals")
def french_xml(games):
    months = {8: "août", 9: "septembre", 10: "octobre"}
    return (
        '<?xml version="1.0" encoding="ISO-8859-1"?><championnat>'
        + "".join(
            f'<rencontre numero="{g.id}" journee="{g.round}">'
            f"<date>samedi {g.at.day} {months[g.at.month]} 2024</date>"
            f"<heure>{g.at:%Hh%M}</heure><statut>Terminé</statut><stade>{g.home} Park</stade>"
            f'<domicile buts="{g.h}">{g.home}</domicile>'
            f'<exterieur buts="{g.a}">{g.away}</exterieur><buts>'
            + "".join(
                f'<but minute="{n.minute}" equipe="{side(n, g.home, g.away)}" buteur="{n.player}"/>'
                for n in g.goals
            )
            + "</buts></rencontre>"
            for g in games
        )
        + "</championnat>"
    ).encode("latin-1")


@style("match_id round status competition_name")
def italian_json(games):
    return {
        "campionato": LEAGUE,
        "giornate": [
            {
                "giornata": number,
                "partite": [
                    {
                        "codice": g.id,
                        "data_ora": f"{g.at:%d-%m-%Y %H:%M}",
                        "squadra_casa": g.home,
                        "squadra_ospite": g.away,
                        "reti_casa": g.h,
                        "reti_ospite": g.a,
                        "stato": "terminata",
                    }
                    for g in games
                    if g.round == number
                ],
            }
            for number in sorted({g.round for g in games})
        ],
    }


@style("match_id *_team_id status venue_name competition_name")
def portuguese_lines(games):
    return "\n".join(
        json.dumps(
            {
                "partida_id": g.id,
                "campeonato": {"campeonato_id": 10, "nome": LEAGUE},
                "placar": f"{g.home} {g.h}x{g.a} {g.away}",
                "time_mandante": {
                    "time_id": g.home_id,
                    "nome_popular": g.home,
                    "sigla": g.home[:3].upper(),
                },
                "time_visitante": {
                    "time_id": g.away_id,
                    "nome_popular": g.away,
                    "sigla": g.away[:3].upper(),
                },
                "placar_mandante": g.h,
                "placar_visitante": g.a,
                "status": "finalizado",
                "data_realizacao": f"{g.at:%d/%m/%Y}",
                "hora_realizacao": g.iso[11:16],
                "estadio": {"estadio_id": 5, "nome_popular": f"{g.home} Park"},
            }
        )
        for g in games
    )


@style("match_id round referee_name *_score_halftime")
def dutch_tsv(games):
    return table(
        "wedstrijdnummer\tspeelronde\tdatum\taanvang\tthuisploeg\tuitploeg\tuitslag\t"
        "ruststand\tscheidsrechter",
        [
            (
                g.id,
                g.round,
                f"{g.at:%d-%m-%Y}",
                g.iso[11:16],
                g.home,
                g.away,
                f"{g.h}-{g.a}",
                f"{g.hh}-{g.ha}",
                "Ida Strand",
            )
            for g in games
        ],
        "\t",
    )


@style("kickoff_date")
def polish_and_finnish(games):
    return table(
        "Päivä|Koti|Vieras|Maalit koti|Maalit vieras",
        [(f"{g.at.day}.{g.at.month}.2024", g.home, g.away, g.h, g.a) for g in games],
        "|",
    )


@style("match_id round venue_name status *_score_halftime goals")
def german_json(games):
    return {
        "spiele": [
            {
                "spielId": g.id,
                "spieltag": g.round,
                "anstoss": g.at.isoformat(),
                "heim": {"name": g.home, "tore": g.h},
                "gast": {"name": g.away, "tore": g.a},
                "halbzeitstand": f"{g.hh}:{g.ha}",
                "stadion": f"{g.home} Park",
                "spielstatus": "beendet",
                "ereignisse": [
                    {
                        "art": "Tor",
                        "minute": n.minute,
                        "mannschaft": side(n, "heim", "gast"),
                        "spieler": n.player,
                    }
                    for n in g.goals
                ],
            }
            for g in games
        ]
    }


@style("match_id round status competition_name goals")
def spanish_json(games):
    return {
        "torneo": {"nombre": LEAGUE},
        "partidos": [
            {
                "idPartido": g.id,
                "fecha": g.iso[:10],
                "horaInicio": g.iso[11:19],
                "numeroJornada": g.round,
                "equipoLocal": {"nombre": g.home},
                "equipoVisitante": {"nombre": g.away},
                "marcador": {"local": g.h, "visitante": g.a},
                "estado": "FINALIZADO",
                "goles": [
                    {
                        "minuto": f"{n.minute}'",
                        "jugador": n.player,
                        "equipo": side(n, "local", "visitante"),
                    }
                    for n in g.goals
                ],
            }
            for g in games
        ],
    }
