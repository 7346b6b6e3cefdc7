"""Sends the player's orders to the world's thread, and hears what came of them."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from roadsim.base.errors import RoadsimError
from roadsim.runtime.live import radio
from roadsim.runtime.live.background import Background
from roadsim.runtime.live.runner import Runner
from roadsim.runtime.storage.saves import write_save
from roadsim.sim.orders import Nuke, Stop
from roadsim.ui.city.state.commands import Answer, Deploy, Fire, Pursue, Send, StandDown, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.hotspots import Action, Command

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

T = TypeVar("T")


@dataclass(frozen=True)
class Sent(Command):
    cars: list[int]  # none, if there is no route
    place_m: Point


@dataclass(frozen=True)
class Say(Command):
    words: str
    topic: str


class Radio:
    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.replies: list[Command] = []  # for the screen to take and do

    def transmit(self, command: Command, state: ScreenState, shift: bool) -> None:
        chosen, last = state.choices.selected, state.choices.last_sent
        match command:
            case Send(tile, queue):
                cars = chosen or ((last,) if queue and last else ())
                self._send(
                    lambda game: radio.send(game, cars, tile, queue),
                    state.frame.city.middle_of(tile),
                )
            case Pursue(suspect) if (car := state.frame.car(suspect)) is not None:
                self._send(lambda game: radio.chase(game, chosen, suspect), state.place_of(car))
            case Deploy(tactic, tile):
                tiles, task = (*state.choices.waypoints, tile), tactic.value
                self._send(
                    lambda game: radio.deploy(game, chosen, task, tiles),
                    state.frame.city.middle_of(tile),
                )
            case StandDown(unit):
                self._ask(lambda game: game.give(Stop(unit)))
            case Answer(call_id):
                self._answer(call_id, state, queue=shift)
            case Fire(int(victim)):
                self._ask(lambda game: game.give(Nuke(victim)))
            case Fire():
                raise RoadsimError("No car there. Click a car, or press Esc to disarm.")
            case Verb.STOP:
                self._ask(lambda game: radio.stop(game, chosen))
            case Verb.FEWER | Verb.MORE:
                self._change_traffic(1 if command is Verb.MORE else -1, state)
            case Verb.STEP:
                self.require_a_game()
                self.runner.step_once()

    def save(self, background: Background, path: Path, then: Action = lambda: None) -> None:
        self.require_a_game()
        snapshot = self.runner.snapshot()
        write = partial(background.elsewhere, write_save, path.absolute())

        def tell(saved: Future[None]) -> None:
            saved.result()
            then()

        background.submit(lambda: write(snapshot.result()), tell, lasting=True)

    def require_a_game(self) -> None:
        if not self.runner.has_begun:
            raise RoadsimError("That has to wait until the traffic has started.")

    def _change_traffic(self, direction: int, state: ScreenState) -> None:
        if state.frame.trips is None:
            change, words = radio.change_traffic, "Traffic: {:,} cars"
        else:
            change, words = radio.change_demand, "Demand: {}% of the usual trips"
        self._ask(lambda game: change(game, direction), lambda n: Say(words.format(n), "traffic"))

    def _answer(self, call_id: int, state: ScreenState, queue: bool) -> None:
        call = next((call for call in state.calls if call.id == call_id), None)
        if call is None:
            return  # it closed after the frame that was clicked on
        if not (call.wants_a_car or state.choices.selected):
            # So that a double click does not pull a second car off its job.
            self.replies.append(Say(f"{state.roster.name_of(call.units[0])} is on it.", "unit"))
            return
        shift = state.standing
        offer = shift.outlooks[call.id].offer if shift and call.id in shift.outlooks else None
        if offer and not (queue or state.choices.selected):  # the very car that its row names
            state = replace(state, choices=state.choices.choosing([offer.unit]))
        self.transmit(
            Pursue(call.suspect) if call.suspect else Send(call.tile, queue), state, queue
        )
        if not queue:
            self.replies.append(Verb.DESELECT)  # or the next call would turn this car back

    def _send(self, job: Callable[[Game], list[int]], place_m: Point) -> None:
        self._ask(job, lambda cars: Sent(cars, place_m))

    def _ask(self, job: Callable[[Game], T], reply: Callable[[T], Command] | None = None) -> None:
        def then(answer: Future[T]) -> None:
            result = answer.result()
            if reply:
                self.replies.append(reply(result))

        self.require_a_game()
        self.runner.order(job, then)
