import re

import numpy as np
import pytest

import roadsim
from roadsim.city.settings import Flow
from roadsim.experiments.calibration.correcting import Corrector
from roadsim.experiments.calibration.fitting import fit
from roadsim.experiments.calibration.lines import first_guess, sources_of, with_fit
from roadsim.experiments.calibration.runs import Hour
from tests.cli.runner import roadsim as command
from tests.experiments.calibration.test_counts import counts, directions

TOWN = """\
; My town
street A: <b>Mill Lane
trips: 1,000/h ; a guess
gateway 0,5: 100 an hour
gateway 24,5: 100 an hour

...........1|1...........
...........1|1...........
...........1|1...........
...........1|1...........
..111..44...|....444..1..
-----A------+------------
..111.......|....111.....
...........1|1...........
...........1|1...........
"""
COUNTS = [((2, 5), "east", 420), ((2, 5), "west", 150), ((22, 5), "east", 380)]
COUNTS += [((12, 4), "north", 40)]


def table(rows):
    return "x,y,heading,per_hour\n" + "".join(f"{x},{y},{way},{n}\n" for (x, y), way, n in rows)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "town.map").write_bytes(TOWN.replace("\n", "\r\n").encode())
    (tmp_path / "counts.csv").write_text(table(COUNTS))
    return tmp_path


def test_a_fitted_town_carries_its_counts_and_keeps_its_text(folder):
    done = command("calibrate", "town.map", "counts.csv", "-o", "new.map", "--report", "fit.html")
    assert (done.code, done.err) == (0, "")
    assert "4 of 4 counts matched" in done.out and "withheld in turn" in done.out
    assert re.search(r"2  <b>Mill Lane 2,5 east +420 +[345]\d\d ", done.out)
    page = (folder / "fit.html").read_text("utf-8")
    assert page.count("<circle") == 8 and "&lt;b&gt;Mill" in page and "<b>Mill" not in page

    city = roadsim.load_map("new.map")
    assert re.search(r"\ntrips: \d+/h ; a guess  ; fitted, was 1,000\n", city.text)
    assert first_guess(city).text == TOWN
    assert (folder / "new.map").read_bytes() == city.text.replace("\n", "\r\n").encode()
    world = roadsim.World(city, police=0, reckless=0, seed=99)
    world.run(1800)
    assert 2 * np.count_nonzero(world.trips["from_x"] == 0) == pytest.approx(420, rel=0.2)


@pytest.mark.parametrize("output", ["counts.csv", "town.map", "nowhere/new.map"])
def test_no_file_is_lost(folder, output):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    force = ["--force"] * (output != "town.map")
    assert command("calibrate", "town.map", "counts.csv", "-o", output, *force).code == 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_count_beyond_what_the_lights_pass_is_named_and_jams_nothing(tmp_path):
    arm = "........|\n" * 3
    city = roadsim.parse_map(f"junction 8,3: lights 10 40\n{arm}--------+--------\n{arm}")
    (tmp_path / "counts.csv").write_text(table([((4, 3), "east", 900), ((8, 1), "south", 100)]))
    with pytest.warns(UserWarning, match="counts.csv:2: .* more than this street carries"):
        result = roadsim.calibrate(city, tmp_path / "counts.csv")
    assert [count.geh < 5 for count in result.counts] == [False, True]
    assert result.counts[0].simulated_per_hour > 150
    world = roadsim.World(result.city, police=0, reckless=0, seed=99)
    world.run(3600)
    assert np.count_nonzero(world.trips["outcome"] == "waiting") < 40


def corrector(rows, text=TOWN):
    return Corrector(directions(text).city, directions(text), counts(*rows, text=text))


def test_the_order_of_the_rows_changes_nothing():
    def text(rows):
        own = corrector(rows)
        streets = np.zeros(len(directions(TOWN).network.streets))
        hour = Hour(np.full(len(directions(TOWN).street), 200.0), streets, streets, 0.0)
        for count in counts(*rows, text=TOWN):
            hour.per_hour[count.move] = count.per_hour
        return own.best_draft(lambda city: hour).city.text

    assert text(COUNTS) == text(COUNTS[::-1]) != TOWN


def test_a_count_tells_of_the_street_beyond_it():
    own = corrector(COUNTS[:3])
    targets = own.targets.only(own.targets.per_hour != 380)
    foreseen = fit(own.linear, targets).flows(own.linear)[own.targets.counted]
    guessed = own.linear.of_sources.sum(axis=0)[own.targets.counted]
    assert foreseen[own.targets.per_hour == 380] > 1.5 * guessed[own.targets.per_hour == 380]


def test_a_timed_line_counts_for_its_share_of_the_hour():
    lines = "trips 0,0 to 20,0: 600 from 0 s to 20 min\ntrips 0,0 to 20,0: 900 from 2 h\n"
    own = corrector([((9, 0), "east", 200)], lines + "-" * 21)
    assert own.linear.of_sources[:, own.targets.counted].tolist() == [[200]]
    found = fit(own.linear, own.targets)
    assert found.factors[0] == pytest.approx(1, abs=0.1) and found.per_hour.sum() < 20


def test_a_fit_is_taken_back_except_where_its_comment_was_deleted():
    city = roadsim.parse_map(TOWN)
    rates = {line: 7.0 for source in sources_of(city) for line in source.rates}
    fitted = with_fit(city, rates, [Flow(30, ((0, 5), (12, 1))), Flow(20, ((12, 1), (3, 5)))])
    assert [flow.per_hour for flow in fitted.settings.flows] == [7, 30, 20]
    assert first_guess(fitted).text == TOWN
    kept = roadsim.parse_map(re.sub("(30 an hour).*", r"\1", fitted.text))
    assert [flow.per_hour for flow in first_guess(kept).settings.flows] == [1000, 30]


def test_a_town_with_no_trips_gets_some_that_a_new_fit_replaces():
    guess = first_guess(roadsim.parse_map(TOWN.split("\n\n")[1].replace("A", "-")))
    fitted = with_fit(guess, dict.fromkeys(sources_of(guess)[0].rates, 55.0), [])
    assert [flow.per_hour for flow in fitted.settings.flows] == [55]
    assert first_guess(fitted).text == guess.text
