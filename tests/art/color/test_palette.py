import io
import struct

import numpy as np
import pytest
from PIL import Image

from roadsim.art.color.palette import read_palette
from roadsim.base.errors import RoadsimError
from tests.art.pcx_files import write_pcx

COLORS = [[255, 254, 0], [10, 5, 1], [17, 34, 51]]
RAW = np.array(COLORS, np.uint8).tobytes()
JASC = "JASC-PAL\r\n0100\r\n3\r\n255 254 0\r\n10 5 1 \r\n17 34 51\r\n"
RIFF_DATA = b"data" + struct.pack("<IHH", 20, 0x300, 3) + b"".join(bytes([*c, 0]) for c in COLORS)


def png(colors, scale=1, mode="RGB"):
    pixels = np.array(colors, np.uint8).repeat(scale, 0).repeat(scale, 1)
    image = Image.fromarray(pixels).convert(mode, palette=Image.Palette.ADAPTIVE)
    image.save(content := io.BytesIO(), "png")
    return content.getvalue()


FILES = {
    "strip.png": png([COLORS]),
    "swatches.png": png([COLORS], 32, "P"),
    "column.png": png([[color] for color in COLORS], 8, "RGBA"),
    "short trailer.act": RAW.ljust(768, b"\0") + b"\0\3",
    "jasc.pal": JASC.encode(),
    "bom.pal": JASC.encode("utf-8-sig"),
    "wide.pal": JASC.encode("utf-16"),
    "gimp.gpl": b"GIMP Palette\nName: x\nColumns: 2\n#\n255 254   0\tSun\n 10 5 1\n17\t34\t51 2nd",
    "riff.pal": b"RIFF\0\0\0\0PAL " + RIFF_DATA + bytes(4),
    "chunks.pal": b"RIFF\0\0\0\0PAL note\3\0\0\0abc\0" + RIFF_DATA,
    "counted.act": RAW.ljust(768, b"\0") + b"\0\3\xff\xff",
    "list.hex": b"fffe00\n0a0501\n112233\n",
    "css.txt": b"# Mine\n#FFFE00, #0a0501ff, #123 // three\n",
    "paint.txt": b"; Paint.NET\nFFFFFE00\nFF0A0501\nFF112233",
}


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content)
        return read_palette(tmp_path / name).tolist()

    return read


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_colors(read, name):
    assert read(name, FILES[name]) == COLORS


@pytest.mark.parametrize("start", [RAW, RAW[3:], b"\xef\xbb\xbf", b"abc"])
def test_raw_colors_that_start_like_another_format_are_still_raw(read, start):
    content = (start + bytes(range(1, 256)) * 4)[:768]
    assert read("a.pal", content) == np.reshape(list(content), (256, 3)).tolist()


def test_six_bit_values_are_scaled_except_in_act_files(read):
    content = bytes([0, 32, 63]) * 256
    assert read("a.pal", content)[0] == [0, 130, 255]
    assert read("a.act", content)[0] == [0, 32, 63]


def test_a_hex_list_as_long_as_a_raw_palette_is_still_a_list(read):
    assert read("a.pal", b"102030\r\n" * 96) == [[16, 32, 48]] * 96


def test_swatches_in_rows_keep_their_order_and_their_repeats(read):
    rows = [[COLORS[0], COLORS[0], COLORS[1]], COLORS]
    assert read("a.png", png(rows, 4)) == rows[0] + rows[1]


def test_a_pcx_file_lends_its_palette(tmp_path):
    write_pcx(tmp_path / "a.pcx", np.zeros((2, 2), np.uint8), np.array(COLORS, np.uint8))
    assert read_palette(tmp_path / "a.pcx")[:3].tolist() == COLORS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a palette"),
        (b"ASEF\0\1\0\0\0\0\0\0".ljust(48, b"\0"), "ASE file.*Export it as GPL"),
        (FILES["strip.png"][:50], "damaged"),
        (png(np.arange(900).reshape(1, 300, 3) % 251), "a picture, not a strip"),
        (png([COLORS], 600), "1,000,000 pixels"),
        (bytes(700), "a raw one has 768"),
        (JASC.replace("\n3", "\n4").encode(), ":3:1: this says 4 colors, but 3 follow"),
        (JASC.replace("255", "256").encode(), ":4:1: .* not a color"),
        (b"GIMP Palette\n", "0 colors"),
        (b"ffffff\n" * 257, "257 colors"),
        (b"ffffff\n  ffffff fffffg", ":2:10: .* not a color"),
        (FILES["riff.pal"][:-8], "no whole palette"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_palette_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(RoadsimError, match=cause):
        read("a.pal", content)
