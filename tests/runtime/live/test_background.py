import os
import threading
from concurrent import futures
from functools import partial

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.problems import MapError
from roadsim.runtime.live.background import Background


@pytest.fixture
def background():
    background = Background()
    yield background
    background.close()


def done_elsewhere(background, function, *arguments):
    outcomes = []
    background.submit(partial(background.elsewhere, function, *arguments), outcomes.append)
    background.wait()
    for then in background.collect():
        then()
    return outcomes[0].result()


def test_an_error_comes_back_whole_from_the_other_process(background):
    with pytest.raises(MapError) as caught:
        done_elsewhere(background, parse_city, "---\n-?-")
    assert (caught.value.line, caught.value.column) == (2, 2)


def test_a_process_that_dies_is_reported_and_replaced(background):
    with pytest.raises(RoadsimError, match="cut off"):
        done_elsewhere(background, os._exit, 1)
    assert done_elsewhere(background, os.getpid) != os.getpid()


def test_closing_finishes_a_save_and_drops_what_nobody_will_see(background, monkeypatch):
    done, go = [], threading.Event()
    background.submit(lambda: go.wait(60))
    background.submit(lambda: done.append("picture"))
    background.submit(lambda: done.append("save"), lasting=True)
    real_wait = futures.wait
    monkeypatch.setattr(futures, "wait", lambda jobs: go.set() or real_wait(jobs))
    background.close()
    assert done == ["save"]
