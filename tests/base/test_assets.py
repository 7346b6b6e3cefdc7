import os
import tempfile

import pytest

from roadsim.base.assets import user_cache_folder

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sets HOME and permission bits")


@pytest.fixture(autouse=True)
def unwritable_home(tmp_path, monkeypatch):
    (tmp_path / "home").touch()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.delenv("ROADSIM_CACHE", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_without_a_home_compiled_code_is_still_kept_between_starts(tmp_path):
    (user_cache_folder() / "kept").touch()
    assert (user_cache_folder() / "kept").exists()
    assert user_cache_folder().parent == tmp_path


def test_a_folder_that_others_can_write_to_is_not_trusted():
    folder = user_cache_folder()
    folder.chmod(0o777)
    assert user_cache_folder() != folder


def test_a_link_is_not_trusted(tmp_path):
    folder = user_cache_folder()
    folder.symlink_to(folder.rename(tmp_path / "elsewhere"))
    assert user_cache_folder() != folder
