from kibitz.simulator.cards.design import illustrated, random_design
from kibitz.simulator.cards.setups import deck, judge, lessons, random_setup
from kibitz.simulator.simulation import Scenery

SIMULATION = Scenery(
    random_design=random_design,
    illustrated=illustrated,
    lessons=lessons,
    deck=deck,
    faces=24,
    random_setup=random_setup,
    judge=judge,
)
