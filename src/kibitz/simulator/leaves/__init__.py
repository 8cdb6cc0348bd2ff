from kibitz.rules.message import say
from kibitz.simulator.leaves.design import illustrated, practice, random_design
from kibitz.simulator.leaves.players import LeavesPlayers
from kibitz.simulator.leaves.setups import deck, judge, lessons, on_show, random_setup
from kibitz.simulator.leaves.sheets import sheets
from kibitz.simulator.simulation import Simulation

SIMULATION = Simulation(
    practice=practice,
    random_design=random_design,
    illustrated=illustrated,
    lessons=lessons,
    deck=deck,
    faces=32,
    random_setup=random_setup,
    judge=judge,
    on_show=on_show,
    players=LeavesPlayers,
    sheets=sheets,
    assembly=say("kit_leaves"),
)
