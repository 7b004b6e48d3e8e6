"""Model of `functools`."""

from typing import Any

from . import host
from .types import FunctionType


def update_wrapper(wrapper: Any, wrapped: Any, assigned: Any = ("__name__",), updated: Any = ("__dict__",)) -> Any:
    if not host.seems("__name__" not in assigned) and not host.seems(not hasattr(wrapped, "__name__")):
        wrapper.__name__ = wrapped.__name__
    if updated and host.seems(isinstance(wrapped, FunctionType)):
        wrapper.__module__ = wrapped.__module__
        vars(wrapper).update(vars(wrapped))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, assigned: Any = ("__name__",), updated: Any = ("__dict__",)) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


class partial:
    def __init__(self, function: Any, /, *arguments: Any, **keywords: Any) -> None:
        self.func = function
        self.args = arguments
        self.keywords = keywords

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *arguments, **{**self.keywords, **keywords})


def _remembering(function: Any, maxsize: Any, typed: bool) -> Any:
    results: dict[Any, Any] = {}

    def cached(*arguments: Any, **keywords: Any) -> Any:
        key: Any = (*arguments, results, *keywords, *keywords.values()) if keywords else arguments
        if typed:
            key += tuple(map(type, key))
        elif host.seems(len(key) == 1 and type(key[0]) is int):
            key = key[0]
        if not host.is_known(key):
            return function(*arguments, **keywords)
        if key not in results:
            results[key] = function(*arguments, **keywords)
        # Once the cache is full, the real one forgets.
        return (
            host.expected(results[key]) if maxsize is not None and host.seems(len(results) > maxsize) else results[key]
        )

    update_wrapper(cached, function)
    vars(cached).update(cache_clear=results.clear, cache_info=host.UNKNOWN, cache_parameters=host.UNKNOWN)
    return cached


def cache(user_function: Any, /) -> Any:
    return _remembering(user_function, None, False)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if host.seems(callable(maxsize)):
        return _remembering(maxsize, 128, typed)
    return lambda function: _remembering(function, maxsize, typed)


class cached_property:
    def __init__(self, func: Any) -> None:
        self.func = func
        self.attrname = func.__name__

    def __set_name__(self, owner: Any, name: str) -> None:
        self.attrname = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        value = vars(instance)[self.attrname] = self.func(instance)
        return value


def reduce(function: Any, iterable: Any, /, *initial: Any) -> Any:
    items = list(initial) + list(iterable)
    if len(initial) > 1 or host.seems(not items):
        return host.error(TypeError)
    result, *rest = items
    for item in rest:
        result = function(result, item)
    return result


def total_ordering(cls: Any) -> Any:
    given = [
        name for name in ("__lt__", "__le__", "__gt__", "__ge__") if any(name in vars(base) for base in cls.__mro__)
    ]

    def derive(name: str) -> Any:
        def compare(self: Any, other: Any) -> Any:
            answer = getattr(self, given[0])(other)
            if answer is NotImplemented:
                return answer
            if name[2] != given[0][2]:
                answer = not answer
                if name[3] != given[0][3]:
                    return answer
            return (answer or self == other) if name[3] == "e" else (answer and self != other)

        return compare

    for name in {"__lt__", "__le__", "__gt__", "__ge__"} - set(given):
        setattr(cls, name, derive(name))
    return cls


class singledispatch:
    def __init__(self, func: Any) -> None:
        self.registry = {object: func}
        update_wrapper(self, func)

    def register(self, cls: Any, func: Any = None) -> Any:
        if func is None and not host.seems(isinstance(cls, FunctionType)):
            return partial(self.register, cls)
        if func is None:
            cls, func = host.first_annotation(cls), cls
        self.registry[cls] = func if host.is_known(cls) else host.UNKNOWN(func)
        return func

    def dispatch(self, cls: Any) -> Any:
        if not host.is_known(cls):
            return host.UNKNOWN(*self.registry.values())
        fitting = [kind for kind in self.registry if issubclass(cls, kind)]
        nearest = [kind for kind in fitting if all(issubclass(kind, other) for other in fitting)]
        return self.registry[nearest[0]] if nearest else host.UNKNOWN(*self.registry.values())

    def __call__(self, first: Any, /, *arguments: Any, **keywords: Any) -> Any:
        return self.dispatch(type(first))(first, *arguments, **keywords)
