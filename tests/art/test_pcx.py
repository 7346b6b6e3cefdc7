import io
import struct
from itertools import groupby

import numpy as np
import pytest
from PIL import Image

from roadsim.art.pcx import decode_pcx, read_pcx
from roadsim.base.errors import RoadsimError
from tests.art.pcx_files import write_pcx

RNG = np.random.default_rng(1)
PALETTE = RNG.integers(256, size=(256, 3), dtype=np.uint8)
PIXELS = RNG.choice(np.array([0, 12, 191, 192, 194, 255], np.uint8), size=(5, 7))
TAIL = b"\x0c" + PALETTE.tobytes()


def pcx(rows, *, bits=8, stride=8, packed=True, version=5, tail=TAIL, origin=0):
    """A 7x5 file from rows by [y, plane, byte]. Its runs carry on from row to row."""
    box = origin, origin, origin + 6, origin + 4
    header = struct.pack(
        "<4B4H4x48sxBH60x",
        *(10, version, packed, bits, *box, PALETTE[:16].tobytes(), rows.shape[1], stride),
    )
    data = np.pad(rows, ((0, 0), (0, 0), (0, stride - rows.shape[2]))).tobytes()
    if packed:
        runs = [(len(list(run)), value) for value, run in groupby(data)]
        data = b"".join(bytes([v] if n == 1 and v < 192 else [192 + n, v]) for n, v in runs)
    return header + data + tail


@pytest.mark.parametrize(
    "oddity",
    [
        {},
        {"stride": 7},
        {"stride": 20},
        {"packed": False},
        {"origin": 30},
        {"tail": TAIL + b"\x1a"},
        {"tail": TAIL + b"junk"},
        {"tail": b"\0\0\0" + TAIL},
        {"tail": b"\x0c\0" + TAIL + b"\x1a"},
    ],
    ids=lambda oddity: repr(oddity)[:24],
)
def test_an_unusual_file_reads_right(oddity):
    picture = decode_pcx(pcx(PIXELS[:, None], **oddity), None)
    assert picture.pixels.tolist() == PIXELS.tolist()
    assert picture.palette.tolist() == PALETTE.tolist()


def test_a_file_without_a_palette_keeps_its_indices():
    picture = decode_pcx(pcx(PIXELS[:, None], tail=b""), None)
    assert picture.pixels.tolist() == PIXELS.tolist()
    assert not picture.has_palette


def test_sixteen_colors_read_right_in_planes_and_in_nibbles():
    indices = PIXELS % 16
    planes = np.stack([np.packbits(indices >> bit & 1, axis=1) for bit in range(4)], axis=1)
    even = np.pad(indices, ((0, 0), (0, 1)))
    nibbles = (even[:, ::2] << 4 | even[:, 1::2])[:, None]
    for content in (pcx(planes, bits=1, tail=b""), pcx(nibbles, bits=4, tail=b"")):
        assert decode_pcx(content, None).rgb.tolist() == PALETTE[indices].tolist()


@pytest.mark.parametrize("mode", ["RGB", "L", "1"])
def test_pillows_files_read_right(mode):
    image = Image.fromarray(PALETTE[PIXELS]).convert(mode)
    image.save(file := io.BytesIO(), "PCX")
    assert decode_pcx(file.getvalue(), None).rgb.tobytes() == image.convert("RGB").tobytes()


@pytest.mark.parametrize("width", [1, 2, 7, 200])
def test_what_is_written_reads_back(tmp_path, width):
    indices = RNG.integers(256, size=(3, width), dtype=np.uint8)
    indices[1] = 200
    write_pcx(tmp_path / "a.pcx", indices, PALETTE)
    picture = read_pcx(tmp_path / "a.pcx")
    assert picture.pixels.tolist() == indices.tolist()
    assert picture.palette.tolist() == PALETTE.tolist()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG" * 99, "not a PCX file"),
        (pcx(PIXELS[:, None])[:100], "within its header"),
        (pcx(PIXELS[:, None])[:140], "before its last row"),
        (pcx(PIXELS[:, None])[:-5], "palette is cut short"),
        (pcx(PIXELS[:, None, :4], stride=4), "do not suit a width"),
        (pcx(PIXELS[:, None], bits=2), "not supported"),
        (pcx(PIXELS[:, None], bits=4, version=3), "does not say which"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "road.pcx").write_bytes(content)
    with pytest.raises(RoadsimError, match=rf"road\.pcx: .*{cause}"):
        read_pcx(tmp_path / "road.pcx")
