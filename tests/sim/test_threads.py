import threading

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.compiled.atomics import add_to
from roadsim.compiled.jit import kernel
from roadsim.compiled.phases import link_phases, phase
from roadsim.compiled.tables import Tables
from roadsim.compiled.threads import ThreadPool, share
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.sim.world import Simulation


class Visits(Tables):
    pass


@phase
def count_visits(tables: Visits, start: int, stop: int) -> None:
    for row in range(start, stop):
        tables.visits[row] += 1
        add_to(tables.total, 0, row)


@kernel
def visit_all(tables, crew, rows):
    share(crew, count_visits, tables, rows)


def pool_of(threads, rows_per_thread):
    pool = ThreadPool()
    pool.threads, pool.rows_per_thread = threads, rows_per_thread
    return pool


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_every_row_is_visited_once_however_many_there_are(threads):
    for rows in np.random.default_rng(threads).integers(0, 3000, 200).tolist():
        tables = Visits(visits=np.zeros(rows + 50, np.int64), total=np.zeros(1, np.int64))
        pool_of(threads, 3).lead(visit_all, tables, rows, rows)
        assert (tables.visits[:rows] == 1).all() and not tables.visits[rows:].any()
        assert tables.total[0] == rows * (rows - 1) // 2


def test_two_worlds_can_run_at_once_on_the_same_workers():
    worlds = [Simulation(load_city("classic"), cars=80, seed=3) for _ in range(3)]
    for world in worlds[1:]:
        world.pool.threads, world.pool.rows_per_thread = 2, 8
    runners = [threading.Thread(target=world.step, args=(400,)) for world in worlds]
    for runner in runners:
        runner.start()
    for runner in runners:
        runner.join()
    assert {(world.steps, world.state_hash()) for world in worlds} == {
        (400, worlds[0].state_hash())
    }


def test_a_phase_for_which_numba_gives_no_address_is_not_called(monkeypatch):
    class Unlinked(Tables):
        pass

    def idle(tables: Unlinked) -> None:
        pass

    tables, called = Unlinked(visits=np.zeros(1)), phase(idle)
    called(tables)
    (compiled,) = called._kernel.overloads.values()
    monkeypatch.setattr(compiled.library, "get_pointer_to_function", lambda _: 0)
    with pytest.raises(RoadsimError, match="no address"):
        link_phases(tables)


@pytest.mark.parametrize("rows", [(), range(7, 200, 14)], ids=["plain", "turn lanes"])
def test_a_large_city_of_lights_runs_the_same_on_any_number_of_threads(rows):
    block = "+------" * 30 + "+", *["|gggggg" * 30 + "|"] * 6
    lanes = (f"lanes {x},{y} east: left | any" for x in range(10, 200, 49) for y in rows)
    city, hashes = parse_city("\n".join([*lanes, "", *block * 30, block[0]])), set()
    for threads in (1, 2):
        world = Simulation(city, cars=10000, police=0)
        world.pool.threads, world.pool.rows_per_thread = threads, 100
        world.step(1200)
        hashes.add(world.state_hash())
    assert len(hashes) == 1
