"""Model of `enum`."""

from typing import Any

from . import host
from .functools import cached_property
from .types import FunctionType


class auto:
    pass


def _is_member(name: str, value: Any) -> bool:
    if name.startswith("__") or (name[0] == "_" and name[-1] == "_"):
        return False
    return not host.seems(isinstance(value, (FunctionType, property, classmethod, staticmethod, cached_property)))


def _make_member(kind: Any, name: str, value: Any) -> Any:
    arguments = value if host.seems(isinstance(value, tuple)) and not issubclass(kind, tuple) else (value,)
    if host.seems(kind.__new__ is not object.__new__):
        member = kind.__new__(kind, *arguments)
        value = getattr(member, "_value_", host.UNKNOWN)
    else:
        member = object.__new__(kind, *arguments)
        value = (str if issubclass(kind, str) else int)(*arguments) if issubclass(kind, (str, int)) else value
    vars(member).update(name=name, _name_=name, value=value, _value_=value)
    if host.seems(kind.__init__ is not object.__init__):
        member.__init__(*arguments)
    return member


def _define(base: Any, name: str, members: Any) -> Any:
    """As in `Enum("Api", "QT5 QT6")`."""
    if not host.is_known(members) or not host.is_known(len(members)):
        return host.UNKNOWN
    if isinstance(members, str):
        members = members.replace(",", " ").split()
    if not isinstance(members, dict):
        members = dict((member, auto()) if isinstance(member, str) else member for member in members)
    return type(base)(name, (base,), members)


class EnumMeta(type):
    __members__: dict[str, Any]
    _generate_next_value_: Any
    _missing_: Any

    def __init__(cls, name: str, bases: Any, names: dict[str, Any], **options: Any) -> None:
        cls.__members__ = {}
        # Without aliases, and by value as far as that is known.
        cls._distinct: list[Any] = []
        cls._by_value: dict[Any, Any] = {}
        values: list[Any] = []
        for key, value in names.items():
            if _is_member(key, value):
                if host.seems(isinstance(value, auto)):
                    value = cls._generate_next_value_(key, 1, len(values), values)
                values.append(value)
                cls._add(key, _make_member(cls, key, value))

    def _add(cls, name: str, member: Any) -> None:
        if host.seems(isinstance(member._value_, (list, dict, set))):
            cls._distinct.append(member)
        elif host.seems(member._value_ in cls._by_value):
            member = cls._by_value[member._value_]
        else:
            cls._by_value[member._value_] = member
            cls._distinct.append(member)
        cls.__members__[name] = member
        setattr(cls, name, member)

    def __call__(cls, value: Any, names: Any = None, *, module: Any = None) -> Any:
        if names is not None:
            return host.UNKNOWN if cls._distinct else _define(cls, value, names)
        if not host.is_known(value) or isinstance(value, cls):
            return value
        for member in cls._distinct:
            if member._value_ == value:
                return member
        found = cls._missing_(value)
        return host.error(ValueError) if found is None else found

    def __contains__(cls, value: Any) -> Any:
        return True if isinstance(value, cls) else host.UNKNOWN

    def __iter__(cls) -> Any:
        return iter(cls._distinct)

    def __len__(cls) -> int:
        return len(cls._distinct)

    def __getitem__(cls, name: str) -> Any:
        return cls.__members__[name]


EnumType = EnumMeta


class Enum(metaclass=EnumMeta):
    _name_: str
    _value_: Any
    __repr__ = host.UNKNOWN

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        # Versions disagree on whether the last or the highest counts.
        if len(last_values) > 1 and not host.seems(last_values[-1] > last_values[-2]):
            return host.UNKNOWN
        return last_values[-1] + 1 if last_values else start

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def __str__(self) -> Any:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, format_spec: str) -> Any:
        if host.minor_version >= 11 or not isinstance(self, (str, int)):
            return format(str(self), format_spec)
        return format(self._value_, format_spec) if type(self).__str__ is Enum.__str__ else host.UNKNOWN


class IntEnum(int, Enum):
    def __str__(self) -> Any:
        return str(self._value_) if host.minor_version >= 11 else Enum.__str__(self)

    def __format__(self, format_spec: str) -> Any:
        return format(self._value_, format_spec) if type(self).__str__ is IntEnum.__str__ else host.UNKNOWN


class StrEnum(str, Enum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return name.lower()

    def __str__(self) -> Any:
        return self._value_


class _FlagMeta(EnumMeta):
    # Versions disagree on whether a combination with a name is among the members.
    __iter__ = __len__ = host.UNKNOWN


class Flag(Enum, metaclass=_FlagMeta):
    __str__ = __format__ = __invert__ = __iter__ = __len__ = host.UNKNOWN

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return next((1 << bit for bit in range(62) if 1 << bit > max(last_values, default=0)), host.UNKNOWN)

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return host.UNKNOWN

    def _combined(self, value: Any) -> Any:
        members = type(self)._by_value
        if host.is_known(value) and value not in members:
            members[value] = _make_member(type(self), host.UNKNOWN, value)
        return members[value]

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __contains__(self, other: Any) -> Any:
        return other._value_ & self._value_ == other._value_

    def __or__(self, other: Any) -> Any:
        return self._combined(self._value_ | other._value_) if type(other) is type(self) else host.UNKNOWN

    def __and__(self, other: Any) -> Any:
        return self._combined(self._value_ & other._value_) if type(other) is type(self) else host.UNKNOWN


class IntFlag(int, Flag):
    __xor__ = __ror__ = __rand__ = __rxor__ = host.UNKNOWN

    def __or__(self, other: Any) -> Any:
        return self._combined(int(self) | int(other))

    def __and__(self, other: Any) -> Any:
        return self._combined(int(self) & int(other))


def unique(enumeration: Any) -> Any:
    return enumeration
