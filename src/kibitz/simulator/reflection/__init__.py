from kibitz.rules.message import say
from kibitz.simulator.reflection.design import illustrated, practice, random_design
from kibitz.simulator.reflection.players import ReflectionPlayers
from kibitz.simulator.reflection.setups import deck, lessons, on_show, random_setup
from kibitz.simulator.reflection.sheets import sheets
from kibitz.simulator.simulation import Simulation, judge_exactly

SIMULATION = Simulation(
    practice=practice,
    random_design=random_design,
    illustrated=illustrated,
    lessons=lessons,
    deck=deck,
    faces=30,
    random_setup=random_setup,
    judge=judge_exactly,
    on_show=on_show,
    players=ReflectionPlayers,
    sheets=sheets,
    assembly=say("kit_reflection"),
)
