"""Words that people type for a street's rule, and that would become its name."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Final, NamedTuple


class Rule(NamedTuple):
    """What was probably meant."""

    advice: str  # a sentence. With `parts`, it ends in the line that they make
    parts: tuple[str, ...] = ()  # that say it on a street's line

    def told(self, head: str = "", others: Iterable[str] = ()) -> str:
        """With the head of the street's line, and any other parts that it keeps."""
        line = head + ", ".join([*self.parts, *others])
        return f'{self.advice} "{line}".' if self.parts else self.advice


_ROAD = "(?:road|street|lane|way)"
_USERS = (
    "(?:bus(?:es|ses)?|bikes?|(?:bi)?cycles?|cyclists?|trams?|taxis?|trucks?|lorry|lorries|hgvs?"
    "|cars?|(?:motor )?(?:vehicles?|traffic)|pedestrians?|residents?|access|delivery|deliveries)"
)
_COUNT = "(?:[0-9]+|one|two|three|four|five|six|single|double|dual|multi)"
_HEADING = "(?:north|south|east|west|left|right|up|down)(?: ?bound|wards?)?"
_UNIT = "km/h|km ?h|kph|km/hr|kmph|mph|m/s"
_SPEED = rf"(?P<number>[0-9]+(?:\.[0-9]+)?) ?(?P<unit>{_UNIT}|(?:km|kilomet\w+|miles) \w+ h\w*)?"
_OF_SPEED = "(?:speed|limit(?:ed)?|max(?:imum)?|maxspeed|zone|tempo|slow|to|of|is)"

