from dataclasses import replace

import cv2
import numpy as np
import pytest

from kibitz.referee.report import reading_report
from kibitz.rules.reflection.card import COLOURS, Sphere
from kibitz.simulator.conditions import LAMPS
from kibitz.simulator.light import Glare, ShadowEdge
from kibitz.simulator.paint import BLACK, WHITE, circle, rgb
from kibitz.simulator.props import Arm
from kibitz.simulator.reflection.design import INKS
from kibitz.simulator.reflection.setups import truth
from kibitz.simulator.reflection.stage import pack, stage, standing_token
from kibitz.simulator.table import taught
from kibitz.simulator.things import Layer, Pose, Thing, prism
from kibitz.vision.edition import teach
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import encode_jpeg

TOKENS = {"orange": 1, "black": 6, "green": 9}
TURNED = Pose((10, -8), 200)


def shot(table, card, tokens=None, pose=TURNED, *more):
    return table.rig.frame([*stage(table.design, card, tokens, pose), *more])


def lit(table, **changes):
    return replace(table, rig=replace(table.rig, light=replace(table.rig.light, **changes)))


def reads(reader, table, tokens, number=5, pose=TURNED):
    card = table.design.card(number)
    return reading_report(reader.read(shot(table, card, tokens, pose))) == truth(card, tokens)


@pytest.mark.parametrize(("number", "pose"), list(enumerate([Pose(), Pose((-45, 30), 77), Pose((30, 55), 315)], 1)))
def test_each_cards_own_lines_are_followed_wherever_it_lies_near_the_middle(reader, kit, number, pose):
    assert reads(reader, kit, TOKENS, number, pose)


@pytest.mark.parametrize("lamp", ["warm", "cool", "dim"])
def test_colours_keep_their_names_under_other_lamps_and_a_shadow(reader, kit, lamp):
    card = kit.design.card(7)
    reading = reader.read(shot(lit(kit, gain=LAMPS[lamp], edge=ShadowEdge(40, 0, 0.35, 0.02)), card, TOKENS))
    assert sorted(s.colour for s in reading.card.spheres) == sorted(s.colour for s in card.spheres)
    assert reading_report(reading) == truth(card, TOKENS)


@pytest.mark.parametrize("change", [{"tilt": 25}, {"size": (1280, 720)}, {"span": 420}])
def test_the_camera_may_have_been_moved(reader, kit, change):
    assert reads(reader, replace(kit, rig=replace(kit.rig, optics=replace(kit.rig.optics, **change))), TOKENS)


def test_numerals_tell_the_turn_of_a_card_with_symmetric_lines(variant):
    table = variant(lines="symmetric")
    reader = taught(table.lessons()).reader
    assert all(reads(reader, table, {"black": 2}, pose=Pose(turn=turn)) for turn in (0, 90, 180))


@pytest.mark.parametrize("shape", ["pawn", "disc", "cube"])
def test_tokens_may_share_the_spheres_colours(variant, shape):
    table = variant(tokens=tuple((name, rgb(INKS[name])) for name in COLOURS), token_shape=shape)
    assert reads(taught(table.lessons()).reader, table, {"red": 3, "blue": 4, "green": 8, "yellow": 12})


def test_light_lines_on_an_oblong_dark_card(variant):
    table = variant(size=(100, 140), numbers=10, border=rgb("23284a"), field=rgb("23284a"), ink=WHITE)
    assert reads(taught(table.lessons()).reader, table, TOKENS)


def test_a_cube_on_a_dark_number_is_never_read_as_the_numeral(variant):
    table = variant(token_shape="cube", disc=rgb("20304e"), numeral=WHITE, border=rgb("d5d8dc"))
    reader = taught(table.lessons()).reader
    for number, turn in ((4, 10), (7, 30), (1, 55)):
        cube = standing_token(table.design, "black", Pose().then(table.design.number_at(number), turn))
        reading = reader.read(shot(table, table.design.card(2), None, Pose(), cube))
        assert reading.tokens == {"black": number} or number in reading.hidden


