"""Reads Bunte Blätter: the pattern card in the middle, and the layouts around it."""

from kibitz.vision.leaves.card import LeavesCard
from kibitz.vision.leaves.checking import check
from kibitz.vision.leaves.lesson import LeavesLesson
from kibitz.vision.leaves.proposal import propose
from kibitz.vision.leaves.reader import learn
from kibitz.vision.reading import Sight

SIGHT = Sight(LeavesLesson, learn, propose, check, LeavesCard)
