from dataclasses import replace

import numpy as np
import pytest

from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Refusal
from kibitz.simulator.paint import rgb
from kibitz.simulator.reflection.setups import truth
from kibitz.simulator.reflection.stage import stage
from kibitz.simulator.surfaces import Surface
from kibitz.simulator.things import Pose
from kibitz.vision.edition import teach
from kibitz.vision.reflection.proposal import propose


def first_axis(lesson, **changes):
    return {"axes": [lesson["axes"][0] | changes, *lesson["axes"][1:]]}


def between(one, other):
    return np.mean([one, other], axis=0).tolist()


SLIPS = {
    "corners_crossed": lambda x: {"corners": [x["corners"][n] for n in (0, 2, 1, 3)]},
    "corners_anticlockwise": lambda x: {"corners": x["corners"][::-1]},
    "reflection_card_misshapen": lambda x: {"corners": [[100, 100], [900, 100], [900, 300], [100, 300]]},
    "reflection_first_lesson": lambda x: {"tokens": {}},
    "reflection_tap_off_card": lambda x: first_axis(x, to=[5, 5]),
    "reflection_same_disc": lambda x: first_axis(x, **{"from": x["axes"][1]["from"]}),
    "reflection_no_disc_at_tap": lambda x: first_axis(x, **{"from": between(*(a["from"] for a in x["axes"][:2]))}),
    "reflection_no_line_at_tap": lambda x: first_axis(x, to=x["axes"][1]["from"]),
    "reflection_no_sphere_at_tap": lambda x: {
        "spheres": x["spheres"] | {"red": between(*(axis["from"] for axis in x["axes"][:2]))}
    },
    "reflection_no_token_at_tap": lambda x: {"tokens": x["tokens"] | {"green": [200, 200]}},
    "reflection_colours_alike": lambda x: {"spheres": x["spheres"] | {"red": x["spheres"]["blue"]}},
    "bad_value": lambda x: first_axis(x, number=2),
}


@pytest.mark.parametrize("code", SLIPS)
def test_a_slip_is_refused_with_advice(lesson, code):
    with pytest.raises(Refusal, match=code):
        teach(lesson | SLIPS[code](lesson))


def test_two_tokens_of_one_colour_are_refused(variant):
    [lesson] = variant(tokens=(("orange", rgb("ee7d22")), ("amber", rgb("f08426")))).lessons()
    with pytest.raises(Refusal, match="reflection_colours_alike"):
        teach(lesson)


def test_a_card_too_small_to_read_is_refused(kit):
    [lesson] = replace(kit, rig=replace(kit.rig, optics=replace(kit.rig.optics, size=(480, 360), span=400))).lessons()
    with pytest.raises(Refusal, match="reflection_card_too_small"):
        teach(lesson)


def test_pawns_are_learnt_on_a_checked_cloth(variant):
    table = variant(token_shape="pawn")
    table = replace(table, rig=replace(table.rig, surface=Surface("checks", rgb("b8353a"), turn=3, seed=0)))
    reading = teach(table.lessons()[0]).reader.read(
        table.rig.frame(stage(table.design, table.design.card(1), {"purple": 3}))
    )
    assert (reading.status, reading.tokens) == ("ok", {"purple": 3})


def test_the_facts_name_the_tokens_and_the_numbers(reader):
    facts = reader.facts()
    assert (list(facts["tokens"]), facts["axes"]) == (["orange", "purple", "black", "green"], list(range(1, 13)))


def test_the_proposal_alone_teaches_the_edition(kit, lesson):
    proposed = propose(lesson["photo"].decoded(), {})
    assert np.abs(np.subtract(proposed["corners"], lesson["corners"])).max() < 6
    assert list(proposed["tokens"]) == list(lesson["tokens"])
    reader = teach({key: lesson[key] for key in ("game", "name", "photo")} | proposed).reader
    card, tokens = kit.design.card(4), {"purple": 10}
    assert reading_report(reader.read(kit.rig.frame(stage(kit.design, card, tokens, Pose(turn=50))))) == truth(
        card, tokens
    )


def test_only_what_is_not_known_is_proposed(lesson):
    known = {key: lesson[key] for key in ("corners", "axes")}
    assert set(propose(lesson["photo"].decoded(), known)) == {"spheres", "tokens"}


@pytest.mark.parametrize(
    "known",
    [{}, {"corners": [[0, 0]] * 4}, {"corners": [[0, 0], [1e30, 0], [9, 9], [0, 9]]}, {"axes": 7}],
)
@pytest.mark.parametrize("size", [(64, 64), (300, 400)])
def test_nothing_is_proposed_where_there_is_no_card(known, size):
    assert propose(np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8), known) == {}


def test_corners_that_are_no_points_are_refused(lesson):
    with pytest.raises(Refusal, match="bad_value"):
        propose(lesson["photo"].decoded(), {"corners": "here"})
