"""A small export of BG Stats with the forms that real ones have."""

import json

GAMES = [
    {"id": 1, "name": "Harbour", "highestWins": True, "noPoints": False, "cooperative": False, "bggId": 7},
    {"id": 2, "name": "Müh & Not", "highestWins": False, "noPoints": False},
    {"id": 3, "name": "@Dawn: " + "the long night of " * 5, "noPoints": True, "cooperative": True},
    {"id": 4, "name": "'=Charades", "noPoints": True},
]
PLAYERS = [
    {"id": 1, "name": "Ida"},
    {"id": 2, "name": "Jörg", "isAnonymous": False},
    {"id": 3, "name": "IDA"},
    {"id": 4, "name": "Anonymous player", "isAnonymous": True},
    {"id": 5, "name": "Never played"},
]


def play(day, game, *seats, **more):
    """A seat is a player's id, a score, whether they won, and perhaps a team."""
    scores = [dict(zip(("playerRefId", "score", "winner", "team"), seat, strict=False)) for seat in seats]
    heading = {"uuid": f"AB-{day}", "gameRefId": game, "playDate": f"2024-05-{day:02} 20:15:00", "durationMin": 30}
    return heading | {"playerScores": scores} | more


PLAYS = [
    play(1, 1, (1, "20+4-1", True), (2, "6+2+", False), (3, "-9", False), comments='Close;\r\n"very", =close'),
    play(2, 1, (1, "41.5", False), (2, "41.5", True), durationMin=None),
    play(3, 2, (1, "", False), (2, "0", True), (3, 12, False)),
    play(4, 3, (1, None, False), (2, None, False)),
    play(5, 3, (2, None, True)),
    play(14, 4, (1, None, True, "0"), (4, None, True, "0"), (2, None, False, 1), (4, None, False, 1), usesTeams=True),
    play(15, 1, (1, "1", False), (2, "33.333", False)),
]


def export(plays=PLAYS, **more):
    return json.dumps({"games": GAMES, "players": PLAYERS, "plays": plays, "tags": []} | more).encode()
