"""One look for the plots in the docs."""

from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

IMAGES = Path(__file__).parents[2] / "docs" / "images"
STYLE = {"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False}


@contextmanager
def panels(name, count, rows=1):
    """Rows of axes, saved as a picture in the docs."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(9, 3.4 * rows), layout="constrained")
        yield figure.subplots(rows, count // rows, squeeze=False).ravel()
        figure.savefig(IMAGES / f"{name}.png", dpi=100)
