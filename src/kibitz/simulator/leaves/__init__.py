"""Bunte Blätter on the drawn table."""

from kibitz.rules.message import say
from kibitz.simulator.leaves.design import practice, random_design
from kibitz.simulator.leaves.setups import judge, lessons, random_setup
from kibitz.simulator.leaves.sheets import sheets
from kibitz.simulator.simulation import Simulation

SIMULATION = Simulation(practice, random_design, lessons, random_setup, sheets, say("kit_leaves"), judge)
