"""One page that says whether a change helped, whom and where. It fetches nothing."""

from __future__ import annotations

from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from roadsim.art.replay.page import content_policy
from roadsim.base.files import write_bytes
from roadsim.base.text import printable
from roadsim.experiments.comparison import UNCLEAR, Comparison, StreetVolume, Travelers
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.breakdown import (
    JourneyChange,
    delay_changes,
    journey_changes,
    place_of_greatest_change,
    volume_changes,
)
from roadsim.experiments.judging.edits import edited_lines
from roadsim.experiments.judging.estimates import Estimate, Floats, estimates
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.report.replays import replays_round
from roadsim.experiments.report.street_maps import TEXT_SIZES, StreetMaps
from roadsim.experiments.report.templates import page_of

SAME_S: Final = 5  # a trip or walk whose time changed by less neither gained nor lost
LISTED: Final = 6  # on either side of a table
_BARS: Final = 12  # on either side of the middle one
_BAR_WIDTHS_S: Final = (2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600)


class Bar(NamedTuple):
    change_s: int  # at its middle
    journeys: int


class Spread(NamedTuple):
    """Of the changes in the trips' times, or in the walks'."""

    gained: Estimate  # a percentage, as a change from none
    lost: Estimate
    bars: list[Bar]
    journeys: list[JourneyChange]


def write_report(path: Path, findings: Findings) -> None:
    volumes, delays = volume_changes(findings), delay_changes(findings)
    page = page_of(
        "report/report.html",
        experiment=findings.experiment,
        result=findings.comparison,
        names=_names_of(findings.experiment),
        headline=_headline(findings.comparison, volumes),
        lines=edited_lines(findings.experiment),
        volumes=volumes,
        named_streets=_named_streets(findings, volumes),
        delays=delays,
        maps=StreetMaps(findings, volumes, delays),
        text_sizes=TEXT_SIZES,
        spreads={travelers: _spread(findings, travelers) for travelers in findings.times_s},
        replays=replays_round(place_of_greatest_change(findings), findings),
        policy=content_policy(),
        same_s=SAME_S,
        listed=LISTED,
    )
    write_bytes(path, page)


def _names_of(experiment: Experiment) -> tuple[str, str]:
    """Two versions of a town often share its name, so their files tell them apart."""
    before, after = (
        printable(city.source.name) if city.source else city.name
        for city in (experiment.before, experiment.after)
    )
    return before, after


def _headline(result: Comparison, volumes: list[StreetVolume]) -> str:
    """A filter may empty a street and cost no time, which is not "no clear difference"."""
    has_only_moved = volumes and all(each.verdict == UNCLEAR for each in result.changes.values())
    return (
        "Cars take other streets, with no clear difference in time"
        if has_only_moved
        else result.headline
    )


def _named_streets(findings: Findings, changes: list[StreetVolume]) -> list[StreetVolume]:
    """All the clear changes, and the busiest part of each named street that has none."""
    streets = sorted(findings.comparison.streets, key=lambda street: street.after_per_hour)
    busiest = {street.name: street for street in streets}
    others = busiest.keys() - {"", *(street.name for street in changes)}
    rows = [*changes, *(busiest[name] for name in others)]
    return sorted(rows, key=lambda street: (not street.name, street.name.casefold()))


def _spread(findings: Findings, travelers: Travelers) -> Spread:
    changes_s = [after - before for before, after in findings.times_s[travelers]]
    tallies = np.array([[(each <= -SAME_S).sum(), (each >= SAME_S).sum()] for each in changes_s])
    gained, lost = estimates(np.array([0 * tallies, 100 * tallies]), [[len(c)] for c in changes_s])
    bars = _histogram(np.concatenate(changes_s))
    return Spread(gained, lost, bars, journey_changes(findings, travelers))


def _histogram(changes_s: Floats) -> list[Bar]:
    """The outermost bars take in all that lies beyond."""
    reach_s = np.quantile(abs(changes_s), 0.98)
    width_s = next((s for s in _BAR_WIDTHS_S if s * _BARS >= reach_s), _BAR_WIDTHS_S[-1])
    places = np.rint(changes_s / width_s).clip(-_BARS, _BARS).astype(int) + _BARS
    counts = np.bincount(places, minlength=2 * _BARS + 1).tolist()
    return [Bar((place - _BARS) * width_s, count) for place, count in enumerate(counts)]
