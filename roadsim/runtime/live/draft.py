"""A running game's map, as it is built on: its undo history, and how it stands to its file."""

from __future__ import annotations

import zlib
from dataclasses import replace
from typing import Final, NamedTuple

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import Tile
from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import with_text
from roadsim.mapfile.edit.enlarging import shift_between
from roadsim.runtime.live.timeline import Timeline
from roadsim.runtime.storage.map_saving import Saved, save_map
from roadsim.runtime.storage.spare_copies import LostWork, SpareCopy

_MOST_HISTORY_BYTES: Final = 256_000_000  # of packed texts


class DraftStatus(NamedTuple):
    city: CityMap  # in the present
    saved: CityMap  # whose source is the map's file, if it has one
    is_unsaved: bool = False
    can_undo: bool = False
    can_redo: bool = False


class Draft:
    def __init__(
        self, timeline: Timeline, lost: LostWork | None = None, is_kept: bool = True
    ) -> None:
        """Work that is not kept, as on a puzzle, never counts as unsaved."""
        self._timeline, self._game, self._is_kept = timeline, timeline.live, is_kept
        self._saved = lost.saved if lost else self._game.city
        self._undone: list[bytes] = []
        self._former = [_packed(lost.saved)] if lost else []
        self._is_unsaved = self._is_spare_stale = lost is not None
        self._spare = SpareCopy(lost.file if lost else None)

    @property
    def status(self) -> DraftStatus:
        history = bool(self._former), bool(self._undone)
        return DraftStatus(self._game.city, self._saved, self._is_unsaved, *history)

    def build(self, sketch: Sketch) -> None:
        self._timeline.require_present()
        self._game.require_editable()
        old = self._game.city
        if (new := sketch.applied_to(old)).text != old.text:
            self._revise(new)
            self._remember(old)

    def undo(self) -> None:
        self._turn_to(self._former, self._undone, "undo")

    def redo(self) -> None:
        self._turn_to(self._undone, self._former, "redo")

    def play_on(self) -> bool:
        """From the past that is shown. True if that has taken edits back, as one step to undo."""
        old = self._game.city
        self._timeline.resume()
        if is_changed := self._game.city is not old and self._game.city.text != old.text:
            self._remember(old)
            self._note_change()
        return is_changed

    def start_afresh(self) -> None:
        """With new traffic on these streets, and none of the queues that the former ones left."""
        self._timeline.start_afresh()

    def save(self) -> Saved:
        saved = save_map(city := self._game.city, self._saved)
        self._saved = replace(city, source=saved.path, typed=city.text)
        self._note_change()
        return saved

    def reload(self, city: CityMap, offset: Tile) -> None:
        """Follow the file, which an editor has changed."""
        if self._is_unsaved:
            raise RoadsimError(
                "this file has changed, and you have unsaved work here. Both are safe:"
                " saving puts yours in a copy.",
                city.source,
            )
        self._game.reload(city, offset)
        self._timeline.forget()
        self._saved, self._former, self._undone = city, [], []

    def keep_spare_copy(self) -> None:
        """Apart from the edit itself, which need not wait for the disk."""
        if self._is_spare_stale:
            self._is_spare_stale = False
            if not self._is_unsaved:
                self._spare.delete()
                return
            try:
                self._spare.write(self._game.city, self._saved)
            except RoadsimError as error:
                self._game.warn(error.message)

    def abandon(self) -> None:
        """The player has chosen not to save."""
        self._is_spare_stale = False
        self._spare.delete()

    def close(self) -> None:
        self.keep_spare_copy()
        self._spare.let_go()

    def _turn_to(self, taken: list[bytes], given: list[bytes], verb: str) -> None:
        if not taken:
            raise RoadsimError(f"There is nothing to {verb}.")
        old = self._game.city
        self._revise(with_text(old, zlib.decompress(taken[-1]).decode(errors="surrogatepass")))
        taken.pop()
        given.append(_packed(old))

    def _revise(self, city: CityMap) -> None:
        if (offset := shift_between(self._game.city, city)) is None:
            self._timeline.do(lambda game: game.revise(city))
        else:  # no order tells a change of size
            self._timeline.require_present()
            self._game.require_editable()
            self._game.reload(city, offset)
            self._timeline.forget()
        self._note_change()

    def _remember(self, old: CityMap) -> None:
        self._former.append(_packed(old))
        self._undone = []
        del self._former[: -max(1, _MOST_HISTORY_BYTES // len(self._former[-1]))]

    def _note_change(self) -> None:
        self._is_unsaved = self._is_kept and self._game.city.text != self._saved.text
        self._is_spare_stale = True


def _packed(city: CityMap) -> bytes:
    return zlib.compress(city.text.encode(errors="surrogatepass"), 1)
