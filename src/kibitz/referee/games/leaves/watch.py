"""Follows the pattern card, and judges each claim on the table as it lay before the press."""

from __future__ import annotations

from collections import deque
from dataclasses import asdict, dataclass, field
from functools import partial

from kibitz.referee.camera.sighting import Sighting
from kibitz.referee.camera.watch import CardInPlay, Watch
from kibitz.referee.effects import Effects, News, Proposal, proposing
from kibitz.referee.games.leaves.appearance import Appearance
from kibitz.referee.games.leaves.claims import Evidence, Finding
from kibitz.referee.games.leaves.comparison import could_be_same
from kibitz.referee.games.leaves.facts import LeavesFacts
from kibitz.referee.games.leaves.middle import Middle, Shown
from kibitz.referee.games.leaves.places import Places
from kibitz.referee.matches.actions import Undo
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.texts.prompt import PUT_RIGHT, Prompt, lit, yes_or_no
from kibitz.rules.leaves.match import Judge, Leaves, Overrule, Stop
from kibitz.rules.leaves.pattern import SIZE
from kibitz.rules.leaves.solver import Solution, solve
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, Refusal, say
from kibitz.vision.leaves import reading as vision
from kibitz.vision.leaves.card import LeavesCard
from kibitz.vision.taught_card import TaughtCard

GATHER = 0.025  # seconds for which a verdict waits for presses of the same instant, which may arrive out of order
TOO_LATE = 2.0  # seconds after a round's end in which a press has lost the race, and is no mistake
ARM_WAIT = 8.0  # seconds for which an arm may hide a layout before the table is asked
WITNESS_FOR = 30.0  # seconds after a press; what is seen later says nothing of how the cards lay
STAMP = 1e-4  # seconds to which a press's time is rounded
RECENT = 3  # readings kept, since a frame taken after a press can be read before the press arrives

Seen = Sighting[vision.LeavesReading]


@dataclass
class _Queue:
    pressed_at: float  # the first press
    pattern: Shown | None = None  # as it was known then
    evidence: dict[Seat, Evidence] = field(default_factory=dict)  # empty if no frame from before then is left


@dataclass(frozen=True)
class _Verdict:
    """One of the camera's, kept in case the table says that the pattern was misread."""

    claim: int  # of the match, from 1
    evidence: Evidence


@dataclass(frozen=True)
class _Hint:
    pattern: vision.Leaves
    solution: Solution
    whole: bool


