"""SIGKILL at random moments: while starting, recovering, committing and answering."""

import itertools
import signal
import threading
from collections import Counter
from http.client import HTTPException
from json import JSONDecodeError
from random import Random

from kibitz.scorebook.store import Store
from tests.faults.served import Served
from tests.station import OPTIONS, SCRIPTS

KILLS = 200


def evening():
    """Match after match. Each command comes with the game and the number of entries that there are after it."""
    numbers = itertools.count()
    for game in itertools.cycle(SCRIPTS):
        start = {"do": "start", "game": game, "players": [{"name": "Ann"}, {"name": "Bo"}], "options": OPTIONS[game]}
        for entries, command in enumerate([start, *SCRIPTS[game]]):
            yield command | {"id": str(next(numbers))}, (game, entries)


def position(view):
    return view["match"] and (view["match"]["game"], len(view["match"]["log"]))


def test_no_acknowledged_action_is_lost_and_the_match_resumes(tmp_path):
    data, rng, commands = tmp_path / "data", Random(1), evening()
    served = Served(data).ready()
    served.ask("/admission", {"invite": served.invite})
    served.end()
    acknowledged, (command, expected), matches, found = None, next(commands), [], Counter()

    for _ in range(KILLS):
        served, early = Served(data), rng.random() < 0.15
        killer = threading.Timer(rng.uniform(0, 0.08), served.process.kill)
        try:
            if early:
                killer.start()
            view = served.ready().ask("/view")
            assert position(view) in (acknowledged, expected) and view["faults"] == []
            found["committed, not answered" if position(view) == expected else "as answered"] += 1
            if not early:
                killer.start()
            while True:
                if command["do"] != "start" or position(view) != expected:
                    view = served.ask("/commands", command)  # at first a repeat, which must not act twice
                assert "error" not in view and position(view) == expected
                matches += [view["match"]["id"]] * (command["do"] == "start")
                acknowledged, (command, expected) = expected, next(commands)
        except (OSError, HTTPException, JSONDecodeError):
            killer.join()
        finally:
            served.end()
        assert served.process.exitcode == -signal.SIGKILL

    store = Store(data)
    kept = [store.book.match(heading.id) for heading in store.book.headings()][::-1]
    store.close()
    assert [record.id for record in kept[: len(matches)]] == matches
    for record in kept[: len(matches) - 1]:
        assert (len(record.entries), record.standing.winners) == (len(SCRIPTS[record.setup.game]), (1,))
    assert len(matches) > len(SCRIPTS) and len(found) == 2, "the kills should fall on both sides of a commit"
