from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadsim.base.errors import RoadsimError
from roadsim.games.mazes.building import FloorCell, Title
from roadsim.games.mazes.bundled import BUILDINGS
from roadsim.games.mazes.rooms import RoomsGame
from roadsim.games.mazes.rooms_file import MAX_ROOMS, parse_building, read_building
from roadsim.games.mazes.solutions import room_keys

# ########    The hall's east door opens the study's wall, and its west door is the way out.
# #   #  #    The stairs lead to the attic.
# - * - ^#
# # d #  #
# ########
HOUSE = """\
name: House
room: Hall
floor: 1
position: 0,0
outline: E4S2C-1C#1W4N2C-1C#1
outline: SJ3EJ2Cd1
offset: 1,1
second title: Wipe your feet

room: Study
floor: 1
position: 4,0
outline: E3S4W3N4 SJ2EJ2C^1

room: Attic
floor: 2
position: 4,0
outline: E3S4W3N4
"""


def parse(text):
    return parse_building(text, Path("house.rooms"))


def after(keys, text=HOUSE):
    game = RoomsGame(*parse(text))
    game.play(keys)
    return game


@pytest.mark.parametrize(
    ("keys", "position", "found"),
    [
        ("", (1, 2, 2), "Hall"),
        ("www", (1, 2, 1), "Hall"),
        ("s", (1, 2, 2), "Hall"),  # the desk
        ("dd", (1, 4, 2), "Hall"),  # in the doorway
        ("ddd", (1, 5, 2), "Hall Study"),
        ("dddd", (2, 6, 2), "Hall Study Attic"),
    ],
)
def test_walking_finds_rooms(keys, position, found):
    game = after(keys)
    assert (game.position, game.report()["found"]) == (position, found.split())
    assert game.finished == ("Attic" in found)


def test_stairs_drawn_on_one_floor_lead_both_ways():
    building, _ = parse(HOUSE)
    assert dict(building.steps(FloorCell(2, 5, 2)))["d"] == FloorCell(1, 6, 2)
    upside_down = HOUSE.replace("C^", "Cv").replace("floor: 2", "floor: 0")
    assert after("dddd", upside_down).position == FloorCell(0, 6, 2)


def test_the_street_door_does_not_let_the_player_out():
    game = after("aaa")
    assert game.position == (1, 0, 2)
    assert "outside" in game.remark
    assert not after("www").remark


def test_a_star_is_the_start():
    assert after("", HOUSE + "outline: SJ1EJ1C*1").room.name == "Attic"


def test_titles_stand_at_their_offsets_or_else_in_the_middle():
    hall, study, attic = parse(HOUSE + "offset: 1,2\nsecond title: Dust\nsecond offset: 2,3")[
        0
    ].rooms
    assert hall.titles == (Title("Hall", 1, 1), Title("Wipe your feet", 1, 2))
    assert study.titles == (Title("Study", 6, 2, centered=True),)
    assert attic.titles == (Title("Attic", 5, 2), Title("Dust", 6, 3))


def test_the_headquarters_has_three_floors_and_every_room_can_be_found():
    building, start = read_building(BUILDINGS["headquarters"])
    assert (building.floors, len(building.rooms)) == ([1, 2, 3], 21)
    game, keys = RoomsGame(building, start), room_keys(building, start)
    game.play(keys[:-1])
    assert not game.finished
    game.play(keys[-1])
    assert game.finished


@pytest.mark.parametrize(
    "respelled",
    [
        HOUSE.replace(": ", " = "),
        HOUSE.replace("second title", "Second_Title").replace("room", "ROOM"),
        HOUSE.replace("\n", "  ; a note\n\t"),
        HOUSE.replace(",", " , "),
        HOUSE.replace(",", " "),
    ],
    ids=["equals", "case", "comments", "spaced commas", "no commas"],
)
def test_ordinary_spellings_give_the_same_building(respelled):
    (theirs, _), (ours, _) = parse(respelled), parse(HOUSE)
    assert theirs.parts == ours.parts
    assert [room.titles for room in theirs.rooms] == [room.titles for room in ours.rooms]


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("name: House", "My house", "1:1", "setting: value"),
        ("name: House", "floor: 1", "1:8", "no room"),
        ("room: Study", "name: Study", "10:7", "above the first room"),
        ("room: Study", "", "11:8", 'already has its "floor"'),
        ("room: Study", "room:", "10:6", "title"),
        ("floor: 2", "flor: 2", "16:1", 'mean "floor"'),
        ("floor: 2", "floor: top", "16:8", "number"),
        ("floor: 2", "floor: 10", "16:8", "number"),
        ("floor: 2", "", "15:7", "no floor"),
        ("floor: 2", "floor: 3", "10:7", "stairs at 6,2 on floor 1 need free floor"),
        ("position: 0,0", "position: 0", "4:11", "column,row"),
        ("position: 0,0", "position: -1,0", "5:10", "reaches -1,0"),
        ("position: 0,0", "position: 124,0", "5:10", "reaches 128,0"),
        ("Cd1", "Q1", "6:16", "'Q'"),
        ("Cd1", "J9Cd1", "2:7", "offset 11,3 is not within"),
        ("Cd1", "C*2", "2:7", "second start"),
        ("second title: Wipe your feet", "second offset: 1,2", "8:16", "no second title"),
        ("outline: E3S4W3N4\n", "outline: E3S4W3N2\n", "18:10", "encloses nothing"),
        ("outline: E3S4W3N4\n", "", "15:7", "no outline"),
        ("outline: E3S4W3N4\n", "outline: SJ1EJ1 E2S2W2N2\n", "15:7", "boxed in"),
        ("S2C-1C#1", "S4", "10:7", "cannot be reached"),
    ],
)
def test_a_broken_building_is_refused_with_the_place(old, new, place, words):
    with pytest.raises(RoadsimError, match=f"^house.rooms:{place}: .*{words}"):
        parse(HOUSE.replace(old, new))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("; nothing", "no rooms"),
        ("room: A\n" * (MAX_ROOMS + 1), "at most"),
        ("room: A\nfloor: 1\nposition: 0,0\noutline: E120S120W120N120\n" * 7, "cover over"),
        ("room: A\nfloor: 1\nposition: 0,0\noutline: E2S2W2N2 SJ1EJ1Cd1", "free floor"),
    ],
    ids=lambda value: value[:9],
)
def test_an_absurd_building_is_refused(text, words):
    with pytest.raises(RoadsimError, match=words):
        parse(text)


small = st.integers(0, 5)
marks = st.lists(
    st.builds("outline: EJ{}SJ{}C{}1".format, small, small, st.sampled_from("--^vd*#"))
)
room = st.builds(
    "room: R\nfloor: {}\nposition: {},{}\noutline: E2C-1C#2S2C-1C#2W5N5\n{}".format,
    st.integers(1, 2),
    small,
    small,
    marks.map(lambda lines: "\n".join(lines[:2])),
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(room, min_size=2, max_size=4), st.text("wasd", max_size=20))
def test_overlapping_rooms_are_refused_or_can_be_finished_after_any_wandering(rooms, wandering):
    try:
        game = after(wandering, "\n".join(rooms))
    except RoadsimError:
        return
    game.play(room_keys(game.building, game.position))
    assert game.finished
