"""The two questions that keep a map's unsaved changes from being lost."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial

from roadsim.runtime.plan import Plan
from roadsim.runtime.storage.spare_copies import LostWork, SpareCopy, find_lost_work
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.questions import Question
from roadsim.ui.kit.screen import Host


def ask_before(window: Host, leave: Action) -> None:
    game = next((screen for screen in window.screens if screen.has_unsaved_map), None)
    if game is None:
        leave()
        return

    def abandon() -> None:
        game.abandon_map()
        leave()

    if isinstance(window.top, Question):
        window.pop()
    answers: dict[str, Action] = {"Save": partial(game.save_map, leave), "Don't save": abandon}
    words = "You have built on it since it was last saved."
    window.push(Question(window, "Save this map first?", words, answers))


def offer_lost_work(window: Host) -> None:
    def offer(found: Future[LostWork | None]) -> None:
        if lost := found.result():
            words = f"roadsim ended before your changes to {lost.city.name} were saved."
            answers: dict[str, Action] = {
                "Bring back": partial(window.play, Plan(lost.city, builds=True, lost=lost)),
                "Discard": SpareCopy(lost.file).delete,
            }
            window.push(Question(window, "Unsaved work was found", words, answers, "Later"))

    window.background.submit(find_lost_work, offer)
