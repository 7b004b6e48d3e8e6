"""Model of `collections.abc`. The evaluator's `isinstance` goes by `_required_method`."""

from typing import Any


class Iterable:
    _required_method = "__iter__"


class Sized:
    _required_method = "__len__"


class Callable:
    _required_method = "__call__"


class Sequence(Iterable, Sized):
    _required_method = "index"


class Mapping(Iterable, Sized):
    _required_method = "keys"
    __getitem__: Any

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return self.get(key, self) is not self

    def keys(self: Any) -> Any:
        return list(self)

    def values(self: Any) -> Any:
        return (self[key] for key in self)

    def items(self: Any) -> Any:
        return ((key, self[key]) for key in self)


class MutableMapping(Mapping):
    _required_method = "setdefault"

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self: Any, other: Any = (), **more: Any) -> None:
        for key, value in dict(other, **more).items():
            self[key] = value
