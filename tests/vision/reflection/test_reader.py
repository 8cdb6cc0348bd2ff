from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest

from kibitz.referee.texts.report import reading_report
from kibitz.rules.reflection.card import COLOURS, Sphere
from kibitz.simulator.conditions import LAMPS
from kibitz.simulator.light import Glare, ShadowEdge
from kibitz.simulator.paint import BLACK, WHITE, circle, rgb
from kibitz.simulator.props import SKINS, Arm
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


def test_glare_that_washes_out_a_sphere_or_a_numeral_never_gives_a_wrong_reading(variant):
    table = variant(field=rgb("d5d5cc"), tokens=(("white", rgb("eeeeea")), ("orange", rgb("ee7d22"))))
    reader, card = taught(table.lessons()).reader, table.design.card(3)
    frame = shot(table, card, None, Pose())
    light = np.square(frame, dtype=np.float32)
    y, x = np.ogrid[: frame.shape[0], : frame.shape[1]]
    spots = [sphere.centre for sphere in card.spheres if sphere.colour in ("green", "yellow")][:3]
    for spot, strength in product([*spots, card.axis(5).start], (0.4, 0.6, 0.8, 2)):
        at = table.rig.optics.pixels(table.design.on_card(spot))
        glare = (255**2 * strength * np.exp(-((x - at[0]) ** 2 + (y - at[1]) ** 2) / 80**2)).astype(np.float32)
        report = reading_report(reader.read(cv2.convertScaleAbs(np.sqrt(light + glare[..., None]))))
        assert report["status"] == "unsure" or report == truth(card, {})


@pytest.mark.parametrize("skin", SKINS[::2])
def test_a_fingertip_on_a_number_is_no_token(variant, skin):
    table = variant(border=rgb("f7f5ee"), tokens=(("white", rgb("eeeeea")), ("orange", rgb("ee7d22"))))
    reader = taught(table.lessons()).reader
    for number in (2, 6):
        at = table.design.number_at(number)
        outwards = Pose(tuple(at), np.degrees(np.arctan2(at[1], at[0])))
        arm = Arm(skin).reaching(outwards.then((-6, 8)).at, outwards.turn, 8)
        reading = reader.read(shot(table, table.design.card(1), None, Pose(), arm))
        assert (reading.status, reading.tokens) == ("unsure", {})


def test_a_sphere_that_touches_a_token_of_its_colour_is_not_lost(variant):
    table = variant(tokens=(("blue", rgb(INKS["blue"])), ("orange", rgb("ee7d22"))), token_shape="pawn")
    design, card = table.design, table.design.card(1)
    foot = design.number_at(2) + np.array([0, 3.5])
    centre = (foot + np.array([0, design.token_radius + design.sphere_radius])) / design.size[0] + 0.5
    others = tuple(sphere for sphere in card.spheres if np.hypot(*(sphere.centre - centre)) > 0.1)
    card = replace(card, spheres=(*others, Sphere("blue", tuple(centre), others[0].radius)))
    reading = taught(table.lessons()).reader.read(shot(table, card, {"blue": tuple(foot)}, Pose()))
    assert reading.card is None or len(reading.card.spheres) == len(card.spheres)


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


def test_a_bump_that_brings_other_badges_to_the_numbers_places_misleads_nobody(reader, kit):
    card = kit.design.card(3)
    before = reader.read(shot(kit, card, None, Pose((5, -4), 130)))
    bumped = shot(kit, card, TOKENS, Pose((-9, 6), 141), pack(kit.design, kit.design.card(9)))
    assert reading_report(reader.read(bumped, before)) == truth(card, TOKENS)


def test_a_reading_is_drawn_on_a_copy(reader, kit):
    frame = shot(kit, kit.design.card(1), TOKENS)
    before = frame.copy()
    assert cv2.absdiff(reader.draw(frame, reader.read(frame)), before).any()
    assert (frame == before).all()


@pytest.mark.parametrize("size", [(64, 64), (64, 3000), (900, 1200)])
def test_noise_of_any_size_is_no_card(reader, size):
    assert reader.read(np.random.default_rng(1).integers(0, 256, (*size, 3), np.uint8)).status != "ok"
