"""Feeds damaged files to a reader. Anything but our own error is a fault, and is raised."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from roadsim.base.errors import RoadsimError


class Attempt(NamedTuple):
    accepted: bool
    cpu_s: float


def attempts(reader, file: Path, seed: int) -> Iterator[Attempt]:
    """Without end. After a fault, `file` holds the input that caused it."""
    rng = Random(seed)
    samples = reader.samples()
    for sample in dict.fromkeys(samples):
        file.write_bytes(reader.wrap(sample))
        reader.read(file)
    while True:
        file.write_bytes(reader.wrap(reader.mutate(rng.choice(samples), samples, rng)))
        started_s = time.process_time()
        try:
            reader.read(file)
            accepted = True
        except RoadsimError as error:
            assert str(error), "an error must say something"
            accepted = False
        yield Attempt(accepted, time.process_time() - started_s)