# Each is matched against the whole of a name, in lower case and with spaces between its words.
_LIMITS: Final = (
    re.compile(f"(?:{_OF_SPEED} ?)+{_SPEED}(?: {_OF_SPEED})*"),
    re.compile(f"{_SPEED}(?: {_OF_SPEED})*"),
)
_AT_JUNCTION = 'That is set where roads meet, as in "junction X,Y: {}".'
_OWN_LINE = 'That takes a line of its own, as in "{}".'
_RULES: Final = {
    Rule("For one way only, type > < ^ or v on the street. To close it, write", ("closed",)): (
        f"(?:no entry|do not enter|no access)(?: (?:from the |from )?{_HEADING})?",
    ),
    Rule("To close the street, write", ("closed",)): (
        f"(?:{_ROAD} |is |temporarily )?(?:close|closed|closure|shut|blocked|barred)"
        f"(?: (?:it|off|down|yes|true|{_ROAD}|{_HEADING}|(?:to|for|from|until|at) .*))?",
        "closd|clsoed|colsed|cloesd|clossed|closeed",
        "block|road ?(?:works?|block)|(?:under )?construction",
        "no (?:cars|(?:motor )?(?:vehicles|traffic))|(?:car|traffic) free",
        f"pedestriani[sz]ed|pedestrians?(?: only| zone| {_ROAD})?",
    ),
    Rule(_OWN_LINE.format("barrier X,Y: bollards")): (
        "barriers?|bollards?|(?:modal )?filter(?:ed)?|no (?:through|thru) (?:road|traffic)",
    ),
    Rule(_OWN_LINE.format("barrier X,Y: bus gate")): (
        "bus ?gate|bus(?:es|ses)? only|only bus(?:es|ses)?",
    ),
    Rule(_OWN_LINE.format("lanes X,Y east: any | bus")): ("bus ?(?:lanes?|way)",),
    Rule(_OWN_LINE.format("lanes X,Y east: left | straight right")): (
        "(?:(?:left|right) )?(?:turn|turning) ?lanes?",
    ),
    Rule('A turn is banned if no lane has it, as in "lanes X,Y east: straight right".'): (
        "no (?:(?:left|right) ?)?turns?|(?:left|right) turns? only|no (?:left|right)",
    ),
    Rule("For a one-way street, delete these words and type > < ^ or v on one of its tiles."): (
        f"(?:one|1) ?way(?: (?:{_ROAD}|only|yes|true|traffic))?(?: {_HEADING})?",
        f"{_HEADING} only|(?:north|south|east|west) ?bound",
    ),
    Rule('A street is open both ways unless it has an arrow or "closed", so delete these words.'): (
        f"(?:two|2|both) ?(?:ways?|directions)(?: {_ROAD}| traffic)?",
        "(?:re)?open(?:ed)?|not closed",
    ),
    Rule(_OWN_LINE.format("lanes X,Y east: 2")): (
        f"{_COUNT} ?lanes?(?: (?:{_ROAD}|each way|wide|{_HEADING}))?",
        f"lanes ?{_COUNT}|dual carriageway|extra lanes?",
    ),
    Rule("A lane is for all traffic or for buses, so delete these words."): (
        f"(?:{_USERS}|hov) ?(?:lanes?|path|gate|way)",
        f"{_USERS} only|only {_USERS}|no {_USERS}",
    ),
    Rule("For a limit, give its number, as in", ("30 km/h",)): (
        "slow|slow down|fast|(?:no |speed )?limit",
        "traffic calming|speed (?:bumps?|humps?)|school zone",
    ),
    Rule(_AT_JUNCTION.format("stop")): ("(?:all way |4 way )?stop(?: signs?)?",),
    Rule(_AT_JUNCTION.format("lights")): ("(?:traffic )?(?:lights?|signals?)(?: [0-9 ]+)?",),
    Rule(_AT_JUNCTION.format("main east-west")): (
        f"give way|yield|priority(?: {_ROAD})?|right of way|main (?:east west|north south)",
    ),
    Rule("For a roundabout, delete this word and type o over a junction."): ("roundabout",),
    Rule('That is set for the whole map, as "overtaking: off".'): ("no (?:overtaking|passing)",),
    Rule("A street has no such rule, so delete these words."): (
        "no (?:u ?turns?|parking|stopping|waiting)|toll|private",
    ),
    Rule(_OWN_LINE.format("crossing X,Y: zebra")): (
        "zebra|(?:(?:zebra|pedestrian) )?crossing|crosswalk",
    ),
    Rule(_OWN_LINE.format("crossing X,Y: lights")): ("(?:pelican|puffin) crossing",),
    Rule('A stop belongs to a line, as in "bus 7: A B C every 5 min".'): (
        "bus (?:stop|line|route)(?: [0-9]+)?",
    ),
}
# Streets are really called so, and then have capitals: Bus Lane, Priority Road, Tramway.
_LIKE_A_NAME: Final = re.compile(
    "(?!(?:One|Two|Give|Closed?|Road) )[A-Z][a-z]+ (?:Road|Street|Lane|Way|Gate|Path|Close)"
    "|(?:Bus|Tram|Cycle|Bike|Taxi)(?:way|gate)"
)
_COMMA_LEFT_OUT: Final = re.compile(
    rf"(?P<name>.*?[^\s;:(-])[\s;:(-]+(?P<rule>closed|[0-9.]+ ?(?:{_UNIT}))\)?", re.IGNORECASE
)


def rule_in(name: str) -> Rule | None:
    """The rule that a name of a few words reads like, if any."""
    if _LIKE_A_NAME.fullmatch(name):
        return None
    words = " ".join(re.sub(r"[-‐‑–_:=!()]|\.(?![0-9])", " ", name.lower()).split())
    if limit := next(filter(None, (each.fullmatch(words) for each in _LIMITS)), None):
        unit = limit["unit"] or ""
        unit = "km/h" if unit.startswith("k") else "mph" if unit.startswith("mi") else unit
        return Rule("For a limit, write", (f"{limit['number']} {unit}".strip(),))
    for rule, patterns in _RULES.items():
        if re.fullmatch("|".join(patterns), words):
            return rule
    if both := _COMMA_LEFT_OUT.fullmatch(name):
        return Rule("For a name and a rule, write", (both["name"], both["rule"]))
    return None
