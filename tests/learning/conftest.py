import pytest

from blackjack.learning import practice


@pytest.fixture(autouse=True)
def seeded_practice():
    practice.chance.seed(1)
