"""Model of `dataclasses`."""

from typing import Any

from . import host
from .operator import ge, gt, le, lt
from .typing import ClassVar

MISSING: Any = object()
FrozenInstanceError = AttributeError


class KW_ONLY:
    pass


class InitVar:
    pass


class Field:
    name: str
    type: Any
    # "ClassVar" or "InitVar" if it is no real field.
    _role = ""

    def __init__(
        self,
        *,
        default: Any = MISSING,
        default_factory: Any = MISSING,
        init: bool = True,
        repr: bool = True,
        hash: Any = None,
        compare: bool = True,
        metadata: Any = None,
        kw_only: Any = MISSING,
    ) -> None:
        self.default, self.default_factory, self.init, self.repr = default, default_factory, init, repr
        self.hash, self.compare, self.metadata, self.kw_only = hash, compare, metadata or {}, kw_only


field = Field


def _is_given(value: Any) -> bool:
    return not host.seems(value is MISSING)


def _role_of(annotation: Any) -> str:
    if not host.is_known(annotation):
        name = host.opaque_name(annotation)
    elif isinstance(annotation, str):
        name = annotation.partition("[")[0].rpartition(".")[2]
    else:
        name = annotation.__name__ if annotation is ClassVar or annotation is InitVar or annotation is KW_ONLY else ""
    return name if name in ("ClassVar", "InitVar", "KW_ONLY") else ""


def _take_field(kind: Any, name: str) -> Any:
    """The class keeps only the default."""
    given = getattr(kind, name) if any(name in vars(base) for base in kind.__mro__) else MISSING
    if not host.seems(isinstance(given, Field)):
        return Field(default=given)
    if _is_given(given.default):
        setattr(kind, name, given.default)
    else:
        delattr(kind, name)
    return given


def _collect_fields(kind: Any, kw_only: bool) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for base in kind.__mro__[:0:-1]:
        found.update(vars(base).get("__dataclass_fields__", {}))
    for name, annotation in vars(kind).get("__annotations__", {}).items():
        role = _role_of(annotation)
        if role == "KW_ONLY":
            kw_only = True
        else:
            made = found[name] = _take_field(kind, name)
            made.name, made.type, made._role = name, annotation, role
            made.kw_only = made.kw_only if _is_given(made.kw_only) else kw_only
    return found


def _initialise(self: Any, members: Any, values: Any, named: dict[str, Any]) -> Any:
    parameters = [member for member in members if member.init and member._role != "ClassVar"]
    positional = [member.name for member in parameters if not member.kw_only]
    given = {**dict(zip(positional, values, strict=False)), **named}
    if host.seems(len(given) != len(values) + len(named) or not set(named) <= {member.name for member in parameters}):
        host.error(TypeError)
    extras = []
    for member in members:
        if member.name in given:
            value = given[member.name]
        elif _is_given(member.default_factory):
            value = member.default_factory()
        elif _is_given(member.default):
            value = member.default
        elif member.init and member._role != "ClassVar":
            value = host.error(TypeError) if host.is_known(len(values) + len(named)) else host.UNKNOWN
        else:
            continue
        if member._role == "InitVar":
            extras.append(value)
        elif not member._role:
            object.__setattr__(self, member.name, value)
    if hasattr(type(self), "__post_init__"):
        self.__post_init__(*extras)


def _refuse_change(self: Any, name: str, value: Any) -> None:
    if "__dataclass_fields__" in vars(type(self)) or name in self.__dataclass_fields__:
        host.error(FrozenInstanceError)
    else:
        object.__setattr__(self, name, value)


def _comparison(compare: Any) -> Any:
    def values(instance: Any) -> Any:
        return [getattr(instance, member.name) for member in fields(instance) if member.compare]

    return lambda self, other: compare(values(self), values(other)) if type(other) is type(self) else NotImplemented


_equality = _comparison(lambda left, right: left == right)


def dataclass(
    kind: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    def complete(kind: Any) -> Any:
        kind.__dataclass_fields__ = _collect_fields(kind, kw_only)
        members = list(kind.__dataclass_fields__.values())
        if init and "__init__" not in vars(kind):
            kind.__init__ = lambda self, /, *values, **named: _initialise(self, members, values, named)
        if repr and "__repr__" not in vars(kind):
            kind.__repr__ = host.UNKNOWN
        if eq and "__eq__" not in vars(kind):
            kind.__eq__ = _equality
        if frozen:
            kind.__setattr__ = _refuse_change
        if match_args and "__match_args__" not in vars(kind):
            kind.__match_args__ = host.UNKNOWN  # type: ignore[misc]
        if order:
            kind.__lt__, kind.__le__, kind.__gt__, kind.__ge__ = map(_comparison, (lt, le, gt, ge))
        return kind

    return complete if kind is None else complete(kind)


def fields(class_or_instance: Any) -> Any:
    return tuple(member for member in class_or_instance.__dataclass_fields__.values() if not member._role)


def is_dataclass(obj: Any) -> bool:
    kind = obj if isinstance(obj, type) else type(obj)
    return any("__dataclass_fields__" in vars(base) for base in kind.__mro__)


def replace(obj: Any, /, **changes: Any) -> Any:
    kept = {member.name: getattr(obj, member.name) for member in fields(obj) if member.init}
    return type(obj)(**{**kept, **changes})


def asdict(obj: Any) -> Any:
    """A value that the real function would copy is unknown."""
    values = {member.name: getattr(obj, member.name) for member in fields(obj)}
    return {
        name: value if host.seems(value is None or isinstance(value, (str, int, float))) else host.UNKNOWN
        for name, value in values.items()
    }