class LeavesWatch(Watch[Leaves, vision.LeavesReading, LeavesFacts]):
    def __init__(self, match: MatchSoFar[Leaves], facts: LeavesFacts) -> None:
        super().__init__(match, facts)
        self._places = Places(match.record.setup.players, facts.middle)
        self._middle = Middle(facts.middle)
        self._recent: deque[tuple[Seen, Shown | None]] = deque(maxlen=RECENT)  # each with the pattern up to then
        self._queue: _Queue | None = None
        self._round, self._round_ended = self.state.round, -TOO_LATE
        self._hint: _Hint | None = None
        self._verdicts: list[_Verdict] = []  # on the card at the middle
        self._played: Appearance | None = None  # the card of the last round

    def accepts(self, action: Action) -> Effects[bool]:
        if not isinstance(action, Stop):
            return True
        if self.now - self._round_ended < TOO_LATE and self.state.rounds:
            yield News(say("leaves_too_late", player=action.player))
            return False
        if not (self._middle.revealed or self.state.queue or self.state.over):
            raise Refusal("not_revealed")
        return True

    def heard(self, action: Action) -> None:
        if isinstance(action, Stop):
            at = self.now - (self.match.t - action.pressed_at) + STAMP
            if len(self.state.queue) == 1 or (self._queue and at < self._queue.pressed_at):
                self._queue = _Queue(at)
                for seen, pattern in self._recent:
                    self._witness(self._queue, seen, pattern)
        elif isinstance(action, Undo | Overrule):
            self._queue = None  # the table has taken over: the camera must not give the same verdict again
            self._round_ended, self._verdicts = -TOO_LATE, []

    def card_in_play(self) -> CardInPlay | None:
        return self._middle.in_play()

    def card_confirmed(self, card: TaughtCard) -> Effects[None]:
        kinds, appearance = list(self.facts.kinds), self._middle.appearance
        rows = card.grid(kinds) if isinstance(card, LeavesCard) and len(card.rows) == SIZE else None
        if rows is None:
            raise Refusal("leaves_rows_misnamed", count=SIZE, kinds=kinds)
        if appearance is None:
            raise Refusal("leaves_no_pattern")
        pattern = self._middle.confirm(rows, card.corners, played=appearance is self._played)
        self._recent = deque(
            ((seen, pattern if seen.at >= appearance.since else was) for seen, was in self._recent), RECENT
        )
        if self._queue and self._queue.pressed_at >= appearance.since:
            self._queue.pattern = pattern
        yield from self._judge_again(pattern)

    def _judge_again(self, pattern: Shown) -> Effects[None]:
        """Turning one verdict round ends or reopens the round, so those after it no longer stand."""
        for verdict in self._verdicts:
            claim = self.state.claims[verdict.claim - 1]
            finding = verdict.evidence.finding(claim.player, pattern)
            if finding.correct is None:
                yield News(say("leaves_verdict_open", player=claim.player))
            elif finding.correct != claim.correct:
                yield Proposal(Overrule(verdict.claim), "camera", finding.picture, News(finding.message))
                self._queue, self._round_ended = None, -TOO_LATE
                self._verdicts = [one for one in self._verdicts if one.claim <= verdict.claim]
                self._follow_round()
                return

    def hint(self, whole: bool) -> None:
        if not self.facts.puzzle:
            raise Refusal("leaves_cards_not_taught")
        if (pattern := self._in_play()) is None:
            raise Refusal("leaves_no_pattern")
        if (solution := solve(pattern.rows, self.facts.puzzle, self.facts.square)) is None:
            raise Refusal("leaves_unsolvable")
        self._hint = _Hint(pattern, solution, whole)

    def live(self) -> Json:
        pattern, solution = self._in_play(), None
        if pattern and (hint := self._hint) and could_be_same(hint.pattern, pattern):
            # The card may be read another way round from frame to frame, and the solution goes by this one.
            pattern, cards = hint.pattern, hint.solution.cards if hint.whole else hint.solution.cards[-1:]
            solution = {"whole": hint.whole, "quarters": hint.solution.quarters, "cards": list(map(asdict, cards))}
        return {
            "pattern": pattern.rows if pattern else None,
            "places": [self._places.roughly(seat) for seat in range(self.state.seats)],
            "solution": solution,
        }

    def _in_play(self) -> vision.Leaves | None:
        shown = self._middle.pattern
        return shown.leaves if shown and shown.leaves.certain and self._middle.revealed else None

    def _note(self, sighting: Seen) -> None:
        card = self._middle.appearance
        self._middle.see(sighting)
        if self._middle.appearance is not card:
            self._verdicts, self._played = [], None  # only the latest card can be put right, and these hold frames
        self._recent.append((sighting, self._middle.pattern))
        if not self.state.queue:
            self._places.follow(sighting.reading)
        elif self._queue:
            self._witness(self._queue, sighting, self._middle.pattern)

    def _witness(self, queue: _Queue, seen: Seen, pattern: Shown | None) -> None:
        build = partial(self._places.build, reading=seen.reading)
        if seen.at <= queue.pressed_at:
            queue.pattern = pattern
            queue.evidence = {seat: Evidence(build(seat), seen.frame) for seat in self.state.playing}
        elif seen.at < queue.pressed_at + WITNESS_FOR:
            for seat, evidence in queue.evidence.items():
                evidence.add(build(seat), seen.frame)

    def _look(self, sighting: Seen) -> Effects[Prompt | None]:
        self._middle.settle(self._lasted)
        self._recent[-1] = (sighting, self._middle.pattern)
        self._follow_round()
        self.urgent = None
        while queue := self._queue:
            player = self.state.queue[0]
            if not self._lasted(queue.pressed_at, GATHER, self.now) or self.seen_until < queue.pressed_at:
                self.urgent = queue.pressed_at
                return Prompt(say("leaves_checking", player=player), lit([player], "fast"))
            if not queue.evidence:
                return None
            finding = queue.evidence[player].finding(player, self._middle.best_view(queue.pattern))
            if finding.correct is None:
                return self._ask(player, queue, finding)
            yield Proposal(Judge(finding.correct), "camera", finding.picture, News(finding.message))
            self._keep_verdict(queue, player)
            self._follow_round()
        return None if self.state.queue or self.state.over else self._ask_about_card() or self._waiting(sighting)

    def _keep_verdict(self, queue: _Queue, player: Seat) -> None:
        card = self._middle.appearance
        if card and card.since <= queue.pressed_at:
            self._verdicts.append(_Verdict(len(self.state.claims), queue.evidence[player]))

    def _follow_round(self) -> None:
        if self.state.round > self._round:
            self._middle.spend((self._queue and self._queue.pattern) or self._middle.pattern)
            self._round_ended, self._hint, self._played = self.now, None, self._middle.appearance
        elif self.state.round < self._round:
            self._middle.play_again()
            self._played = None
        self._round = self.state.round
        if not self.state.queue:
            self._queue = None

    def _ask(self, player: Seat, queue: _Queue, finding: Finding) -> Prompt:
        if finding.hidden and not self._lasted(queue.pressed_at, ARM_WAIT, self.now):
            return Prompt(say("leaves_arm", player=player), lit([player], "fast"), PUT_RIGHT)
        right, wrong = (proposing(Judge(correct), finding.picture) for correct in (True, False))
        return yes_or_no(finding.message, player, right, wrong, finding.picture)

    def _waiting(self, sighting: Seen) -> Prompt:
        state = self.state
        if self._middle.revealed:
            building = [seat for seat in state.playing if seat not in state.current.out]
            prompt = Prompt(say("leaves_build", players=building), lit(building))
            if self._in_play() is None and (doubt := self._doubt(sighting)):
                prompt = Prompt(doubt.message, prompt.seats, doubt.answers)
        else:
            prompt = Prompt(say("leaves_turn", player=state.turner), lit([state.turner], "slow"))
        unseen = () if state.rounds else state.playing
        if outside := [seat for seat in unseen if self._places.build(seat, sighting.reading).outside]:
            message = say("leaves_place_outside", players=outside, then=prompt.message.as_json())
            return Prompt(message, lit(outside, "fast"), PUT_RIGHT)
        return prompt
