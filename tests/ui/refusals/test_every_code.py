import re
from pathlib import Path

from tests.support.refusals import REFUSALS


def test_every_refusal_is_provoked_by_a_test_in_this_folder():
    """Ruff allows no unused import, so a refusal that is named here is used."""
    source = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    named = set(re.findall(r"\w+", source))
    assert [kind for kind in REFUSALS if kind.__name__ not in named] == []
