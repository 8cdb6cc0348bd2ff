"""Reflection by camera. docs/vision.md describes the method."""

from kibitz.vision.reading import Sight
from kibitz.vision.reflection.checks import check
from kibitz.vision.reflection.lesson import ReflectionCard, ReflectionLesson
from kibitz.vision.reflection.proposal import propose
from kibitz.vision.reflection.teaching import learn

SIGHT = Sight(ReflectionLesson, learn, propose, check, card=ReflectionCard)
