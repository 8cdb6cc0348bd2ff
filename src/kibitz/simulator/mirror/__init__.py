from kibitz.rules.message import say
from kibitz.simulator.mirror.design import illustrated, practice, random_design
from kibitz.simulator.mirror.players import MirrorPlayers
from kibitz.simulator.mirror.setups import lessons, on_show, random_setup
from kibitz.simulator.mirror.sheets import sheets
from kibitz.simulator.simulation import Simulation, judge_exactly

SIMULATION = Simulation(
    practice=practice,
    random_design=random_design,
    illustrated=illustrated,
    lessons=lessons,
    deck=None,
    faces=None,
    random_setup=random_setup,
    judge=judge_exactly,
    on_show=on_show,
    players=MirrorPlayers,
    sheets=sheets,
    assembly=say("kit_mirror"),
)
