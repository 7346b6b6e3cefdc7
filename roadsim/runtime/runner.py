"""A game on a thread of its own. Requests go in by one queue, and posts come out by another."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeVar

from roadsim.errors import RoadsimError
from roadsim.games.dispatch.calls import News
from roadsim.runtime.bulletin import Bulletin, Interest, Reporter
from roadsim.runtime.pace import Pace
from roadsim.runtime.recorder import Recorder
from roadsim.sim.events import Event

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

T = TypeVar("T")

_SEALING_S: Final = 0.5  # between two endings of a recording
_SEALING_SHARE: Final = 0.05  # of the time, at most, since a large world is slow to hash


class Post(NamedTuple):
    """A bulletin, with what has happened since the one before."""

    bulletin: Bulletin
    events: list[Event]
    news: list[News]
    warnings: list[str]
    replies: list[Callable[[], None]]  # for whoever collects the post to call


class _Request(NamedTuple):
    job: Callable[[Game], Any]
    answer: Future[Any]
    then: Callable[[Future[Any]], None] | None


class Runner:
    """Only its thread touches the game, and no method but `wait` and `join` blocks."""

    def __init__(
        self, start: Callable[[], Game], stopwatch: Callable[[], float] = time.perf_counter
    ) -> None:
        self.has_begun = False  # whether there is a game, and a first post from it
        self._stopwatch = stopwatch
        self._pace, self._reporter = Pace(stopwatch), Reporter()
        self._requests: deque[_Request] = deque()
        self._posts: deque[Post] = deque()
        self._change = threading.Condition()
        self._is_busy, self._is_closed = True, False
        self._failure: BaseException | None = None
        self._recorder: Recorder | None = None
        self._sealing_due_s = 0.0
        self._at_the_end = ExitStack()
        self._thread = threading.Thread(target=self._run, args=(start,), name="world", daemon=True)
        self._thread.start()

    def ask(
        self, job: Callable[[Game], T], then: Callable[[Future[T]], None] | None = None
    ) -> Future[T]:
        """Have a job done between two steps. `then` comes with the first post that shows it."""
        answer: Future[T] = Future()
        with self._change:
            if self._is_closed:
                answer.set_exception(RoadsimError("This game has ended."))
            else:
                self._requests.append(_Request(job, answer, then))
                self._change.notify_all()
        return answer

    def advance(self, dt_s: float, speed: float) -> None:
        self.ask(lambda _: self._pace.add(dt_s, speed))

    def step_once(self) -> None:
        self.ask(lambda _: self._pace.show_present())
        self.ask(lambda game: game.step())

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

    def collect(self) -> Iterator[Post]:
        self.check()
        for _ in range(len(self._posts)):
            yield self._posts.popleft()

    @property
    def is_settled(self) -> bool:
        """Whether there is nothing more to collect, now or later."""
        with self._change:
            return not (self._is_busy or self._requests or self._posts or self._failure)

    def wait(self, timeout_s: float | None = None) -> None:
        """Until all that was asked is done and posted."""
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
                game = start()
                del start
                self._publish(game, [])
                self.has_begun = True
                while count := self._await_requests():
                    replies = [reply for _ in range(count) if (reply := self._serve(game))]
                    self._pace.run(game.step)
                    self._publish(game, replies)
                    self._seal()
        except BaseException as error:
            self._failure = error
        with self._change:
            self._is_busy, self._is_closed = False, True
            while self._requests:
                self._requests.pop().answer.set_exception(RoadsimError("This game has ended."))
            self._change.notify_all()

    def _await_requests(self) -> int:
        """Returns how many there are, and 0 at the end."""
        with self._change:
            self._is_busy = False
            self._change.notify_all()
            self._change.wait_for(lambda: self._requests or self._is_closed)
            self._is_busy = True
            return len(self._requests)

    def _serve(self, game: Game) -> Callable[[], None] | None:
        job, answer, then = self._requests.popleft()
        try:
            answer.set_result(job(game))
        except Exception as error:
            answer.set_exception(error)
            return partial(then, answer) if then else answer.result  # so that it is raised
        return partial(then, answer) if then else None

    def _publish(self, game: Game, replies: list[Callable[[], None]]) -> None:
        bulletin = self._reporter.bulletin(game, self._pace.blend, self._pace.lagging_speed)
        news = game.shift.take_news() if game.shift else []
        self._posts.append(Post(bulletin, game.take_events(), news, game.take_warnings(), replies))

    def _seal(self) -> None:
        began_s = self._stopwatch()
        if self._recorder and (self._recorder.lacks_ending or began_s >= self._sealing_due_s):
            self._recorder.seal()
            cost_s = self._stopwatch() - began_s
            self._sealing_due_s = began_s + max(_SEALING_S, cost_s / _SEALING_SHARE)
