"""Traffic that is posed rather than simulated."""

from roadsim.compiled.records import new_rows
from roadsim.mapfile.reader import parse_city
from roadsim.sim.frame import Car

FLYOVER = parse_city("..|..\n..|..\n--x--\n..|..\n..|..")


def sedans(*cars):
    rows = new_rows(Car, len(cars))[:]
    for number, car in enumerate(cars):
        fields = {"model": 2, "length": 4.4, "width": 1.8, "presence": 1}
        fields |= {"last_x": car["x"], "last_y": car["y"]}
        for name, value in (fields | car).items():
            rows[name][number] = value
    return rows
