"""Every sound, computed from sine waves and noise. With no audio device, all is silent."""

from __future__ import annotations

import io
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Final

import numpy as np
from numpy.typing import NDArray
from pyglet import media
from pyglet.media.codecs import AudioData, AudioFormat

RATE_HZ: Final = 22_050
MOST_VOICES: Final = 8

Samples = NDArray[np.float64]  # from -1 to 1


def _times(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE_HZ), dtype=float) / RATE_HZ


def _peaking_at(peak: float, samples: Samples) -> Samples:
    return samples * (peak / float(np.abs(samples).max()))


def _dying(samples: Samples, decay_s: float) -> Samples:
    """Starts and ends at rest, or the speaker would pop."""
    t = _times(len(samples) / RATE_HZ)
    envelope: Samples = np.minimum(t / 0.002, 1) * np.exp(-t / decay_s) * (1 - t / t[-1])
    return samples * envelope


def _noise(seconds: float, cutoff_hz: float) -> Samples:
    white = np.random.default_rng(1).standard_normal(len(_times(seconds)))
    hertz = np.fft.rfftfreq(len(white), 1 / RATE_HZ)
    muffled = np.fft.irfft(np.fft.rfft(white) / (1 + (hertz / cutoff_hz) ** 2), len(white))
    return _peaking_at(1, muffled)


def siren() -> Samples:
    """One rise and fall. It holds a whole number of waves, so it loops without a seam."""
    t = _times(3.0)
    pitch_hz = 900 - 280 * np.cos(2 * np.pi * t / 3.0)
    phase = 2 * np.pi * np.cumsum(pitch_hz) / RATE_HZ
    return _peaking_at(0.12, np.sin(phase) + 0.2 * np.sin(2 * phase) + 0.12 * np.sin(3 * phase))


def explosion() -> Samples:
    t = _times(1.8)
    thump = np.sin(2 * np.pi * np.cumsum(38 + 90 * np.exp(-t / 0.07)) / RATE_HZ)
    crack, roar = _dying(_noise(1.8, 2500), 0.08), _dying(_noise(1.8, 240), 0.7)
    return _peaking_at(0.75, np.tanh(0.8 * _dying(thump, 0.25) + 1.2 * crack + 2 * roar))


def nuke() -> Samples:
    """A crack, a boom that falls away, a rumble that rolls on, and the patter of scraps."""
    t = _times(5.0)
    boom = np.sin(2 * np.pi * np.cumsum(32 + 130 * np.exp(-t / 0.16)) / RATE_HZ)
    crack, roar = _dying(_noise(5.0, 4000), 0.1), _dying(_noise(5.0, 420), 0.7)
    rumble = _dying(_noise(5.0, 110), 3.0) * (1 + 0.35 * np.sin(2 * np.pi * 1.7 * t))
    mix = np.tanh(1.4 * _dying(boom, 0.7) + 1.8 * crack + 2.6 * roar + 3.2 * rumble)
    for at_s, hertz in np.random.default_rng(1).uniform((1.3, 900), (2.6, 3200), (14, 2)):
        clink = _dying(np.sin(2 * np.pi * hertz * _times(0.1)), 0.02)
        mix[len(_times(at_s)) :][: len(clink)] += 0.07 * clink
    return _peaking_at(0.8, mix)


def click() -> Samples:
    return _peaking_at(0.25, _dying(np.sin(2 * np.pi * 1500 * _times(0.04)), 0.007))


def chime(*notes_hz: float) -> Samples:
    t, apart = _times(0.45), len(_times(0.09))
    tune = np.zeros(len(t) + apart * (len(notes_hz) - 1))
    for index, note_hz in enumerate(notes_hz):
        bell = np.sin(2 * np.pi * note_hz * t) + 0.25 * np.sin(4 * np.pi * note_hz * t)
        tune[index * apart :][: len(t)] += _dying(bell, 0.14)
    return _peaking_at(0.25, tune)


RECIPES: Final[dict[str, Callable[[], Samples]]] = {
    "siren": siren,
    "explosion": explosion,
    "nuke": nuke,
    "click": click,
    "call": partial(chime, 988, 784),
    "gain": partial(chime, 523, 659, 784),
    "loss": partial(chime, 294, 220),
}


@cache
def _pcm(name: str) -> bytes:
    return (RECIPES[name]() * 32767).astype(np.int16).tobytes()


class Endless(media.StreamingSource):
    """A sound over and over. A player's own `loop` falls silent while it starts again."""

    def __init__(self, name: str) -> None:
        self.audio_format = AudioFormat(1, 16, RATE_HZ)  # type: ignore[assignment]
        self._pcm, self._played_bytes = _pcm(name), 0

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData:
        count = max(2, int(num_bytes) // 2 * 2)
        start = self._played_bytes % len(self._pcm)
        piece = (self._pcm * ((start + count) // len(self._pcm) + 1))[start : start + count]
        self._played_bytes += count
        return AudioData(piece, count)


@cache
def _source(name: str) -> media.Source:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        writer.writeframes(_pcm(name))
    file.seek(0)
    return media.load(f"{name}.wav", file, streaming=False)


def has_audio_device() -> bool:
    driver = media.get_audio_driver()  # type: ignore[no-untyped-call]
    return driver is not None and type(driver).__name__ != "SilentDriver"


class Sounds:
    def __init__(self) -> None:
        self.voices: list[media.Player] = []
        self.wail: media.Player | None = None
        self._muted = False
        self._working = has_audio_device()

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._muted = muted
        if muted:
            self.close()

    def click(self) -> None:
        self.play("click")

    def explosion(self, loudness: float = 1.0) -> None:
        self.play("explosion", loudness)

    def play(self, name: str, loudness: float = 1.0) -> None:
        if self._working and not self._muted and loudness > 0:
            with self._forgiving():
                if len(self.voices) == MOST_VOICES:
                    _silence(self.voices.pop(0))
                self.voices.append(_voice(_source(name), loudness))

    def siren(self, loudness: float) -> None:
        """Call this each frame, with 0 for no siren."""
        with self._forgiving():
            if self.wail is None:
                if self._working and not self._muted and loudness > 0:
                    self.wail = _voice(Endless("siren"), loudness)
            elif loudness > 0:
                self.wail.volume = min(loudness, 1.0)
            else:
                wail, self.wail = self.wail, None
                _silence(wail)

    def close(self) -> None:
        """Stop whatever is playing."""
        self.siren(0)
        with self._forgiving():
            while self.voices:
                _silence(self.voices.pop())

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            # A device can vanish in mid-game, and each driver then raises errors of its own.
            self._working = False


def _voice(source: media.Source, loudness: float) -> media.Player:
    player = media.Player()
    player.queue(source)
    player.volume = min(loudness, 1.0)
    player.play()
    return player


def _silence(player: media.Player) -> None:
    player.pause()
    player.delete()
