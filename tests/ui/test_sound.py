import numpy as np
import pytest

from roadsim.ui.kit import sound
from roadsim.ui.kit.sound import MOST_VOICES, RATE_HZ, RECIPES, Sounds


@pytest.fixture
def sounds(monkeypatch):
    """Real players, on pyglet's silent driver if there is no other."""
    monkeypatch.setattr(sound, "has_audio_device", lambda: True)
    sounds = Sounds()
    yield sounds
    sounds.close()


def loudest_hz(samples):
    return np.fft.rfftfreq(len(samples), 1 / RATE_HZ)[np.abs(np.fft.rfft(samples)).argmax()]


@pytest.mark.parametrize("name", RECIPES)
def test_a_sound_is_audible_and_neither_clips_nor_pops(name):
    samples = RECIPES[name]()
    assert 0.1 < np.abs(samples).max() < 1
    assert abs(samples[0]) < 0.04 and abs(samples[-1]) < 0.001


def test_the_siren_rises_and_falls_and_the_explosion_is_deep():
    pitches = [loudest_hz(part) for part in np.array_split(sound.siren(), 15)]
    assert pitches[0] < 700 and pitches[7] > 1100 and pitches[-1] < 700
    assert loudest_hz(sound.explosion()) < 200


def test_a_storm_of_sounds_keeps_to_a_few_voices(sounds):
    for _ in range(3 * MOST_VOICES):
        sounds.explosion(0.001)
    assert len(sounds.voices) == MOST_VOICES and sounds.voices[-1].playing


def test_muting_stops_what_plays_and_starts_nothing_until_it_ends(sounds):
    sounds.siren(0.001)
    wail = sounds.wail
    assert wail.playing
    sounds.muted = True
    sounds.siren(0.001)
    sounds.click()
    assert not wail.playing and sounds.wail is None and not sounds.voices
    sounds.muted = False
    sounds.siren(0.001)
    assert sounds.wail.playing


def test_no_device_means_silence(monkeypatch):
    monkeypatch.setattr(sound.media, "get_audio_driver", lambda: None)
    sounds = Sounds()
    sounds.click()
    sounds.siren(1)
    assert not sounds.voices and sounds.wail is None


def test_a_device_that_is_unplugged_means_silence(sounds, monkeypatch):
    def unplugged(self):
        raise OSError("the device is gone")

    monkeypatch.setattr(sound.media.Player, "play", unplugged)
    sounds.explosion()
    sounds.siren(1)
    assert not sounds.voices and sounds.wail is None


def test_the_siren_repeats_with_no_gap(sounds):
    sounds.siren(0.001)
    assert sounds.wail.source.duration is None, "a player falls silent at a source's end"
    source, once = sound.Endless("siren"), sound.siren()
    played = b"".join(source.get_audio_data(4097).data for _ in range(100))
    samples = np.frombuffer(played, np.int16) / 32767
    assert len(samples) > 3 * len(once)
    assert samples == pytest.approx(np.resize(once, len(samples)), abs=1e-4)
