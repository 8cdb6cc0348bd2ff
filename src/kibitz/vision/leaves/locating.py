"""Where to look under the table's camera: at the taught middle, and for cards of the size that they had last."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.box import Box
from kibitz.vision.leaves.changes import Changes, all_new, changes_since
from kibitz.vision.leaves.lattice import blocks
from kibitz.vision.leaves.middle import SIZE_TOLERANCE
from kibitz.vision.leaves.scene import Outlook, Scene, scene_at
from kibitz.vision.leaves.search import MIN_LEAF_RADIUS_PX, beyond_doubt, usual_radius

CORRECTIONS = 2  # the first is too small, since only the leaves nearest to the expected size were found
OTHER_SCALES = (1.45, 1 / 1.45, 2.1, 1 / 2.1)  # tried where no card is found: the camera may hang elsewhere now
MIN_WITNESSES = 8  # leaves in cards, to believe a scale
PATTERN_WEIGHT = 3  # of a pattern card's leaf as a witness, since it lies where it was expected
AS_IT_WAS = 0.25  # of the changes since the last frame; if fewer remain since a clear one, a hand has come and gone


def find_scene(frame: Pyramid, box: Box, before: Scene | None, look_again: bool) -> Scene | None:
    """With `look_again`, a frame that has not changed is read afresh. There is no scene in one too small for leaves."""
    design = box.design
    middle, taught = np.multiply(design.middle, frame.size), max(frame.size) / design.photo_px
    changes = all_new(frame, design.pattern.radius * taught)
    last_clear = before and (before if before.is_clear else before.last_clear)
    if before:
        previous, (before, changes) = before, _most_alike(changes, before)
        look_again = look_again and before is previous
    was_known = bool(before and before.scale_known)
    # One camera does not change its height while most of its picture stays as it is.
    stays = was_known and not changes.everywhere
    if look_again and changes.nowhere:
        changes, stays = replace(changes, changed=None), False

    def look(scale: float) -> Scene | None:
        too_small = design.pattern.radius * scale < MIN_LEAF_RADIUS_PX
        too_large = design.puzzle.card[1] * scale > min(frame.size)
        if too_small or too_large:
            return None
        same_outlook = before if before and before.outlook.scale == scale else None
        return scene_at(frame, box, Outlook(middle, scale), changes, same_outlook)

    scene = look(before.outlook.scale if before and was_known else taught)
    if not stays and (scene is None or _witnesses(scene) < MIN_WITNESSES or _crowds_middle(scene)):
        start = scene.outlook.scale if scene else taught
        others = [one for factor in OTHER_SCALES if (one := look(start * factor)) and _is_convincing(one)]
        scene = max(filter(None, [scene, *others]), key=_witnesses, default=None)
    for _ in range(CORRECTIONS):
        if (
            not scene
            or 1 / SIZE_TOLERANCE < (size := _size(scene)) < SIZE_TOLERANCE
            or _witnesses(scene) < MIN_WITNESSES
        ):
            break
        scene = look(scene.outlook.scale * size)
    if scene is None:
        return None
    scale_known = was_known or _witnesses(scene) >= MIN_WITNESSES
    still_useful = not scene.is_clear and not changes.everywhere
    return replace(scene, scale_known=scale_known, last_clear=last_clear if still_useful else None)


def _most_alike(now: Changes, previous: Scene) -> tuple[Scene, Changes]:
    """The scene to go on from, and what has changed since. A hand often leaves the table as it found it."""
    changes = changes_since(previous.changes, now)
    if previous.last_clear:
        since_clear = changes_since(previous.last_clear.changes, now)
        if since_clear.share < AS_IT_WAS * changes.share:
            return previous.last_clear, since_clear
    return previous, changes


def _witnesses(scene: Scene) -> int:
    """How many leaves speak for this scale. A layout on the middle is a pattern card seen from closer."""
    apart = sum(len(one.leaves.seen) for one in scene.layouts if not one.lattice.covers(scene.outlook.middle))
    if scene.pattern:
        return apart + PATTERN_WEIGHT * len(scene.pattern.leaves.seen)
    return apart + sum(map(len, blocks(scene.strays.at[beyond_doubt(scene.strays, scene.style)], scene.style.pitch)))


def _is_convincing(scene: Scene) -> bool:
    """At twice the scale a player's cards pass for a pattern card, but they do not lie on the middle."""
    pattern = scene.pattern
    return _witnesses(scene) >= MIN_WITNESSES and (pattern is None or bool(pattern.covers(scene.outlook.middle)))


def _crowds_middle(scene: Scene) -> bool:
    return any(one.lattice.covers(scene.outlook.middle) for one in scene.layouts)


def _size(scene: Scene) -> float:
    """Of the cards that were found, against those that were looked for."""
    if scene.pattern:
        return scene.pattern.size(scene.box.design.pattern.scaled(scene.outlook.scale))
    sure = scene.spots[beyond_doubt(scene.spots, scene.style)]
    return usual_radius(sure, scene.style.palette) / scene.style.radius if len(sure) else 1.0
