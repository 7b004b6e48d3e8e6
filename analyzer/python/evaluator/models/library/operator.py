"""Model of `operator`."""

from typing import Any

from .functools import reduce


def eq(left: Any, right: Any) -> Any:
    return left == right


def ne(left: Any, right: Any) -> Any:
    return left != right


def lt(left: Any, right: Any) -> Any:
    return left < right


def le(left: Any, right: Any) -> Any:
    return left <= right


def gt(left: Any, right: Any) -> Any:
    return left > right


def ge(left: Any, right: Any) -> Any:
    return left >= right


def add(left: Any, right: Any) -> Any:
    return left + right


def or_(left: Any, right: Any) -> Any:
    return left | right


def itemgetter(first: Any, *more: Any) -> Any:
    return lambda value: tuple(value[key] for key in (first, *more)) if more else value[first]


def attrgetter(first: str, *more: str) -> Any:
    def read(value: Any, path: str) -> Any:
        return reduce(getattr, path.split("."), value)

    return lambda value: tuple(read(value, path) for path in (first, *more)) if more else read(value, first)
