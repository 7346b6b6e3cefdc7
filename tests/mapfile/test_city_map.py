import pickle

import roadsim
from roadsim.city.city import City
from roadsim.mapfile.city_map import map_of
from roadsim.mapfile.reader import parse_city

TEXT = "; A lane\nname: Lane\n\n  +--+\n  1..2\n"


def test_a_map_keeps_its_text_and_knows_where_each_tile_was_typed():
    city = pickle.loads(pickle.dumps(parse_city(TEXT)))
    assert isinstance(city, roadsim.City) and map_of(city) is city
    assert (city.name, city.text, city.rows) == ("Lane", TEXT, ["╞══╡", "1gg2"])
    assert city.place_of((3, 1)) == (5, 6)


def test_a_city_that_was_never_typed_is_given_a_text_that_reads_back():
    typed = parse_city(TEXT)
    again = parse_city(map_of(City(typed.tiles, typed.settings)).text)
    assert again.has_grid_of(typed) and again.settings == typed.settings
