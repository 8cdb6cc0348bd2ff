"""Bunte Blätter as it is taught, and at random moments of play."""

from __future__ import annotations

import math
from itertools import product
from random import Random

import numpy as np

from kibitz.rules.leaves.pattern import SIZE, Pattern, matches
from kibitz.rules.message import Json
from kibitz.simulator.leaves.art import pattern_cell
from kibitz.simulator.leaves.design import Design, Side
from kibitz.simulator.leaves.stage import SEATS, corner, heap, layout, pattern_card, place, puzzle_card, stage
from kibitz.simulator.paint import Points, rectangle
from kibitz.simulator.rig import Rig
from kibitz.simulator.simulation import Owner, Setup, Verdict, deal
from kibitz.simulator.spread import in_view, nudged, spreads
from kibitz.simulator.things import Pose, Thing
from kibitz.vision.photo import Point

SAME_PLACE = 0.4  # of a layout's shorter side: two centres this near mean the same layout


def on_show(design: Design) -> list[Thing]:
    return [*stage(design, design.pattern(0)), puzzle_card(design, Side(0), 0, place(design, 0))]


def lessons(design: Design, owner: Owner) -> list[Json]:
    """The leaves, then the five puzzle cards from both sides."""
    rng, pattern, pose = owner.rng, design.pattern(0), Pose(turn=owner.rng.uniform(-8, 8))
    width, height = design.puzzle_size
    row = [Pose((1.3 * width * (index - 2), 1.5 * height), rng.uniform(-6, 6)) for index in range(5)]
    samples = [puzzle_card(design, Side(seat), seat, row[seat]) for seat in SEATS]
    cells = {pattern[r][c]: pose.of(pattern_cell(design, r, c)) for r, c in np.ndindex(SIZE, SIZE)}
    leaves = {
        "photo": owner.photo([pattern_card(design, pattern, pose), *samples]),
        "corners": owner.taps(pose.of(rectangle(*design.pattern_size))),
        "puzzle_corners": owner.taps(row[0].of(rectangle(width, height))),
        "leaves": {name: owner.tap(cell) for name, cell in cells.items()},
    }

    def laid_apart(back: bool) -> list[Thing]:
        moved = [at.then((rng.uniform(-3, 3), rng.uniform(-3, 3) - height), rng.uniform(-4, 4)) for at in row]
        return [puzzle_card(design, Side(index, back), 0, at) for index, at in enumerate(moved)]

    return [leaves, {"photo": owner.photo(laid_apart(False)), "backs_photo": owner.photo(laid_apart(True))}]


def deck(design: Design, owner: Owner) -> list[Json]:
    """The pattern cards, then the puzzle cards. Each photo of fronts is followed by their backs, where they lay."""
    faces, rng = design.faces or 0, owner.rng
    cards: list[Json] = []

    def take_photo(laid: list[tuple[Thing, Pattern, Pose]], size: Point) -> None:
        photo = owner.photo([thing for thing, _, _ in laid])
        for _, rows, pose in laid:
            cards.append({"photo": photo, "corners": owner.taps(pose.of(rectangle(*size))), "rows": _words(rows)})

    def pattern_at(number: int, pose: Pose) -> tuple[Thing, Pattern, Pose]:
        return pattern_card(design, design.pattern(number), pose), design.pattern(number), pose

    def puzzle_at(seat: int, side: Side, pose: Pose) -> tuple[Thing, Pattern, Pose]:
        return puzzle_card(design, side, seat, pose), design.cards[side.card][side.back], pose

    for fronts in spreads(range(0, faces, 2), design.pattern_size, owner.rig, rng):
        for back in (False, True):
            patterns = [pattern_at(front + back, nudged(at, rng)) for front, at in fronts if front + back < faces]
            take_photo(patterns, design.pattern_size)
    for spread in spreads(list(product(SEATS, range(len(design.cards)))), design.puzzle_size, owner.rig, rng):
        for back in (False, True):
            puzzles = [puzzle_at(seat, Side(index, back), nudged(at, rng)) for (seat, index), at in spread]
            take_photo(puzzles, design.puzzle_size)
    return cards


