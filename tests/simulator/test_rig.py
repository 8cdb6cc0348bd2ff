from dataclasses import replace

import numpy as np
import pytest

from kibitz.simulator.light import Glare, Light
from kibitz.simulator.optics import Optics
from kibitz.simulator.paint import Canvas, circle, rectangle, rgb
from kibitz.simulator.props import Arm
from kibitz.simulator.rig import Rig
from kibitz.simulator.surfaces import Surface
from kibitz.simulator.things import Layer, Pose, Thing, card, prism

GREY = Surface("stone", rgb("c0c0c0"), 0, 0)
ABOVE = Rig(Optics(300, (640, 480)), GREY)


def red_pixels(frame):
    blue, green, red = np.moveaxis(frame.astype(int), -1, 0)
    return np.argwhere(red > np.maximum(blue, green) + 80)[:, ::-1]


def at(frame, rig, point):
    x, y = np.rint(rig.optics.pixels(point)).astype(int)
    return frame[y, x].astype(int)


@pytest.mark.parametrize("barrel", [-0.02, 0, 0.07])
def test_a_printed_dot_is_drawn_where_the_optics_say(barrel):
    rig = Rig(Optics(300, (640, 480), tilt=25, bearing=40, roll=5, barrel=barrel), GREY)
    canvas, pose = Canvas((60, 40), 6, rgb("ffffff")), Pose((110, -70), 30)
    canvas.disc((20, -10), 3, rgb("ff0000"))
    frame = rig.frame([card(canvas.image, canvas.size, 2).placed(pose)])
    assert red_pixels(frame).mean(axis=0) == pytest.approx(rig.optics.pixels(pose.of((20, -10, 0.5))), abs=0.5)


def test_a_tilted_camera_hangs_on_its_bearing():
    x, y, z = Optics(300, tilt=25, bearing=90).position
    assert (x, np.degrees(np.arctan2(y, z))) == pytest.approx((0, 25))


def test_a_standing_thing_leans_outwards_and_throws_a_shadow():
    rig = replace(ABOVE, light=Light(slant=(0, 1), shadow=0.4))
    post = Thing((prism(circle(6), 50, rgb("ff0000")),), Layer.STANDING).placed(Pose((120, 0)))
    frame, bare = rig.frame([post]), rig.frame([])
    assert red_pixels(frame)[:, 0].max() > rig.optics.pixels((126, 0))[0] + 20
    assert at(frame, rig, (120, 30)).sum() < 0.7 * at(bare, rig, (120, 30)).sum()
    assert (at(frame, rig, (120, -30)) == at(bare, rig, (120, -30))).all()


def test_glare_washes_a_print_out():
    dark = [card(Canvas((60, 60), 2, rgb("202020")).image, (60, 60), 2)]
    glaring = replace(ABOVE, light=Light(glare=Glare((0, 0), 20, 1)))
    assert at(ABOVE.frame(dark), ABOVE, (0, 0)).max() < 50 < 240 < at(glaring.frame(dark), glaring, (0, 0)).min()


def test_an_arm_hides_what_is_under_it_only():
    assert ABOVE.hides(Arm().reaching((0, 0), 0), rectangle(40, 40))
    assert not ABOVE.hides(Arm().reaching((60, 0), 0), rectangle(40, 40))
