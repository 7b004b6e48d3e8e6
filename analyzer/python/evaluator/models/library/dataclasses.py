"""Model of `dataclasses`."""

from typing import Any

from . import host


class field:
    def __init__(self, *, default: Any = host.UNKNOWN, default_factory: Any = None, **options: Any) -> None:
        self.make = default_factory or (lambda: default)


def _initialise(self: Any, /, *values: Any, **named: Any) -> None:
    fields = self.__dataclass_names__
    given = {**dict(zip(fields, values, strict=False)), **named}
    for name in fields:
        value = given[name] if name in given else getattr(type(self), name, host.UNKNOWN)
        vars(self)[name] = value.make() if host.is_known(value) and isinstance(value, field) else value
    if hasattr(type(self), "__post_init__"):
        self.__post_init__()


def _complete(kind: Any) -> Any:
    inherited = [name for base in kind.__mro__[1:] for name in vars(base).get("__dataclass_names__", ())]
    kind.__dataclass_names__ = dict.fromkeys([*inherited, *vars(kind).get("__annotations__", ())])
    if "__init__" not in vars(kind):
        kind.__init__ = _initialise
    return kind


def dataclass(kind: Any = None, /, **options: Any) -> Any:
    return _complete if kind is None else _complete(kind)
