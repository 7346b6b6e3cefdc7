"""Towns in several spellings, and random things to build in them."""

import numpy as np

from roadsim.city.grid import ACROSS, ISLAND, UPRIGHT
from roadsim.city.settings import FlyoverSetting, JunctionControl, JunctionSetting, StreetSetting
from roadsim.mapfile.building import sketches
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.edit.respell import Spelling, respelled
from roadsim.mapfile.reader import parse_map

TYPED = """\
; a note
name: Sketchley
Street A : Mühle Lane, 30 km/h  ; kept
street 12,8: "Back; Alley", closed
junction B: lights 20 10
junction 9,8: stop
junction F: over east-west
trips C to 2,2: 100 an hour

  ..................
  .+---A---+------+.
  .|1111   |22~~22|
  C+-->----B------+-
; a note
  .|.......|..~~..|.
  .|..o----F-\\....|.
  .|.......|.\\\\...|.
  .|.......|..\\-..|.
  .+-------+------+.

  tt
"""
TOWNS = {
    "typed": TYPED,
    "boxes": respelled(parse_map(TYPED), Spelling.BOX).decode(),
    "empty": "; a note\ndrive: left\n" + "............\n" * 9,
}


def any_sketch(dice, city):
    def among(chosen):
        y, x = dice.choice(np.argwhere(chosen).tolist() or [(0, 0)])
        return x, y

    def near(tile, reach):
        return tuple(each + dice.randint(-reach, reach) for each in tile)

    tile, counts = among(city.tiles >= 0), np.bitwise_count(city.arms)
    start, street = dice.choice([tile, among(counts > 0)]), among(counts == 2)
    name, limit = dice.choice(["", "Łąka", "A, B", "closed"]), dice.choice([None, 20 / 3.6])
    control = dice.choice(list(JunctionControl))
    greens = dice.choice([None, (12.0, 30.0)]) if control is JunctionControl.LIGHTS else None
    kind = dice.choice(list(RoadKind))
    road = sketches.Road(kind, start, near(start, 5), dice.random() < 0.3)
    return dice.choice(
        [
            *[road] * 5,
            *[sketches.Bulldoze(start, near(start, 2))] * 2,
            sketches.Paint(tile, near(tile, 2), dice.randrange(16, 26)),
            sketches.Roundabout(start),
            sketches.PlainJunction(among(city.tiles == ISLAND)),
            sketches.Crossroads(among(city.upper_arms)),
            sketches.Direction((street, dice.randrange(4)), dice.choice([-1, 0, 1])),
            sketches.StreetRules(StreetSetting(street, name, limit, dice.random() < 0.3)),
            sketches.UpperRoad(
                FlyoverSetting(among(city.upper_arms), dice.choice([ACROSS, UPRIGHT]))
            ),
            sketches.JunctionRules(JunctionSetting(among(counts > 2), control, greens)),
        ]
    )
