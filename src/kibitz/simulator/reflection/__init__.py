"""Reflection on the drawn table."""

from kibitz.rules.message import say
from kibitz.simulator.reflection.design import practice, random_design
from kibitz.simulator.reflection.setups import lessons, random_setup
from kibitz.simulator.reflection.sheets import sheets
from kibitz.simulator.simulation import Simulation

SIMULATION = Simulation(practice, random_design, lessons, random_setup, sheets, say("kit_reflection"))
