"""Model of `collections`."""

from typing import Any

from .. import host

abc = host.model("collections.abc")


class OrderedDict(dict[Any, Any]):
    def __eq__(self, other: Any) -> Any:
        return dict(self) == other if not isinstance(other, OrderedDict) else list(self.items()) == list(other.items())

    def __or__(self, other: Any) -> Any:
        return type(self)(dict(self) | other)

    def copy(self) -> Any:
        return type(self)(self)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        # `1.0` moves the key `1`.
        key = key if isinstance(key, str) else next((own for own in self if own == key), key)
        value = dict.pop(self, key)
        others = {} if last else dict(self)
        dict.update(self, {key: value})
        for other in others:
            dict.update(self, {other: dict.pop(self, other)})

    def popitem(self, last: bool = True) -> Any:
        if last or not self:
            return dict.popitem(self)
        key = next(iter(self))
        return key, dict.pop(self, key)


class defaultdict(dict[Any, Any]):
    def __init__(self, factory: Any = None, /, *items: Any, **named_items: Any) -> None:
        self.default_factory = factory
        self.update(*items, **named_items)

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            return host.error(KeyError)
        value = self[key] = self.default_factory()
        return value

    def __or__(self, other: Any) -> Any:
        return type(self)(self.default_factory, dict(self) | other)

    def copy(self) -> Any:
        return type(self)(self.default_factory, self)


class UserDict(abc.MutableMapping):  # type: ignore[misc, name-defined]
    def __init__(self, items: Any = None, /, **named_items: Any) -> None:
        self.data: dict[Any, Any] = {}
        self.update(items or (), **named_items)

    def __getitem__(self, key: Any) -> Any:
        return self.data[key] if key in self.data or not hasattr(type(self), "__missing__") else self.__missing__(key)

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __contains__(self, key: Any) -> bool:
        return key in self.data

    def __iter__(self) -> Any:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def get(self, key: Any, default: Any = None) -> Any:
        # Before Python 3.12 it asked for a missing key too.
        return super().get(key, default) if key in self or host.minor_version < 12 else default


class ChainMap(abc.MutableMapping):  # type: ignore[misc, name-defined]
    def __init__(self, *maps: Any) -> None:
        self.maps = list(maps) or [{}]

    def __getitem__(self, key: Any) -> Any:
        for mapping in self.maps:
            if key in mapping:
                return mapping[key]
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        return host.error(KeyError)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        del self.maps[0][key]

    def __iter__(self) -> Any:
        return iter({key: None for mapping in reversed(self.maps) for key in mapping})

    def __len__(self) -> int:
        return len(list(self.__iter__()))

    def pop(self, key: Any, *default: Any) -> Any:
        return self.maps[0].pop(key, *default)

    def popitem(self) -> Any:
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()


class _NamedTuple(tuple[Any, ...]):
    _fields: tuple[str, ...]
    _field_defaults: dict[str, Any]

    def __new__(cls, *values: Any, **named: Any) -> Any:
        if named or len(values) != len(cls._fields):
            given = {**cls._field_defaults, **dict(zip(cls._fields, values, strict=False)), **named}
            if host.seems(
                len(values) > len(cls._fields)
                or set(given) != set(cls._fields)
                or set(named) & set(cls._fields[: len(values)])
            ):
                return host.error(TypeError)
            values = tuple(given.get(field, host.UNKNOWN) for field in cls._fields)
        self = tuple.__new__(cls, values)
        vars(self).update(zip(cls._fields, values, strict=False))
        return self

    @classmethod
    def _make(cls, values: Any) -> Any:
        return cls(*values)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=False))

    def _replace(self, **changes: Any) -> Any:
        return type(self)(**{**self._asdict(), **changes}) if set(changes) <= set(self._fields) else host.UNKNOWN


def namedtuple(typename: str, field_names: Any, *, defaults: Any = None, module: Any = None) -> Any:
    if not host.is_known(field_names):
        return field_names
    fields = tuple(field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names)
    field_defaults = dict(zip(fields[len(fields) - len(defaults or ()) :], defaults or (), strict=False))
    names = {"_fields": fields, "__match_args__": fields, "_field_defaults": field_defaults}
    return type(typename, (_NamedTuple,), {**dict.fromkeys(fields, host.UNKNOWN), **names})
