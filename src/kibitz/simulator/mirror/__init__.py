"""Mirror, Mirror on the drawn table."""

from kibitz.rules.message import say
from kibitz.simulator.mirror.design import practice, random_design
from kibitz.simulator.mirror.setups import lessons, random_setup
from kibitz.simulator.mirror.sheets import sheets
from kibitz.simulator.simulation import Simulation

SIMULATION = Simulation(practice, random_design, lessons, random_setup, sheets, say("kit_mirror"))
