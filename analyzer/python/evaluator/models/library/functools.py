"""Model of `functools`."""

from typing import Any

from . import host


def update_wrapper(wrapper: Any, wrapped: Any, *options: Any, **named_options: Any) -> Any:
    wrapper.__name__ = wrapped.__name__
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, *options: Any, **named_options: Any) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


class partial:
    def __init__(self, function: Any, /, *arguments: Any, **keywords: Any) -> None:
        self.func = function
        self.args = arguments
        self.keywords = keywords

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *arguments, **{**self.keywords, **keywords})


def cache(function: Any) -> Any:
    results: dict[Any, Any] = {}

    def cached(*arguments: Any, **keywords: Any) -> Any:
        if keywords or not host.is_known(arguments):
            return function(*arguments, **keywords)
        if arguments not in results:
            results[arguments] = function(*arguments)
        return results[arguments]

    return update_wrapper(cached, function)


def lru_cache(maxsize: Any = None, typed: bool = False) -> Any:
    return cache(maxsize) if host.is_known(maxsize) and callable(maxsize) else cache


class cached_property:
    def __init__(self, function: Any) -> None:
        self.func = function

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        value = vars(instance)[self.func.__name__] = self.func(instance)
        return value


def reduce(function: Any, iterable: Any, *initial: Any) -> Any:
    result, *rest = list(initial) + list(iterable)
    for item in rest:
        result = function(result, item)
    return result


def total_ordering(kind: Any) -> Any:
    if "__lt__" in vars(kind):
        kind.__le__ = lambda self, other: self.__lt__(other) or self == other
        kind.__gt__ = lambda self, other: not self.__le__(other)
        kind.__ge__ = lambda self, other: not self.__lt__(other)
    return kind


class singledispatch:
    def __init__(self, function: Any) -> None:
        self._default = function
        self._by_class: list[tuple[Any, Any]] = []

    def register(self, kind: Any, function: Any = None) -> Any:
        if function is None:
            return partial(self.register, kind) if isinstance(kind, type) else kind
        self._by_class.append((kind, function))
        return function

    def __call__(self, first: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if not host.is_known(first):
            return host.UNKNOWN
        chosen = [function for kind, function in self._by_class if isinstance(first, kind)]
        return (chosen[-1] if chosen else self._default)(first, *arguments, **keywords)
