"""Ways to damage a valid file."""

import re
from random import Random

AWKWARD = [
    *(b"\0", b"\xff", b"\x1a", b"\t", b"\r", b"\n", b" ", b";", b":", b",", b'"', b"[", b"{"),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"\\ud800", b"\x1b[2J", b"../", b"null"),
    *(text.encode() for text in ("╬", "╞", "É", "Õ", "\xa0", "²", "٣", "\u0301", "😀", "İ")),
]
NUMBERS = [b"0", b"-1", b"255", b"4097", b"1e999", b"nan", b"1e-9", b"2147483648", b"9" * 5000]
NUMBER = re.compile(rb"(?<=[ ,])[0-9]{1,6}(?![0-9])")  # and not the buildings of a grid
WORD = re.compile(rb"[A-Za-z][a-z-]+")


def mutated(sample: bytes, others: list[bytes], rng: Random) -> bytes:
    content = bytearray(sample)
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        # Headers hold the sizes and counts, so they get more than their share.
        start = rng.randint(0, min(len(content), rng.choice([128, len(content), len(content)])))
        end = min(len(content), start + rng.choice([1, 2, 4, 16, 200]))
        match rng.randrange(10):
            case 0:
                content[start:end] = rng.randbytes(end - start)
            case 1:
                content[start:end] = bytes([rng.choice([0, 1, 0x7F, 0x80, 0xFF])]) * (end - start)
            case 2:
                content[start : start + 1] = bytes([rng.choice(sample)])
            case 3:
                del content[start : rng.choice([end, end, len(content)])]
            case 4:
                content[start:start] = rng.choice(AWKWARD) * rng.choice([1, 1, 1, 3000])
            case 5:
                content[start:start] = content[start:end] * rng.choice([1, 2, 300])
            case 6:
                content[start:end] = rng.choice(others)[start:end]
            case 7 if numbers := list(re.finditer(rb"\d+", bytes(content))):
                content[slice(*rng.choice(numbers).span())] = rng.choice(NUMBERS)
            case 8:
                lines = content.split(b"\n")
                lines.insert(rng.randrange(len(lines)), lines.pop(rng.randrange(len(lines))))
                content = bytearray(b"\n".join(lines))
            case _ if start < len(content):
                content[start] ^= 1 << rng.randrange(8)
    return bytes(content)


def reworded(sample: bytes, others: list[bytes], rng: Random) -> bytes:
    """Damage that often still reads: a number a little off or far off, or another word."""
    for _ in range(rng.choice([1, 1, 2])):
        kind = rng.choice([NUMBER, NUMBER, NUMBER, WORD])
        word = rng.choice(list(kind.finditer(sample)))
        if kind is NUMBER:
            near = b"%d" % abs(int(word[0]) + rng.randint(-3, 3))
            new = rng.choice([near, near, near, b"%d" % 10 ** rng.randrange(7)])
        else:
            new = rng.choice(WORD.findall(rng.choice(others)))
        sample = sample[: word.start()] + new + sample[word.end() :]
    return sample
