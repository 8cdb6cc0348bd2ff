from kibitz.rules.message import say
from kibitz.simulator.leaves.design import practice, random_design
from kibitz.simulator.leaves.players import LeavesPlayers
from kibitz.simulator.leaves.setups import judge, lessons, on_show, random_setup
from kibitz.simulator.leaves.sheets import sheets
from kibitz.simulator.simulation import Simulation

SIMULATION = Simulation(
    practice=practice,
    random_design=random_design,
    lessons=lessons,
    random_setup=random_setup,
    judge=judge,
    on_show=on_show,
    players=LeavesPlayers,
    sheets=sheets,
    assembly=say("kit_leaves"),
)
