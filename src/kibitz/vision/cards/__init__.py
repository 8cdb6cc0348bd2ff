"""Any deck as named pictures. docs/vision.md describes the method."""

from kibitz.vision.cards.reader import CardsReader, NamedCard
from kibitz.vision.reading import Sight

SIGHT = Sight(None, lambda lessons, cards: CardsReader(cards), card=NamedCard)
