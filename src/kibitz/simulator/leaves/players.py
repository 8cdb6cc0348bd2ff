"""People who play Bunte Blätter: they build the pattern, now and then with a slip, and hit their buttons."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from kibitz.rules.leaves.pattern import matches
from kibitz.rules.match import Seat
from kibitz.rules.message import Json, Message, say
from kibitz.simulator.leaves.design import Build, Design
from kibitz.simulator.leaves.stage import corner, pattern_card, place, stage
from kibitz.simulator.players import Gesture, Plan, Players, Script
from kibitz.simulator.things import MIDDLE, Pose, Thing

SLIPS = 0.35  # of the layouts that simulated players build
LOOKING_IT_OVER_S = 0.6  # a finished layout lies in view so long before anything else happens


class LeavesPlayers(Players[Design]):
    def _sit_down(self) -> None:
        self._number = self.design.dealt(self.rng.randrange(10**6))  # of the pattern card
        self._round, self._pose = 0, MIDDLE  # the round that it was turned up for
        self._builds: dict[Seat, Build] = {}
        self._won: dict[Seat, int] = {}  # the topmost card that each player has taken

    def _on_table(self) -> list[Thing]:
        design = self.design
        pattern = design.pattern(self._number) if self._round else None
        builds = {self._chair(seat): self._builds.get(seat) for seat in self.playing}
        won = [pattern_card(design, design.pattern(n), corner(design, self._chair(s))) for s, n in self._won.items()]
        return won + stage(design, pattern, builds, self._pose)

    def gestures(self, seat: Seat) -> dict[str, Gesture]:
        if self.sheet["queue"]:
            return {}
        if self.sheet["round"] != self._round:
            turn = Gesture(say("demo_turn_card"), partial(self._turn, seat))
            return {"turn": turn} if seat == self.sheet["turner"] else {}
        if seat in self.sheet["out"]:
            return {}
        stop = {"stop": Gesture(say("demo_stop"), partial(self._stop, seat))} if seat in self._builds else {}
        return stop | {
            "build": Gesture(say("demo_build"), partial(self._build, seat, slip=False)),
            "slip": Gesture(say("demo_build_with_slip"), partial(self._build, seat, slip=True)),
        }

    def plan(self, seat: Seat, gestures: Sequence[str]) -> Plan:
        if "turn" in gestures:
            return Plan("turn", 4.0 if self._round else 1.0)
        if "stop" in gestures:
            return Plan("stop", 0.5)
        return Plan("slip" if self.rng.random() < SLIPS else "build", self.rng.uniform(4, 12))

    def straighten(self) -> Script:
        yield from self._reach(self.playing[0], self._pose.at)
        self._pose = self._slid(self._pose)

    def _is_true(self, question: Message) -> bool | None:
        claimant = self._seat_asked(question)
        return self._is_right(claimant) if claimant is not None and claimant in self.sheet["queue"] else None

    def _is_right(self, seat: Seat) -> bool:
        build = self._builds.get(seat)
        return build is not None and matches(self.design.pattern(self._number), self.design.rows(build))

    def _shows_the_card(self, proposal: Json) -> bool:
        return matches(self.design.pattern(self._number), tuple(tuple(row.split()) for row in proposal["rows"]))

    def _turn_up_another(self) -> Script:
        self._round = 0  # so that nobody takes the card as won
        return self._turn(self.sheet["turner"])

    def _turn(self, seat: Seat) -> Script:
        if self._round and self.sheet["rounds"] and self.sheet["rounds"][-1]["taker"] == seat:
            self._won[seat] = self._number
        self._builds = {}
        yield from self._reach(seat, (0, -20))
        self._round, self._number = self.sheet["round"], self.design.dealt(self._number + 1)
        self._pose = Pose((self.rng.uniform(-5, 5), self.rng.uniform(-5, 5)), self.rng.uniform(-30, 30))

    def _build(self, seat: Seat, slip: bool) -> Script:
        yield from self._reach(seat, place(self.design, self._chair(seat)).at)
        solution = self.design.solution(self._number)
        self._builds[seat] = self.design.near_miss(solution, self.rng) if slip else solution
        yield LOOKING_IT_OVER_S

    def _stop(self, seat: Seat) -> Script:
        before = self.sheet
        self.deeds.append({"player": seat, "correct": self._is_right(seat)})
        yield from self._press_own(seat)
        yield from self._reach(seat, self._pose.at, bearing=90 * self._chair(seat) + 50)
        yield from self._until_noticed(before)
