"""Model of `enum`."""

from typing import Any

from . import host
from .types import FunctionType


class auto:
    pass


class EnumMeta(type):
    __members__: dict[str, Any]

    def __init__(cls, name: str, bases: Any, names: dict[str, Any], **options: Any) -> None:
        cls.__members__ = {}
        for key, value in names.items():
            if key[0] == "_" or (
                host.is_known(value) and isinstance(value, (FunctionType, property, classmethod, staticmethod))
            ):
                continue
            if host.is_known(value) and isinstance(value, auto):
                number = len(cls.__members__) + 1
                value = key.lower() if issubclass(cls, str) else number
            member: Any = object.__new__(cls, value)  # type: ignore[arg-type, call-arg]
            cls.__members__[key] = member
            vars(member).update(name=key, _name_=key, value=value, _value_=value)
            setattr(cls, key, member)

    def __call__(cls, value: Any, *names: Any, **options: Any) -> Any:
        return next((member for member in cls if member.value == value or member is value), host.UNKNOWN)

    def __iter__(cls) -> Any:
        return iter(cls.__members__.values())

    def __len__(cls) -> int:
        return len(cls.__members__)

    def __getitem__(cls, name: str) -> Any:
        return cls.__members__[name]


EnumType = EnumMeta


class Enum(metaclass=EnumMeta):
    pass


class IntEnum(int, Enum):
    pass


class StrEnum(str, Enum):
    pass
