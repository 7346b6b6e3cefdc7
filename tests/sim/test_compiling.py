import subprocess
import sys

# In a process of its own, since other tests have compiled everything in this one.
PLAY = """
import sys
import numpy as np
from roadsim.mapfile.reader import load_city
from roadsim.sim.orders import AddTrip, Block, Chase, Goto, Nuke, SetTraffic
from roadsim.sim.vehicles import Role
from roadsim.sim.warm_up import warm_up
from roadsim.sim.world import Simulation

def compiled():
    modules = [module for name, module in sys.modules.items() if name.startswith("roadsim")]
    values = [value for module in modules for value in vars(module).values()]
    values = [getattr(value, "_kernel", value) for value in values]  # of a phase
    return sum(len(f.signatures) for f in {f for f in values if hasattr(type(f), "signatures")})

warm_up()
before = compiled()
world = Simulation(load_city("classic"), cars=40, police=3, reckless=0.5)
world.set_role(np.int32(20), Role.GETAWAY)
for order in (Goto(1, tuple(np.int16([1, 18]))), Chase(2, np.int32(20)), Nuke(9), SetTraffic(60)):
    world.apply(order)
world.apply(Block(3, (7, 11)))
world.always_tows = True
world.step(1500)
world.frame.car_at(np.float32(50), 50, 9)
world.copy().moved_to(load_city("harbor")).step(40)
town = Simulation(load_city("wrenmouth"))
town.progress(int(town.cars["id"].max()))
town.street_use((33, 43))
town.apply(AddTrip(np.int16([33, 43]), (3, 3)))
town.time_lost(np.zeros(town.city.tiles.shape, np.float32))
town.approaches()
town.copy().moved_to(town.city).step(40)
print(before, compiled())
"""


def test_nothing_is_left_to_compile_in_the_middle_of_a_game():
    before, after = subprocess.check_output([sys.executable, "-c", PLAY], text=True).split()
    assert int(before) > 10 and after == before


def test_the_window_can_ask_whether_it_must_compile_without_waiting_for_numba():
    ask = "from roadsim.runtime.live import warming; warming.must_compile()"
    code = f"import sys; {ask}; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
