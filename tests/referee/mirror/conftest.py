import numpy as np
import pytest

from kibitz.referee.panel.gestures import HOLD
from kibitz.referee.ports import Edge
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import say
from kibitz.rules.mirror.board import Board
from kibitz.vision.mirror.reading import MirrorReading

# Gold's master on c4 and knight on b3 can both attack c5; gold's lady on a1 can jump to c1, and on to e1.
START = ("m..n.m", "l.....", "......", "..m.m.", "..M...", ".N....", ".....M", "LM.M..")
FRAME = np.zeros((8, 8, 3), np.uint8)


class Play:
    """Two people at a table whose camera makes no mistakes but those that a test asks for."""

    def __init__(self, edition, rows):
        self.table = VirtualTable(edition)
        players = [{"name": "Gold", "button": 1}, {"name": "Blue", "button": 2}]
        start = {"game": "mirror", "players": players, "options": {"start": rows}, "edition": "0" * 16}
        assert self.do("start", **start) is None
        board = Board.from_rows(rows)
        self.names = board.squares
        self.standing = {square: "gb"[piece.side] for square, piece in board.pieces.items()}
        self.see()

    def do(self, do, /, **fields):
        refusal = self.table.command({"do": do, **fields})
        return refusal and refusal.code

    def see(self, changes="", seconds=3, *, doubt=None, seal=None, covered=False, turned=False):
        """`a1-c1` moves a piece, `-a1` lifts one, and `ga1` or `ba1` puts one down."""
        for change in changes.split():
            if change[0] == "-":
                del self.standing[change[1:]]
            elif "-" in change:
                self.standing[change[3:]] = self.standing.pop(change[:2])
            else:
                self.standing[change[1:]] = change[0]
        seen, way = self.standing | (doubt or {}), -1 if turned else 1
        squares = tuple(tuple(seen.get(square, ".") for square in row[::way]) for row in self.names[::way])
        why = say("mirror_squares_unclear", squares=list(doubt or ())) if doubt or covered else None
        status = "unsure" if why else "ok"
        reading = MirrorReading(
            status=status, doubt=why, squares=squares, covered=covered, seal=seal, spot_clear=not seal
        )
        self.sight(reading, seconds)

    def sight(self, reading, seconds):
        self.table.sight(FRAME, reading)
        self.table.advance(self.table.now + seconds)

    def press(self, button, seconds=0.1):
        for down, wait in ((True, seconds), (False, 1)):
            self.table.step(Edge(button, down, self.table.now))
            self.table.advance(self.table.now + wait)

    def hold(self, button):
        self.press(button, HOLD + 0.1)

    def register(self, red="a8", c5="yellow"):
        seals = dict.fromkeys(("a8", "d8", "f8"), "blue") | {"a7": "yellow", "e5": "yellow", "c5": c5, red: "red"}
        assert self.do("seals", player="Blue", seals=seals) is None

    @property
    def moves(self):
        """An attack is marked x where the defender left, and ? where the attacker did."""
        marks = {None: "-", True: "x", False: "?"}
        return " ".join(m["from"] + marks[m.get("captured")] + m["to"] for m in self.table.result()["moves"])

    @property
    def fouls(self):
        return self.table.result()["illegal_positions"]

    @property
    def waiting(self):
        return self.table.snapshot.waiting.code

    @property
    def news(self):
        return [one.message.code for one in self.table.snapshot.news]


@pytest.fixture
def sit_down(practice_edition):
    return lambda rows=START: Play(practice_edition("mirror"), rows)


@pytest.fixture
def play(sit_down):
    return sit_down()
