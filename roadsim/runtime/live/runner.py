"""A game on a thread of its own. Requests go in by one queue, and updates come out by another."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeVar

from roadsim.base.errors import RoadsimError
from roadsim.games.dispatch.calls import News
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.live.game_view import GameView, Interest, Reporter
from roadsim.runtime.live.pace import Pace
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.live.timeline import Timeline
from roadsim.runtime.storage.saves import SavedGame
from roadsim.sim.events import Event

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

T = TypeVar("T")
Then = Callable[[Future[T]], None] | None

_LONGEST_SEEK_S: Final = 0.04  # before a frame is published
_SEALING_S: Final = 0.5  # between two endings of a recording
_SEALING_SHARE: Final = 0.05  # of the time, at most, since a large world is slow to hash
_ENDED: Final = "This game has ended."


class Update(NamedTuple):
    """A game view, with what has happened since the one before."""

    game_view: GameView
    events: list[Event]
    news: list[News]
    warnings: list[str]
    replies: list[Callable[[], None]]  # for whoever collects the update to call
    went_back_to_s: float | None  # what was seen to happen from then on has been given up


class _Request(NamedTuple):
    job: Callable[[Timeline, Draft], Any]
    answer: Future[Any]
    then: Then[Any]


class Runner:
    """Only its thread touches the game, and no method but `wait` and `join` blocks."""

    def __init__(
        self,
        start: Callable[[], Game],
        stopwatch: Callable[[], float] = time.perf_counter,
        open_draft: Callable[[Timeline], Draft] = Draft,
    ) -> None:
        self.has_begun = False  # whether there is a game, and a first update from it
        self._stopwatch = stopwatch
        self._pace, self._reporter = Pace(stopwatch), Reporter()
        self._requests: deque[_Request] = deque()
        self._updates: deque[Update] = deque()
        self._change = threading.Condition()
        self._is_busy, self._is_closed = True, False
        self._failure: BaseException | None = None
        self._recorder: Recorder | None = None
        self._sealing_due_s = 0.0
        self._at_the_end = ExitStack()
        self._open_draft = open_draft
        self._thread = threading.Thread(target=self._run, args=(start,), name="world", daemon=True)
        self._thread.start()

    def ask(self, job: Callable[[Game], T], then: Then[T] = None) -> Future[T]:
        """Have a job done between two steps. `then` comes with the first update that shows it."""
        return self._request(lambda timeline, _: job(timeline.live), then)

    def order(self, job: Callable[[Game], T], then: Then[T] = None) -> Future[T]:
        """The same, for a job that gives orders, so that rewinding shows them."""
        return self._request(lambda timeline, _: timeline.do(job), then)

    def edit(self, job: Callable[[Draft], T], then: Then[T] = None) -> Future[T]:
        return self._request(lambda _, draft: job(draft), then)

    def snapshot(self) -> Future[SavedGame]:
        """Of what is shown, which may be the past."""
        return self._request(lambda timeline, _: timeline.shown.snapshot(), lambda _: None)

    def seek(self, step: int, then: Then[bool]) -> None:
        """Go toward showing a step for a moment. The answer is whether it was reached."""

        def approach(timeline: Timeline, _: Draft) -> bool:
            self._pace.show_present()
            until_s = self._stopwatch() + _LONGEST_SEEK_S
            while not (is_reached := timeline.approach(step)) and self._stopwatch() < until_s:
                pass
            return is_reached

        self._request(approach, then)

    def _request(self, job: Callable[[Timeline, Draft], T], then: Then[T]) -> Future[T]:
        answer: Future[T] = Future()
        with self._change:
            if self._is_closed:
                answer.set_exception(RoadsimError(_ENDED))
            else:
                self._requests.append(_Request(job, answer, then))
                self._change.notify_all()
        return answer

    def advance(self, dt_s: float, speed: float) -> None:
        self.ask(lambda _: self._pace.add(dt_s, speed))

    def step_once(self) -> None:
        self.ask(lambda _: self._pace.show_present())
        self._request(lambda timeline, _: timeline.step(), None)

    def watch(self, interest: Interest) -> None:
        self.ask(lambda _: setattr(self._reporter, "interest", interest))

    def record(self, recorder: Recorder) -> None:
        def begin(game: Game) -> None:
            self._at_the_end.enter_context(recorder.following(game))
            self._recorder = recorder

        self.ask(begin)

    def check(self) -> None:
        """Raise, once, whatever kept the game from starting or has ended it."""
        if failure := self._failure:
            self._failure = None
            raise failure

    def collect(self) -> Iterator[Update]:
        self.check()
        for _ in range(len(self._updates)):
            yield self._updates.popleft()

    @property
    def is_settled(self) -> bool:
        """Whether there is nothing more to collect, now or later."""
        with self._change:
            return not (self._is_busy or self._requests or self._updates or self._failure)

    def wait(self, timeout_s: float | None = None) -> None:
        """Until all that was asked is done and published."""
        with self._change:
            self._change.wait_for(lambda: not (self._is_busy or self._requests), timeout_s)

    def close(self) -> None:
        """Stop, once what has been asked is done."""
        with self._change:
            self._is_closed = True
            self._change.notify_all()

    def join(self) -> None:
        """After `close`, wait until the game is let go. One that is still starting never begins."""
        if self.has_begun:
            self._thread.join()

    # On the world's thread

    def _run(self, start: Callable[[], Game]) -> None:
        try:
            with self._at_the_end:
                timeline = Timeline(start())
                del start
                draft = self._open_draft(timeline)
                self._at_the_end.callback(draft.close)
                self._publish(timeline, draft, [])
                self.has_begun = True
                while count := self._await_requests():
                    replies = [self._serve(timeline, draft) for _ in range(count)]
                    self._pace.run(timeline.step)
                    self._publish(timeline, draft, list(filter(None, replies)))
                    draft.keep_spare_copy()
                    self._seal()
        except BaseException as error:
            self._failure = error
        with self._change:
            self._is_busy, self._is_closed = False, True
            while self._requests:
                self._requests.pop().answer.set_exception(RoadsimError(_ENDED))
            self._change.notify_all()

    def _await_requests(self) -> int:
        """Returns how many there are, and 0 at the end."""
        with self._change:
            self._is_busy = False
            self._change.notify_all()
            self._change.wait_for(lambda: self._requests or self._is_closed)
            self._is_busy = True
            return len(self._requests)

    def _serve(self, timeline: Timeline, draft: Draft) -> Callable[[], None] | None:
        job, answer, then = self._requests.popleft()
        try:
            answer.set_result(job(timeline, draft))
        except Exception as error:
            answer.set_exception(error)
            return partial(then, answer) if then else answer.result  # so that it is raised
        return partial(then, answer) if then else None

    def _publish(self, timeline: Timeline, draft: Draft, replies: list[Callable[[], None]]) -> None:
        game, view = timeline.live, self._reporter.game_view(timeline, draft.status, self._pace)
        news = game.shift.take_news() if game.shift else []
        happened = game.take_events(), news, game.take_warnings()
        self._updates.append(Update(view, *happened, replies, timeline.went_back_to_s))
        timeline.went_back_to_s = None

    def _seal(self) -> None:
        began_s = self._stopwatch()
        if self._recorder and (self._recorder.lacks_ending or began_s >= self._sealing_due_s):
            self._recorder.seal()
            cost_s = self._stopwatch() - began_s
            self._sealing_due_s = began_s + max(_SEALING_S, cost_s / _SEALING_SHARE)
