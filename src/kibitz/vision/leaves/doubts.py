"""Says what is in doubt in a scene, and where."""

from __future__ import annotations

from kibitz.rules.message import Message, say
from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import too_dark
from kibitz.vision.leaves.heaps import hidden_layout
from kibitz.vision.leaves.reading import Leaves
from kibitz.vision.leaves.scene import Scene
from kibitz.vision.photo import Image


def doubt_in(scene: Scene, frame: Image) -> Message | None:
    if scene.pattern is None:
        if too_dark(frame):
            return say("leaves_too_dark")
        return None if scene.middle_bare else say("leaves_middle_covered")
    pattern = scene.pattern.leaves
    if pattern.unseen:
        return say("leaves_pattern_hidden")
    if not pattern.certain:
        return say("leaves_pattern_unclear", kinds=_first_open(pattern))
    return layouts_doubt(scene)


def layouts_doubt(scene: Scene) -> Message | None:
    middle = scene.outlook.middle
    for layout in scene.layouts:
        where = _side(layout.lattice.centre - middle).as_json()
        if layout.leaves.unseen:
            return say("leaves_layout_hidden", where=where)
        if not layout.leaves.certain:
            return say("leaves_layout_unclear", where=where, kinds=_first_open(layout.leaves))
    if (hidden := hidden_layout(scene.strays, scene.style, scene.table)) is not None:
        return say("leaves_cards_hidden", where=_side(hidden - middle).as_json())
    if (glare := scene.table.glare_centre) is not None:
        return say("leaves_glare", where=_side(glare - middle).as_json())
    return None


def _first_open(leaves: Leaves) -> list[str]:
    return next(list(kinds) for row in leaves.kinds for kinds in row if len(kinds) > 1)


def _side(offset: Array) -> Message:
    x, y = offset.tolist()
    if abs(x) > abs(y):
        return say("leaves_side_right") if x > 0 else say("leaves_side_left")
    return say("leaves_side_bottom") if y > 0 else say("leaves_side_top")
