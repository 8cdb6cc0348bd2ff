"""Follows the pattern card, and judges each claim on the table as it lay before the press."""

from __future__ import annotations

from collections import deque
from dataclasses import asdict, dataclass, field
from functools import partial

from kibitz.referee.commands import Undo
from kibitz.referee.leaves.claims import Finding, Seen, examine, moved_since
from kibitz.referee.leaves.comparison import could_be_same
from kibitz.referee.leaves.places import Build, Places, under_arm
from kibitz.referee.match import Match
from kibitz.referee.prompt import PUT_RIGHT, News, Prompt, lit, yes_or_no
from kibitz.referee.watch import PATIENCE, Watch
from kibitz.rules.leaves.match import Judge, Leaves, Overrule, Stop
from kibitz.rules.leaves.solver import Solution, solve
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, Refusal, say
from kibitz.vision.leaves import reading as vision

GATHER = 0.025  # seconds for which a verdict waits for presses of the same instant, which may arrive out of order
TOO_LATE = 2.0  # seconds after a round's end in which a press has lost the race, and is no mistake
ARM_WAIT = 8.0  # seconds for which an arm may hide a layout before the table is asked
RECENT = 3  # readings kept, since a frame taken after a press can be read before the press arrives


@dataclass(frozen=True)
class _Moment:
    seen: Seen
    pattern: Seen | None  # the last clear view of the pattern up to then


@dataclass
class _Queue:
    pressed_at: float
    moment: _Moment | None  # the last before the first press
    builds: dict[Seat, list[Build]] = field(default_factory=dict)  # what has been seen at each place since
    first_clear: dict[Seat, Seen] = field(default_factory=dict)


