"""Model of `abc`."""

from typing import Any

from . import host


class ABCMeta(type):
    __abstractmethods__ = host.UNKNOWN

    def register(cls, subclass: Any) -> Any:
        # The evaluator's `isinstance` goes by `_registered`.
        base: Any
        for base in cls.__mro__[:-1]:
            base._registered = (*vars(base).get("_registered", ()), subclass)
        return subclass


class ABC(metaclass=ABCMeta):
    pass


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function
