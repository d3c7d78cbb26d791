"""Expected refusals. Each costs nothing, and is put into words in one place, by `ui/screens/refusals.py`.

A refusal is a class, and its fields are the blanks in its words: `TableFull.seats` fills `{seats}` in
`refused.table_full`. So mypy checks the values wherever one is raised. Each package has a module of its own ones.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, dataclass_transform

from msgspec import inspect


@dataclass_transform(kw_only_default=True, eq_default=False)
class Refusal(Exception):
    code: ClassVar[str]
    """The class's name in snake case, which is the key of its words."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, kw_only=True, eq=False)
        cls.code = re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__).lower()

    def __reduce__(self) -> tuple[Callable[[], "Refusal"], tuple[()]]:
        """Lets the worker process send one back."""
        return partial(type(self), **vars(self)), ()


class Overloaded(Refusal): ...


class Restarting(Refusal): ...


class StorageDown(Refusal): ...


class WorkerBusy(Refusal): ...


class ServerBusy(Refusal): ...


class CoachNotReady(Refusal): ...


class BadSetting(Refusal):
    key: str
    allowed: inspect.Type


class NoSetting(Refusal):
    key: str
