"""Mirror, Mirror by camera: whose piece stands on each square, and the seal that is shown."""

from kibitz.vision.mirror.checking import check
from kibitz.vision.mirror.learning import learn
from kibitz.vision.mirror.lesson import MirrorLesson
from kibitz.vision.mirror.proposal import propose
from kibitz.vision.reading import Sight

SIGHT = Sight(MirrorLesson, lambda lessons, cards: learn(lessons), propose, check)
