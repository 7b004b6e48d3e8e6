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


def getitem(container: Any, key: Any) -> Any:
    return container[key]


def contains(container: Any, item: Any) -> Any:
    return item in container


def methodcaller(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return lambda value: getattr(value, name)(*arguments, **keywords)


def itemgetter(first: Any, *more: Any) -> Any:
    return lambda value: tuple(value[key] for key in (first, *more)) if more else value[first]


def attrgetter(first: str, *more: str) -> Any:
    def read(value: Any, path: str) -> Any:
        return reduce(getattr, path.split("."), value)

    return lambda value: tuple(read(value, path) for path in (first, *more)) if more else read(value, first)
