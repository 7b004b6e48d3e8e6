"""Model of `typing`."""

from . import host

TYPE_CHECKING = False


def cast(kind: object, value: object) -> object:
    return value


def final(decorated: object) -> object:
    return decorated


overload = override = runtime_checkable = no_type_check = final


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
