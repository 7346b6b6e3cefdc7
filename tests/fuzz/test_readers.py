from itertools import islice

import pytest

from tools.fuzz.attempts import attempts
from tools.fuzz.readers import READERS, Reader

FILES_EACH = 120
FEWER = {"town": 16}  # each of which is simulated


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_reads_or_raises_our_own_error(tmp_path, name):
    tried = islice(attempts(READERS[name], tmp_path / name, 1), FEWER.get(name, FILES_EACH))
    assert {attempt.accepted for attempt in tried} == {True, False}


def test_the_fuzzer_finds_a_careless_reader(tmp_path):
    careless = Reader(lambda path: int(path.read_bytes()), lambda: [b"42"])
    with pytest.raises(ValueError):
        list(islice(attempts(careless, tmp_path / "number", 1), FILES_EACH))
