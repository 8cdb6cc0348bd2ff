"""Bunte Blätter from one photo of the pattern card and a layout."""

from __future__ import annotations

import math
from functools import partial

from kibitz.referee.effects import Effects, News, Proposal, proposing
from kibitz.referee.games.leaves.claims import proves
from kibitz.referee.games.leaves.comparison import compare
from kibitz.referee.games.leaves.places import FINGERS_REACH, REACH, under_arm
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.photos.judge import Check, PhotoJudge, Ruling, Subject, Verdict, unclear
from kibitz.referee.texts.prompt import Prompt, yes_or_no
from kibitz.rules.leaves.match import Judge
from kibitz.rules.leaves.match import Leaves as LeavesMatch
from kibitz.rules.message import Refusal, say
from kibitz.vision.leaves.pictures import side_by_side
from kibitz.vision.leaves.reading import Leaves, LeavesReading
from kibitz.vision.photo import Image


class LeavesPhotos(PhotoJudge[LeavesMatch, LeavesReading]):
    def check(self, photo: Image, reading: LeavesReading) -> Check:
        return Check(_verdicts(photo, reading))

    def subject(self, state: LeavesMatch) -> Subject | None:
        return Subject(round=state.round, player=state.queue[0]) if state.queue else None

    def ruling(self, match: MatchSoFar[LeavesMatch], photo: Image, reading: LeavesReading) -> Ruling:
        player, (verdict, *others) = match.state.queue[0], _verdicts(photo, reading)
        if others:
            raise Refusal("leaves_several_layouts", player=player)

        def look() -> Effects[Prompt | None]:
            if verdict.correct is None:
                question = say("leaves_doubt_in_photo", doubt=verdict.message.as_json(), player=player)
                yes, no = (proposing(Judge(correct), verdict.picture) for correct in (True, False))
                return yes_or_no(question, player, yes, no, verdict.picture)
            yield Proposal(Judge(verdict.correct), "camera", verdict.picture, News(verdict.message))
            return None

        return look


def _verdicts(photo: Image, reading: LeavesReading) -> list[Verdict]:
    """One for each layout, from the photo's middle outwards. One that the edge cuts off is another player's."""
    if reading.pattern is None:
        raise unclear(reading, say("leaves_no_pattern_in_photo"))
    height, width = photo.shape[:2]
    layouts = sorted(reading.layouts, key=lambda one: math.dist(one.centre, (width / 2, height / 2)))
    inside = [one for one in layouts if all(0 <= x < width and 0 <= y < height for x, y in one.corners)]
    aimed_at_is_whole = bool(inside) and inside[0] is layouts[0]
    if not aimed_at_is_whole or not all(layout.anchored for layout in inside):
        raise unclear(reading, say("leaves_no_layout_in_photo"))
    return [_verdict(photo, reading, reading.pattern, layout) for layout in inside]


def _verdict(photo: Image, reading: LeavesReading, pattern: Leaves, layout: Leaves) -> Verdict:
    comparison = compare(pattern, layout)
    ringed = comparison.differing or comparison.doubtful
    picture = partial(side_by_side, photo, pattern, photo, layout, comparison.quarters, ringed)
    size = max(math.dist(layout.corners[0], corner) for corner in layout.corners[1::2])
    covered = under_arm(layout.centre, reading, FINGERS_REACH * size)
    if comparison.correct is None or (comparison.differing and not proves(comparison, layout, covered)):
        return Verdict(say("leaves_ringed_unclear"), picture)
    if comparison.differing:
        return Verdict(say("leaves_differing", count=len(ringed)), picture, correct=False)
    if not layout.fifth_card and any(math.dist(card, layout.centre) < REACH * size for card in reading.loose):
        return Verdict(say("leaves_loose_card"), picture)
    return Verdict(say("leaves_all_agree"), picture, correct=True)
