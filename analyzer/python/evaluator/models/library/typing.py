"""Model of `typing`."""

from typing import Any

from . import host

TYPE_CHECKING = False


def cast(typ: object, val: object) -> object:
    return val


def final(decorated: object) -> object:
    return decorated


overload = override = no_type_check = final


def runtime_checkable(cls: Any) -> Any:
    cls.__subclasshook__ = host.UNKNOWN
    return cls


class ClassVar:
    pass


class Literal:
    def __class_getitem__(cls, values: Any) -> Any:
        return _Choice(values)


class _Choice:
    """What `Literal[...]` gives."""

    __eq__ = __or__ = __ror__ = host.UNKNOWN
    __origin__ = Literal

    def __init__(self, values: Any) -> None:
        self._values = values

    @property
    def __args__(self) -> Any:
        values = self._values if isinstance(self._values, tuple) else (self._values,)
        # Versions disagree on choices that repeat or nest.
        is_plain = len(set(values)) == len(values) and not any(isinstance(value, _Choice) for value in values)
        return values if is_plain else host.UNKNOWN


def get_args(tp: Any) -> Any:
    return tp.__args__ if host.seems(isinstance(tp, _Choice)) else host.UNKNOWN


class Generic:
    pass


class Protocol(Generic):
    pass


class _NamedTupleMeta(type):
    def __new__(cls, name: str, bases: tuple[type, ...], names: dict[str, object]) -> object:  # type: ignore[misc]
        if not bases:
            return type.__new__(cls, name, bases, names)
        fields = list(names.get("__annotations__", {}))  # type: ignore[call-overload]
        defaults = [names.pop(field) for field in fields if field in names]
        return type(name, (host.model("collections").namedtuple(name, fields, defaults=defaults),), names)

    def __call__(cls, name: str, fields: list[tuple[str, object]]) -> object:
        return host.model("collections").namedtuple(name, [field for field, _ in fields])


class NamedTuple(metaclass=_NamedTupleMeta):
    pass
