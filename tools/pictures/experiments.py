"""Makes the picture of docs/experiments.md: python -m tools.pictures.experiments

It needs Chromium on the path.
"""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image

import roadsim

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def main():
    with tempfile.TemporaryDirectory() as folder:
        page, shot = Path(folder, "report.html"), Path(folder, "report.png")
        roadsim.compare("filter-before", "filter-after", report=page)
        flags = "--headless --no-sandbox --disable-background-networking --hide-scrollbars"
        size = "--window-size=1040,1200"
        subprocess.run(["chromium", *flags.split(), size, f"--screenshot={shot}", page], check=True)
        image = Image.open(shot).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3)
        image.save(IMAGES / "experiments-report.png", optimize=True)


if __name__ == "__main__":
    main()
