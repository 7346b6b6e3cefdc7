import pytest


@pytest.fixture(autouse=True)
def short_replays(monkeypatch):
    """These tests read reports. Those of tests/art/test_page.py play them."""
    monkeypatch.setattr("roadsim.experiments.report.replays.LENGTH_S", 1)
