"""Model of `abc`."""

from typing import Any


class ABCMeta(type):
    def register(cls, subclass: Any) -> Any:
        # The evaluator's `isinstance` goes by `_registered`.
        base: Any
        for base in cls.__mro__[:-1]:
            base._registered = (*vars(base).get("_registered", ()), subclass)
        return subclass


class ABC(metaclass=ABCMeta):
    pass


def abstractmethod(function: Any) -> Any:
    return function
