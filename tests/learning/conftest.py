import random

import pytest

from blackjack.learning import challenge, practice


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    for module in (practice, challenge):
        monkeypatch.setattr(module, "chance", random.Random(1))
