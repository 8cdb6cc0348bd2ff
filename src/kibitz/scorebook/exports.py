"""Sheets for other programs. These take the public view of a match, so they cannot give a secret away."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import cast
from urllib.parse import quote

from kibitz.rules.match import Points
from kibitz.rules.message import Json
from kibitz.rules.pad import exact_sum
from kibitz.scorebook.plays import sides_of
from kibitz.scorebook.records import stands_for_any_game

BG_STATS = "https://app.bgstatsapp.com/createPlay.html?data="
DATE = "%Y-%m-%d %H:%M:%S"
SETTINGS = ("highest_wins", "no_points", "cooperative", "skip_blank", "target", "rounds")
COLUMNS = (
    *("match", "date", "game", "status", "player", "round", "points", "total", "rank", "winner"),
    *("seat", "team", "resigned", "row"),
    *SETTINGS,
    *("seconds", "note"),
)
FORMULA = re.compile(r"'*[=+\-@]")  # with any apostrophes, so that `from_cell` can tell ours from the text's own


def csv_lines(matches: Iterable[Json]) -> Iterator[str]:
    """A row for each player and round. The BOM makes Excel read it as UTF-8."""
    yield "\ufeff" + _line(COLUMNS)
    for match in matches:
        yield "".join(_line([cells.get(column) for column in COLUMNS]) for cells in _rows(match))


def from_cell(cell: str) -> str:
    """The text that was written into it."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def guest_name(seat: int) -> str:
    return f"Player {seat + 1}"


def _rows(match: Json) -> Iterator[Json]:
    options = match["options"] if stands_for_any_game(match["options"]) else {}
    of_the_match = {
        "match": match["id"],
        "date": datetime.fromtimestamp(match["played_at"]).strftime(DATE),
        "game": match["title"],
        "status": "abandoned" if match["abandoned"] else "finished" if match["over"] else "unfinished",
        "highest_wins": match["highest_wins"],
        "no_points": match["totals"] is None,
        "cooperative": options.get("cooperative", False),
        "skip_blank": options.get("skip_blank", False),
        "target": options.get("target"),
        "rounds": options.get("rounds"),
        "seconds": round(match["duration"]),
    }
    row_names, once = dict(enumerate(options.get("rows") or (), 1)), {"note": match["note"]}
    for seat, rank in enumerate(_ranks(match)):
        of_the_seat = {
            "player": _name(match, seat),
            "total": _total(match, seat),
            "rank": rank,
            "winner": seat in match["winners"],
            "seat": seat + 1,
            "team": options["teams"][seat] if options.get("teams") else None,
            "resigned": seat in match["resigned"],
        }
        rounds = [
            {"round": number, "points": points[seat], "row": row_names.get(number)}
            for number, points in enumerate(match["points"], 1)
        ]
        for of_the_round in rounds or [{}]:
            yield of_the_match | of_the_seat | of_the_round | once
            once = {}


def bg_stats_link(match: Json) -> str:
    game = f"{match['game']}:{match['title'].casefold()}" if stands_for_any_game(match["options"]) else match["game"]
    play = {
        "sourceName": "kibitz",
        "sourcePlayId": match["id"],
        "playDate": f"{datetime.fromtimestamp(match['played_at'] + match['duration'], UTC):{DATE}}",  # of its end
        "location": "",
        "board": "",
        "comments": match["note"],
        "durationMin": round(match["duration"] / 60),
        "game": {
            "name": match["title"],
            "sourceGameId": game,
            "bggId": 0,
            "highestWins": match["highest_wins"],
            "noPoints": match["totals"] is None,
        },
        "players": [
            {
                "name": _name(match, seat),
                "sourcePlayerId": match["players"][seat]["person"] or f"{match['id']}-{seat}",
                "startPlayer": seat == 0,
                "winner": seat in match["winners"],
                "rank": rank,
                **({} if _is_blank(match, seat) else {"score": _total(match, seat) or 0}),
                "role": "",
            }
            for seat, rank in enumerate(_ranks(match))
        ],
    }
    return BG_STATS + quote(json.dumps(play, ensure_ascii=False, separators=(",", ":")), safe="")


def _is_blank(match: Json, seat: int) -> bool:
    """Without any score, on a pad where that does not stand for 0."""
    return bool(match["options"].get("skip_blank")) and all(points[seat] is None for points in match["points"])


def _total(match: Json, seat: int) -> Points | None:
    return None if _is_blank(match, seat) or match["totals"] is None else cast(Points, match["totals"][seat])


def _ranks(match: Json) -> list[int]:
    """Team-mates share their team's rank, and the next team is second however many they are."""
    sides = sides_of(match["options"], len(match["players"]))
    scores: dict[int, list[Points]] = {side: [] for side in sides}
    for seat, side in enumerate(sides):
        if (total := _total(match, seat)) is not None:
            scores[side].append(total)
    sign = 1 if match["highest_wins"] else -1
    merits = [
        (seat in match["winners"], seat not in match["resigned"], bool(scores[side]), sign * exact_sum(scores[side]))
        for seat, side in enumerate(sides)
    ]
    return [1 + len({side for side, other in zip(sides, merits, strict=True) if other > merit}) for merit in merits]


def _name(match: Json, seat: int) -> str:
    return str(match["players"][seat]["name"] or guest_name(seat))


def _cell(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _line(values: Sequence[object]) -> str:
    # Text is quoted, so that a spreadsheet which splits on semicolons cannot cut a formula out of a name.
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, values))
    return line.getvalue()
