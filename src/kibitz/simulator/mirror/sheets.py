"""Mirror, Mirror's pages of the practice kit."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kibitz.rules.message import say
from kibitz.simulator.mirror import art
from kibitz.simulator.mirror.design import DEAL, Design
from kibitz.simulator.paint import Canvas, rectangle
from kibitz.simulator.sheet import PRINT_PX_PER_MM, Cutout, Sheet, folded


def _strip(design: Design, piece: str) -> Cutout:
    """Folded back to back it stands on its two ends, which are spread out as its base."""
    width, _, height = design.slab
    flap = design.base[1] / 2
    front, back = (Canvas((width, height + flap), PRINT_PX_PER_MM, art.side_colour(design, piece)) for _ in range(2))

    def at(share: float) -> tuple[float, float]:
        return 0, (height - flap) / 2 - share * height

    front.paste(art.portrait_picture(design, piece.lower(), PRINT_PX_PER_MM), at(art.PORTRAIT_AT))
    back.shape(rectangle(*art.mirror_size(design)) + at(art.MIRROR_AT), art.PRINTED_MIRROR)
    back.shape(rectangle(*art.letter_size(design)) + at(art.LETTER_AT), art.PAPER)
    return Cutout(folded(front.image, back.image).picture, (flap, flap + height, flap + 2 * height))


def sheets(design: Design) -> Iterator[Sheet]:
    for number, half in enumerate(np.array_split(art.board_picture(design, PRINT_PX_PER_MM), 2), 1):
        yield Sheet(say("kit_mirror_board", number=number), [Cutout(np.rot90(half))])
    letters = [Cutout(art.letter_picture(design, seal, PRINT_PX_PER_MM)) for seal in DEAL]
    for side, own in (("gold", str.isupper), ("blue", str.islower)):
        strips = [_strip(design, piece) for piece in sorted(filter(own, "".join(design.start)))]
        yield Sheet(say("kit_mirror_pieces", side=side), strips + letters)
