import logging

import pytest


@pytest.fixture
def no_warnings(caplog):
    """Ordinary play logs none. A test that provokes one clears the log."""
    yield
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.WARNING] == []
