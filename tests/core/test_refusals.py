import pickle
import re
from pathlib import Path

import pytest

import blackjack
from tests.support.refusals import REFUSALS, example_of

RAISING = """\
from blackjack.core.refusals import NoSetting
NoSetting(key="decks")
NoSetting()
NoSetting(key=4)
NoSetting(key="decks", value=4)
"""


def test_every_refusal_comes_back_from_the_worker_as_it_was():
    for kind in REFUSALS:
        sent = example_of(kind)
        received = pickle.loads(pickle.dumps(sent))
        assert (type(received), vars(received)) == (kind, vars(sent))


def test_mypy_rejects_a_missing_mistyped_or_unknown_value(tmp_path, monkeypatch):
    mypy = pytest.importorskip("mypy.api", reason="mypy is in the lint group")
    monkeypatch.setenv("MYPYPATH", str(Path(blackjack.__file__).parents[1]))
    report, _, _ = mypy.run(["--config-file=", f"--cache-dir={tmp_path}", "-c", RAISING])
    errors = re.findall(r":(\d+): error: .*\[(.+)\]", report)
    assert errors == [("3", "call-arg"), ("4", "arg-type"), ("5", "call-arg")]