def test_the_pack_is_not_the_card_and_sweets_are_no_card(reader, kit):
    design, card = kit.design, kit.design.card(2)
    pile = pack(design, design.card(3), bearing=180)
    assert reading_report(reader.read(shot(kit, card, None, TURNED, pile))) == truth(card, {})
    sweet = Thing((prism(circle(6), 4, rgb("c8322e")),), Layer.STANDING)
    sweets = [sweet.placed(Pose((70 + 14 * (n % 3), 14 * (n // 3)))) for n in range(6)]
    assert reader.read(shot(kit, None, None, TURNED, pile, *sweets)).status == "empty"


def test_a_card_with_its_numbers_elsewhere_is_unsure_until_it_is_taught(practice_edition, reader, kit, variant):
    other = variant(numbers=13)
    assert reader.read(shot(other, other.design.card(5))).status == "unsure"
    further = {key: value for key, value in other.lessons()[0].items() if key not in ("spheres", "tokens")}
    both = teach(further, onto=practice_edition("reflection")).reader
    previous = None
    for table in (other, kit, other):
        previous = both.read(shot(table, table.design.card(5), TOKENS), previous)
        assert reading_report(previous) == truth(table.design.card(5), TOKENS)


def test_a_hand_makes_the_card_unsure_but_not_the_token_across_from_it(reader, kit):
    card = kit.design.card(2)
    reading = reader.read(shot(kit, card, {"orange": 11}, Pose(), Arm().reaching((10, 0), 0)))
    assert (reading.status, reading.card, reading.tokens) == ("unsure", None, {"orange": 11})
    assert 0 < len(reading.spheres) < len(card.spheres)


def test_glare_and_darkness_are_named(reader, kit):
    glared = shot(lit(kit, glare=Glare((0, 0), 25, 1.3)), kit.design.card(2))
    assert reader.read(glared).doubt.code in ("reflection_covered", "reflection_line_unclear")
    assert reader.read(np.full((720, 1280, 3), 6, np.uint8)).doubt.code == "reflection_too_dark"


def test_a_token_between_numbers_is_astray(reader, kit):
    between = tuple(0.55 * kit.design.number_at(1) + 0.45 * kit.design.number_at(2))
    reading = reader.read(shot(kit, kit.design.card(2), {"orange": between}))
    assert (reading.status, reading.tokens, reading.strays["orange"][:2]) == ("unsure", {}, (1, 2))


def test_a_token_on_a_sphere_leaves_the_card_in_doubt(reader, kit):
    card = kit.design.card(2)
    reading = reader.read(shot(kit, card, {"purple": tuple(kit.design.on_card(card.spheres[0].centre))}))
    assert (reading.status, reading.card) == ("unsure", None)


def test_a_sphere_at_the_limit_of_a_cut_is_a_close_call(reader, kit):
    card = kit.design.card(2)
    axis, radius = card.axis(2), card.spheres[0].radius
    on_line = Sphere("red", tuple(np.add(axis.start, 0.2 * np.subtract(axis.end, axis.start))), radius)
    reading = reader.read(shot(kit, replace(card, spheres=(on_line,)).ruled(2, 0, cut=False)))
    assert reading.doubt.code == "reflection_cut_unclear"
    assert (2, 0) in reading.close_calls


def test_artwork_in_the_lesson_is_allowed_for_on_other_cards(reader, kit, lesson):
    def with_title(number):
        title = Thing((prism(circle(1, 4) * (9, 3), 0.1, BLACK),), Layer.STANDING).placed(Pose((-33, -39)), 0.5)
        card = kit.design.card(number)
        clear = tuple(s for s in card.spheres if np.hypot(*(kit.design.on_card(s.centre) - (-33, -39))) > 15)
        return replace(card, spheres=clear), title

    card, title = with_title(0)
    pose = Pose(turn=np.degrees(np.arctan2(*np.subtract(*lesson["corners"][1::-1])[::-1])))
    photo = Photo.of(encode_jpeg(shot(kit, card, None, pose, title.placed(pose)), 92))
    frame = shot(kit, card, None, TURNED, title.placed(TURNED))
    assert reader.read(frame).status == "unsure"
    assert reading_report(teach(lesson | {"photo": photo}).reader.read(frame)) == truth(card, {})


def test_the_reading_before_is_only_a_hint(reader, kit):
    previous = reader.read(shot(kit, kit.design.card(1)))
    for pose in (TURNED, replace(TURNED, turn=TURNED.turn + 180), Pose((-30, 20), 10)):
        card = kit.design.card(2)
        assert reading_report(reader.read(shot(kit, card, TOKENS, pose), previous)) == truth(card, TOKENS)
    assert reader.read(shot(kit, None), previous).status == "empty"


def test_a_reading_is_drawn_on_a_copy(reader, kit):
    frame = shot(kit, kit.design.card(1), TOKENS)
    before = frame.copy()
    assert cv2.absdiff(reader.draw(frame, reader.read(frame)), before).any()
    assert (frame == before).all()


@pytest.mark.parametrize("size", [(64, 64), (64, 3000), (900, 1200)])
def test_noise_of_any_size_is_no_card(reader, size):
    assert reader.read(np.random.default_rng(1).integers(0, 256, (*size, 3), np.uint8)).status != "ok"
