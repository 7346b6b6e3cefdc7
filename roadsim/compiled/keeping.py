"""Has numba keep each kernel in our cache, sealed against damage."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from numba import config

from roadsim.compiled.cache import cache_folder, seal_of
from roadsim.compiled.internals import internal
from roadsim.compiled.sources import layers_behind


def keep_on_disk(kernel: Any) -> None:
    usual, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, f"{__name__}.Locator"
    with suppress(RuntimeError):  # there is nowhere to write
        kernel.enable_caching()
        _seal_files_of(kernel._cache)
        _load_lightly(kernel._cache)
    config.CACHE_LOCATOR_CLASSES = usual


class Locator(internal("caching:InTreeCacheLocator")):  # type: ignore[misc]
    """Files a kernel by its package and not by its path, so that like installations share it."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Locator | None:
        if folder := cache_folder(layers_behind(function.__module__)):
            locator = cls(function, file)
            locator._cache_path = str(folder / function.__module__.rpartition(".")[0])
            with suppress(OSError):
                locator.ensure_cache_path()
                return locator
        return None


def _seal_files_of(store: Any) -> None:
    """Have numba end each file with a checksum, and carry on if it cannot write one."""
    open_plain, save = store._cache_file._open_for_write, store.save_overload

    @contextmanager
    def open_sealed(path: str) -> Iterator[io.BytesIO]:
        yield (content := io.BytesIO())
        with open_plain(path) as file:
            file.write(content.getvalue() + seal_of(content.getvalue()))

    def save_if_possible(*arguments: Any) -> None:
        with suppress(OSError):
            save(*arguments)

    store._cache_file._open_for_write, store.save_overload = open_sealed, save_if_possible


def _load_lightly(store: Any) -> None:
    """numba would first import all that it could compile, which takes 0.4 s and 65 MB."""

    def load(*arguments: Any) -> Any:
        with suppress(OSError):
            return store._load_overload(*arguments)

    store.load_overload = load
