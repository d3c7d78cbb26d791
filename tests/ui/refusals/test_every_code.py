import re
from pathlib import Path

from blackjack.core.refusals import Why


def test_every_refusal_is_provoked_by_a_test_in_this_folder():
    source = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    provoked = set(re.findall(r"\bWhy\.(\w+)", source))
    assert [why.name for why in Why if why.name not in provoked] == []
