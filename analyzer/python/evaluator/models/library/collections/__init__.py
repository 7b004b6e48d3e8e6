"""Model of `collections`."""

from typing import Any

from .. import host

abc = host.model("collections.abc")
if host.minor_version >= 10:
    _absent = {"Mapping", "MutableMapping", "Sequence", "Iterable", "Callable"}


class OrderedDict(dict[Any, Any]):
    pass


class defaultdict(dict[Any, Any]):
    def __init__(self, factory: Any = None, *items: Any, **named_items: Any) -> None:
        self.default_factory = factory
        self.update(*items, **named_items)

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self.default_factory()
        return value


class _NamedTuple(tuple[Any, ...]):
    _fields: tuple[str, ...]
    _field_defaults: dict[str, Any]

    def __new__(cls, *values: Any, **named: Any) -> Any:
        if named or len(values) != len(cls._fields):
            given = {**cls._field_defaults, **dict(zip(cls._fields, values, strict=False)), **named}
            values = tuple(given.get(field, host.UNKNOWN) for field in cls._fields)
        self = tuple.__new__(cls, values)
        vars(self).update(zip(cls._fields, values, strict=False))
        return self

    @classmethod
    def _make(cls, values: Any) -> Any:
        return cls(*values)

    def _asdict(self) -> dict[str, Any]:
        return dict(vars(self))

    def _replace(self, **changes: Any) -> Any:
        return type(self)(**{**vars(self), **changes})


def namedtuple(typename: str, field_names: Any, *, defaults: Any = None, **options: Any) -> Any:
    if not host.is_known(field_names):
        return field_names
    fields = tuple(field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names)
    field_defaults = dict(zip(reversed(fields), reversed(defaults or ()), strict=False))
    return type(typename, (_NamedTuple,), {"_fields": fields, "_field_defaults": field_defaults})