def random_setup(design: Design, rig: Rig, rng: Random, present: bool) -> Setup:
    number, shown = deal(design.faces, rng)
    pattern = design.twin(number, rng.randrange(SIZE * SIZE)) if shown == "twin" else design.pattern(number)
    pose = Pose((rng.uniform(-10, 10), rng.uniform(-8, 8)), rng.uniform(0, 360))
    watched = [pose.of(rectangle(*design.pattern_size) * 1.1)]
    things = [pattern_card(design, pattern, pose, twin_of=design.pattern(number))] if present else []
    others: list[Thing] = []
    layouts = []
    for seat in rng.sample(SEATS, rng.randint(2, 4)):
        turn = rng.uniform(0, 360) if rng.random() < 0.3 else rng.uniform(-12, 12)
        at = place(design, seat).then((rng.uniform(-6, 6), rng.uniform(-15, 15)), turn)
        outline = at.of(rectangle(*design.puzzle_size) * 2.15)
        solution = design.solution(number)
        build = rng.choice((solution, solution, design.near_miss(solution, rng), design.solution(number + 1)))
        cards = layout(design, build, seat, at, rng, slop=rng.uniform(0.2, 1))
        if rng.random() < 0.6 and in_view(outline, rig) and not _cover(cards, watched, rig):
            things += cards
            watched.append(outline)
            layouts.append(_layout_truth(design, design.rows(build), pattern, at, rig))
        else:
            others += heap(design, seat, place(design, seat), rng)
    for seat in rng.sample(SEATS, rng.randint(1, 3)):
        at = corner(design, seat).then((0, 0), rng.uniform(-30, 30))
        others.append(pattern_card(design, design.pattern(design.dealt(-1 - seat)), at, cards=rng.choice((1, 2, 12))))
    things += [thing for thing in others if not _cover([thing], watched, rig)]
    truth = {"status": "ok", "pattern": _words(pattern), "layouts": layouts} if present else {"status": "empty"}
    return Setup(things, watched, truth, shown == "own" or not present)


def _cover(things: list[Thing], areas: list[Points], rig: Rig) -> bool:
    return any(rig.hides(thing, area) for thing in things for area in areas)


def _layout_truth(design: Design, rows: Pattern, pattern: Pattern, at: Pose, rig: Rig) -> Json:
    return {
        "centre": [round(float(value)) for value in rig.optics.pixels(at.at)],
        "within": round(SAME_PLACE * 2 * min(design.puzzle_size) * rig.optics.px_per_mm),
        "rows": _words(rows),
        "matches": matches(pattern, rows),
    }


def _words(rows: Pattern) -> list[str]:
    return [" ".join(row) for row in rows]


def _alike(words: list[str], other: list[str]) -> bool:
    first, second = (tuple(tuple(row.split()) for row in rows) for rows in (words, other))
    return matches(first, second)


def judge(truth: Json, found: Json) -> Verdict:
    """To overlook or invent a layout that does not match costs a question at most, since it wins nothing."""
    if not _alike(truth["pattern"], found["pattern"]):
        return "wrong", f"pattern: {found['pattern']}, should be {truth['pattern']}"
    unclaimed, slips = list(found["layouts"]), []
    for real in truth["layouts"]:
        seen = next((one for one in unclaimed if math.dist(one["centre"], real["centre"]) < real["within"]), None)
        if seen is None:
            slips.append((real["matches"], f"no layout found at {real['centre']}"))
        elif seen["matches"] != real["matches"] or not _alike(real["rows"], seen["rows"]):
            return "wrong", f"layout at {real['centre']}: {seen['rows']}, should be {real['rows']}"
        else:
            unclaimed.remove(seen)
    slips += [(one["matches"], f"no layout lies at {one['centre']}") for one in unclaimed]
    if not slips:
        return "right", ""
    decides_a_round, why = max(slips)
    return "wrong" if decides_a_round else "asked", why
