"""People who play Reflection: they turn the card, race for the numbers and choose their sides."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

from kibitz.referee.games.reflection.game import SIDE_BUTTONS
from kibitz.rules.match import Seat
from kibitz.rules.message import Json, Message, say
from kibitz.rules.reflection.card import CUT_WITHIN, Card, Side
from kibitz.simulator.players import Gesture, Plan, Players, Script
from kibitz.simulator.reflection.design import Design
from kibitz.simulator.reflection.stage import pack, stage
from kibitz.simulator.things import MIDDLE, Pose, Thing

MISJUDGING = 2.0  # points: the spread of a player's guess at an axis's score
WRONG_SIDE = 0.1  # how often a player chooses the worse side


class ReflectionPlayers(Players[Design]):
    def _sit_down(self) -> None:
        self._first_card = self.rng.randrange(10**6)
        self._round, self._pose = 0, MIDDLE  # of the card that lies there
        self._card: Card | None = None
        self._axes: dict[Seat, int] = {}
        if rounds := self.sheet["rounds"]:
            self._lay(len(rounds))
            self._axes = {turn["player"]: turn["axis"] for turn in rounds[-1]["turns"] if turn["axis"]}

    def _on_table(self) -> list[Thing]:
        tokens = {self._token(seat): axis for seat, axis in self._axes.items()}
        return [pack(self.design, self.design.card(0)), *stage(self.design, self._card, tokens, self._pose)]

    def gestures(self, seat: Seat) -> dict[str, Gesture]:
        if self._card is None or self.sheet["round"] > self._round:
            turn = Gesture(say("demo_turn_card"), partial(self._turn, seat))
            return {"turn": turn} if seat == self.sheet["turner"] else {}
        if seat not in self._axes:
            free = [axis.number for axis in self._card.axes if axis.number not in self._axes.values()]
            return {f"place-{n}": Gesture(say("demo_place", axis=n), partial(self._place, seat, n)) for n in free}
        awaited = next((turn for turn in self.sheet["open"] if turn["axis"]), None)
        if awaited is None or awaited["player"] != seat or not self._axes.keys() >= set(self.playing):
            return {}
        return {side: self._side_gesture(seat, awaited, button, side) for button, side in SIDE_BUTTONS.items()}

    def plan(self, seat: Seat, gestures: Sequence[str]) -> Plan:
        card = self._card
        if card is None or "turn" in gestures:
            return Plan("turn", 3.0 if card else 1.0)
        if seat in self._axes:
            best = card.best_side(self._axes[seat])
            other = next(side for side in gestures if side != best)
            return Plan(other if self.rng.random() < WRONG_SIDE else best, 1.3)

        def guessed_score(gesture: str) -> float:
            axis = int(gesture.removeprefix("place-"))
            return card.score(axis, card.best_side(axis)) + self.rng.gauss(0, MISJUDGING)

        return Plan(max(gestures, key=guessed_score), self.rng.uniform(1.5, 4))

    def straighten(self) -> Script:
        yield from self._reach(self.playing[0], self._pose.at)
        self._pose = self._slid(self._pose)

    def _is_true(self, question: Message) -> bool | None:
        if question.code == "reflection_is_cut" and self._card:
            return _cuts(self._card, question.values["axis"], question.values["colour"])
        seat = self._seat_asked(question)
        own_axis = None if seat is None else self._axes.get(seat)
        return {
            "reflection_is_on_number": own_axis == question.values.get("axis"),
            "reflection_token_moved": own_axis == question.values.get("new"),
            "reflection_never_placed": True,
        }.get(question.code)

    def _shows_the_card(self, proposal: Json) -> bool:
        """They count the lines, and the spheres of each colour."""
        if self._card is None or len(proposal["axes"]) != len(self._card.axes):
            return False
        proposed = Counter({colour: len(points) for colour, points in proposal["spheres"].items()})
        return proposed == Counter(sphere.colour for sphere in self._card.spheres)

    def _turn_up_another(self) -> Script:
        self._first_card += 1
        return self._turn(self.sheet["turner"])

    def _token(self, seat: Seat) -> str:
        names, own = list(dict(self.design.tokens)), self.record.setup.players[seat].token
        return own if own in names else names[self._chair(seat)]

    def _lay(self, number: int) -> None:
        dealt, faces = self._first_card + number, self.design.faces
        self._round, self._card = number, self.design.card(dealt % faces if faces else dealt)
        self._pose = Pose((self.rng.uniform(-8, 8), self.rng.uniform(-8, 8)), self.rng.uniform(-25, 25))

    def _turn(self, seat: Seat) -> Script:
        self._axes = {}
        yield from self._reach(seat, (0, 0))
        self._lay(self.sheet["round"])

    def _place(self, seat: Seat, axis: int) -> Script:
        before = self.sheet
        yield from self._reach(seat, self._pose.then(self.design.number_at(axis)).at)
        self._axes[seat] = axis
        yield from self._until_noticed(before)

    def _side_gesture(self, seat: Seat, awaited: Json, button: str, side: Side) -> Gesture:
        turns = self.sheet["rounds"][awaited["round"] - 1]["turns"]
        near = next(turn["towards"][side] for turn in turns if turn["player"] == seat)
        label = say("demo_mirror_to_edge") if near is None else say("demo_mirror_towards", axis=near)
        return Gesture(label, partial(self._choose, seat, button, side))

    def _choose(self, seat: Seat, button: str, side: Side) -> Script:
        assert self._card is not None
        before, axis = self.sheet, self._axes[seat]
        self.deeds.append({"player": seat, "axis": axis, "side": side, "score": self._card.score(axis, side)})
        yield from self._press(button)
        yield from self._until_noticed(before)


def _cuts(card: Card, number: int, colour: str) -> bool:
    """Whether the axis cuts that sphere of the colour which is the closest call."""
    axis = card.axis(number)
    offsets = [abs(axis.leftwards(one.centre)) / one.radius for one in card.spheres if one.colour == colour]
    return min(offsets, key=lambda offset: abs(offset - CUT_WITHIN), default=math.inf) <= CUT_WITHIN
