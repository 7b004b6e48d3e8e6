"""Model of `collections.abc`. The evaluator's `isinstance` goes by `_registered` and `_required_method`."""

from typing import Any

from .. import host
from ..abc import ABC
from ..types import MappingProxyType


class Iterable(ABC):
    _required_method = "__iter__"


class Iterator(Iterable):
    _required_method = "__next__"

    def __iter__(self) -> Any:
        return self


class Sized(ABC):
    _required_method = "__len__"


class Callable(ABC):
    _required_method = "__call__"


class Sequence(Iterable, Sized):
    _registered: Any = (list, tuple, str, bytes, range)

    def __iter__(self: Any) -> Any:
        return (self[position] for position in range(len(self)))


class Set(Iterable, Sized):
    _registered: Any = (set, frozenset)
    __eq__ = __le__ = __lt__ = __and__ = __or__ = __sub__ = host.UNKNOWN


class Mapping(Iterable, Sized):
    _registered: Any = (dict, MappingProxyType)
    __getitem__: Any

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return self.get(key, self) is not self

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, Mapping) and dict(self.items()) == dict(other.items())

    def keys(self: Any) -> Any:
        return dict.fromkeys(self).keys()

    def values(self: Any) -> Any:
        return _View(self, lambda key: self[key])

    def items(self: Any) -> Any:
        return _View(self, lambda key: (key, self[key]))


class _View:
    __eq__ = __and__ = __or__ = __sub__ = host.UNKNOWN

    def __init__(self, mapping: Any, item_for: Any) -> None:
        self._mapping = mapping
        self._item_for = item_for

    def __iter__(self) -> Any:
        return (self._item_for(key) for key in self._mapping)

    def __len__(self) -> int:
        return len(self._mapping)


class MutableMapping(Mapping):
    _registered = (dict,)

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self: Any, other: Any = (), /, **more: Any) -> None:
        for key, value in dict(other, **more).items():
            self[key] = value

    def pop(self: Any, key: Any, default: Any = _View) -> Any:
        if key not in self:
            return self[key] if default is _View else default
        value = self[key]
        del self[key]
        return value

    def popitem(self: Any) -> Any:
        for key in self:
            return key, self.pop(key)
        return host.error(KeyError)

    def clear(self: Any) -> None:
        for key in list(self):
            del self[key]