class LeavesWatch(Watch[Leaves, vision.LeavesReading]):
    def __init__(self, match: Match[Leaves], facts: Json) -> None:
        super().__init__(match, facts)
        self._places = Places(match.record.setup.players, facts["middle"])
        self._recent: deque[_Moment] = deque(maxlen=RECENT)
        self._pattern: Seen | None = None
        self._spent: vision.Leaves | None = None  # the last round's pattern, until it has been taken away
        self._middle_empty = False
        self._unreadable_since: float | None = None
        self._queue: _Queue | None = None
        self._round, self._round_ended = self.state.round, -TOO_LATE
        self._solution: tuple[Solution, bool] | None = None

    def accepts(self, action: Action) -> bool:
        if not isinstance(action, Stop):
            return True
        if self.now - self._round_ended < TOO_LATE and self.state.rounds:
            self.match.news.append(News(say("leaves_too_late", player=action.player)))
            return False
        if self.latest and not self._revealed() and not self.state.over:
            raise Refusal("not_revealed")
        return True

    def heard(self, action: Action) -> None:
        if isinstance(action, Stop) and len(self.state.queue) == 1:
            at = self.now - (self.match.t - action.pressed_at)
            self._queue = _Queue(at, None)
            for moment in self._recent:
                self._add_to_queue(moment)
        elif isinstance(action, Undo | Overrule):
            self._queue = None  # the table has taken over: the camera must not give the same verdict again
            self._round_ended = -TOO_LATE

    def hint(self, whole: bool) -> None:
        pattern = self._pattern.reading.pattern if self._pattern else None
        if not self.facts["puzzle"]:
            raise Refusal("leaves_cards_not_taught")
        if pattern is None or not pattern.certain or not self._revealed():
            raise Refusal("leaves_no_pattern")
        cards = [(tuple(map(tuple, front)), tuple(map(tuple, back))) for front, back in self.facts["puzzle"]]
        if (solution := solve(pattern.rows, cards, self.facts["square"])) is None:
            raise Refusal("leaves_unsolvable")
        self._solution = (solution, whole)

    def live(self) -> Json:
        pattern = self._pattern.reading.pattern if self._pattern and self._revealed() else None
        solution = None
        if self._solution:
            found, whole = self._solution
            cards = found.cards if whole else found.cards[-1:]
            solution = {"whole": whole, "quarters": found.quarters, "cards": list(map(asdict, cards))}
        return {
            "pattern": pattern.rows if pattern and pattern.certain else None,
            "places": [self._places.roughly(seat) for seat in range(self.state.seats)],
            "solution": solution,
        }

    def _note(self, sighting: Seen) -> None:
        self._follow_pattern(sighting)
        if not self.state.queue:
            self._places.follow(sighting.reading)
        self._recent.append(moment := _Moment(sighting, self._pattern))
        if self._queue and self.state.queue:
            self._add_to_queue(moment)

    def _follow_pattern(self, sighting: Seen) -> None:
        reading = sighting.reading
        (width, height), (x, y) = reading.frame_size, self.facts["middle"]
        if reading.pattern or reading.status == "empty" or under_arm((x * width, y * height), reading, 0):
            self._unreadable_since = None
        elif self._unreadable_since is None:
            self._unreadable_since = sighting.at
        if reading.status == "empty":
            self._pattern, self._spent, self._middle_empty, self._solution = None, None, True, None
        elif reading.pattern:
            known = self._pattern.reading.pattern if self._pattern else None
            if known is None or not could_be_same(known, reading.pattern):
                self._pattern, self._solution = sighting, None
            elif reading.pattern.certain:
                self._pattern = sighting
            if self._spent and not could_be_same(self._spent, reading.pattern):
                self._spent = None
            self._middle_empty = False

    def _add_to_queue(self, moment: _Moment) -> None:
        queue = self._queue
        assert queue is not None
        if moment.seen.at <= queue.pressed_at:
            queue.moment, queue.builds, queue.first_clear = moment, {}, {}
        for seat in self.state.playing:
            if seat not in queue.first_clear:
                build = self._places.build(seat, moment.seen.reading)
                queue.builds.setdefault(seat, []).append(build)
                if not build.covered:
                    queue.first_clear[seat] = moment.seen

    def _revealed(self) -> bool:
        return not self._middle_empty and self._spent is None

    def _look(self, sighting: Seen) -> Prompt | None:
        if self._unreadable_since is not None and self._lasted(self._unreadable_since, PATIENCE):
            # Something lies there that cannot be read, so the pattern remembered may no longer be the one in play.
            self._pattern, self._spent, self._middle_empty = None, None, False
            self._recent[-1] = _Moment(sighting, None)
        self._follow_round()
        self.urgent = None
        while self._queue and self.state.queue:
            queue, player = self._queue, self.state.queue[0]
            if not self._lasted(queue.pressed_at, GATHER, self.now) or self.seen_until < queue.pressed_at:
                self.urgent = queue.pressed_at
                return Prompt(say("leaves_checking", player=player), lit([player], "fast"))
            if queue.moment is None:
                return None
            finding = self._examine(player, queue, queue.moment)
            if finding.correct is None:
                return self._ask(player, queue, finding)
            self.match.do(Judge(finding.correct), "camera", finding.picture, News(finding.message))
            self._follow_round()
        return None if self.state.queue or self.state.over else self._waiting(sighting)

    def _follow_round(self) -> None:
        if self.state.round > self._round:
            played = self._queue.moment.pattern if self._queue and self._queue.moment else self._pattern
            known = self._pattern.reading.pattern if self._pattern else None
            still_there = played and played.reading.pattern and known and could_be_same(played.reading.pattern, known)
            self._spent, self._solution = known if still_there else None, None
            self._round_ended = self.now
        elif self.state.round < self._round:
            self._spent = None
        self._round = self.state.round
        if not self.state.queue:
            self._queue = None

    def _examine(self, player: Seat, queue: _Queue, moment: _Moment) -> Finding:
        builds = queue.builds[player]
        finding = examine(player, moment.pattern, moment.seen, builds[0])
        if not finding.hidden or (clear := queue.first_clear.get(player)) is None:
            return finding
        later = examine(player, moment.pattern, clear, builds[-1])
        if moved_since(builds[:-1], builds[-1], clear.reading.layout_px):
            return Finding(None, say("leaves_cards_moved", player=player), later.picture)
        return later

    def _ask(self, player: Seat, queue: _Queue, finding: Finding) -> Prompt:
        if finding.hidden and not self._lasted(queue.pressed_at, ARM_WAIT, self.now):
            return Prompt(say("leaves_arm", player=player), lit([player], "fast"), PUT_RIGHT)
        right, wrong = (partial(self.match.do, Judge(correct), picture=finding.picture) for correct in (True, False))
        return yes_or_no(finding.message, player, right, wrong, finding.picture)

    def _waiting(self, sighting: Seen) -> Prompt:
        state = self.state
        outside = [seat for seat in state.playing if self._places.build(seat, sighting.reading).outside]
        if not self._revealed():
            message = say("leaves_turn", player=state.turner)
            prompt = Prompt(message, lit([state.turner], "slow"))
        else:
            building = [seat for seat in state.playing if seat not in state.current.out]
            prompt = (self._doubt(sighting) if self._pattern is None else None) or Prompt(
                say("leaves_build", players=building), lit(building)
            )
        if outside and not state.rounds:
            message = say("leaves_place_outside", players=outside, then=prompt.message.as_json())
            return Prompt(message, lit(outside, "fast"), PUT_RIGHT)
        return prompt
