import os
import threading
from concurrent import futures
from functools import partial

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.problems import MapError
from roadsim.runtime.live.background import Chores


@pytest.fixture
def chores():
    chores = Chores()
    yield chores
    chores.close()


def done_elsewhere(chores, function, *arguments):
    outcomes = []
    chores.submit(partial(chores.elsewhere, function, *arguments), outcomes.append)
    chores.wait()
    for then in chores.collect():
        then()
    return outcomes[0].result()


def test_an_error_comes_back_whole_from_the_other_process(chores):
    with pytest.raises(MapError) as caught:
        done_elsewhere(chores, parse_city, "---\n-?-")
    assert (caught.value.line, caught.value.column) == (2, 2)


def test_a_process_that_dies_is_reported_and_replaced(chores):
    with pytest.raises(RoadsimError, match="cut off"):
        done_elsewhere(chores, os._exit, 1)
    assert done_elsewhere(chores, os.getpid) != os.getpid()


def test_closing_finishes_a_save_and_drops_what_nobody_will_see(chores, monkeypatch):
    done, go = [], threading.Event()
    chores.submit(lambda: go.wait(60))
    chores.submit(lambda: done.append("picture"))
    chores.submit(lambda: done.append("save"), lasting=True)
    real_wait = futures.wait
    monkeypatch.setattr(futures, "wait", lambda jobs: go.set() or real_wait(jobs))
    chores.close()
    assert done == ["save"]
