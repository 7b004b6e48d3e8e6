"""Model of `abc`."""

from typing import Any


class ABCMeta(type):
    def register(cls, subclass: Any) -> Any:
        return subclass


class ABC(metaclass=ABCMeta):
    pass


def abstractmethod(function: Any) -> Any:
    return function
