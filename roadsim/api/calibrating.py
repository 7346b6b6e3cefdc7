"""`roadsim calibrate` as a function."""

from __future__ import annotations

import warnings

from roadsim.api.arguments import FilePath, as_city, as_path
from roadsim.experiments.calibration.calibration import Calibration
from roadsim.experiments.calibration.table import read_table
from roadsim.experiments.experiment import require_page
from roadsim.mapfile.city_map import CityMap


def calibrate(
    city: CityMap | FilePath, counts: FilePath, *, report: FilePath | None = None
) -> Calibration:
    """Fit a map's trips and gateways to a CSV file of traffic counts.

    The result's `city` is the fitted map. `report` is an HTML file to write.
    """
    city, rows = as_city(city), read_table(as_path(counts))
    if report is not None:
        require_page(as_path(report))

    from roadsim.experiments.calibration import calibrating

    result = calibrating.calibrate(city, rows, as_path(counts))
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=2)
    if report is not None:
        from roadsim.experiments.calibration.report import write_report

        write_report(as_path(report), result)
    return result
