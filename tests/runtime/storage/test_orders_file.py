from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadsim.base.errors import RoadsimError
from roadsim.runtime.plan import read_plan
from roadsim.runtime.storage import orders_file
from roadsim.runtime.storage.orders_file import TimedOrder, parse_orders
from roadsim.sim.orders import (
    Block,
    Chase,
    Goto,
    Nuke,
    Patrol,
    Post,
    SetDemand,
    SetTraffic,
    Stop,
    Then,
)

EVERY_VERB = """\
; a morning's work
1.5 goto 1 16,15    ; café
1.5 then 1 4,9
20 chase 2 17

30 stop 2
42 nuke 17
50 traffic 0
55 demand 150%
60 block 1 7,11
61 patrol 2 4,2  12, 6 (4,10)
62 post 1 13,11
"""
MEANING = [
    (30, Goto(1, (16, 15))),
    (30, Then(1, (4, 9))),
    (400, Chase(2, 17)),
    (600, Stop(2)),
    (840, Nuke(17)),
    (1000, SetTraffic(0)),
    (1100, SetDemand(150)),
    (1200, Block(1, (7, 11))),
    (1220, Patrol(2, ((4, 2), (12, 6), (4, 10)))),
    (1240, Post(1, (13, 11))),
]


def meaning(orders):
    return [(timed.step, timed.order) for timed in orders]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_verb_reads_however_the_file_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "run.orders"
    path.write_bytes(EVERY_VERB.replace("\n", line_end).encode(encoding))
    assert meaning(read_plan("classic", path).orders) == MEANING


@pytest.mark.parametrize(
    "line",
    [
        "1.5 GOTO 1 16,15",
        "\t1.50\tgoto\t1\t16,15\t",
        "1.5s goto 1 16, 15",
        "1.5 goto 1 (16, 15)",
        "15e-1 goto 01 16 , 15;now",
        "1.5\xa0goto 1 16,15",
        "1.46 goto 1 16,15",
    ],
)
def test_an_order_may_be_typed_in_many_ways(line):
    assert meaning(parse_orders(line)) == MEANING[:1]


def test_every_verb_is_written_as_it_is_read():
    assert meaning(parse_orders("\n".join(map(str, parse_orders(EVERY_VERB))))) == MEANING


def test_orders_are_sorted_by_time_and_otherwise_keep_their_places():
    orders = parse_orders("9 stop 1\n2 stop 3\n2 stop 2")
    assert [timed.order.car for timed in orders] == [3, 2, 1]


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("goto 1 2,3", 1, "not a time"),
        ("1 patrol 2", 11, "cut short"),
        ("1 patrol 2 4,2 home", 16, "not a tile"),
        ("1 patrol 2" + " 1,1" * 65, 268, "64 waypoints"),
        ("-1 stop 1", 1, "not a time"),
        ("nan stop 1", 1, "not a time"),
        ("1e999 stop 1", 1, "not a time"),
        ("1,5 stop 1", 1, "with a point"),
        ("# note", 1, "semicolon"),
        ("1", 2, "verb must follow"),
        ("1 gotoo 1 2,3", 3, 'Did you mean "goto"'),
        ("1 goto 1", 9, "cut short"),
        ("1 goto 0 2,3", 8, "not a car"),
        ("1 goto 1 2 3", 10, "X,Y"),
        ("1 goto 1 -2,3", 10, "not a tile"),
        ("1 goto 1 2,3,4", 10, "not a tile"),
        ("1 goto 1 2.5,3", 10, "not a tile"),
        ("1 nuke 99999999999", 8, "not a car"),
        ("1 nuke 7 8", 10, "too much"),
        ("1 traffic 1000000000", 11, "number of cars"),
    ],
)
def test_a_mistake_is_named_with_its_place(line, column, words):
    with pytest.raises(RoadsimError) as refusal:
        parse_orders(f"0 stop 1\n{line}\n", Path("run.orders"))
    assert str(refusal.value).startswith(f"run.orders:2:{column}: ")
    assert words in str(refusal.value)


def test_there_is_a_limit_to_the_number_of_orders(monkeypatch):
    monkeypatch.setattr(orders_file, "MOST_ORDERS", 3)
    assert len(parse_orders("1 stop 1\n" * 3)) == 3
    with pytest.raises(RoadsimError, match="limit is 3"):
        parse_orders("1 stop 1\n" * 4)
    with pytest.raises(RoadsimError, match="limit is 3") as refusal:
        parse_orders("not parsed\n; no order\n\n" + "1 stop 1\n" * 4)
    assert refusal.value.line == 6


ids = st.integers(1, 2**31 - 1)
tiles = st.tuples(st.integers(0, 4095), st.integers(0, 4095))
any_order = st.one_of(
    *(st.builds(verb, ids, tiles) for verb in (Goto, Then)),
    *(st.builds(verb, ids) for verb in (Stop, Nuke)),
    st.builds(Chase, ids, ids),
    st.builds(SetTraffic, st.integers(0, 10**6)),
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2 * 10**9), any_order)
def test_a_written_order_reads_back_at_the_very_same_step(step, order):
    assert meaning(parse_orders(str(TimedOrder(step, order)))) == [(step, order)]


@pytest.mark.parametrize("space", ["\xa0", "\u2009", "\u202f", "\u3000", " \u200b", "\ufeff "])
def test_odd_spaces_are_spaces_in_any_order(space):
    text = EVERY_VERB + " \n70 set speed limit: 30 \nand put 1,1 t t\n"
    assert parse_orders(text.replace(" ", space)) == parse_orders(text)


def test_a_name_saved_by_windows_survives(tmp_path):
    (path := tmp_path / "a.orders").write_bytes("1 set street 1,1: Äußere Straße".encode("cp1252"))
    assert read_plan("classic", path).orders[0].order.line.endswith("Äußere Straße")
