"""Model of `itertools`."""

from typing import Any

from . import host


def _flatten(iterables: Any) -> Any:
    for iterable in iterables:
        yield from iterable


def chain(*iterables: Any) -> Any:
    return _flatten(iterables)


vars(chain)["from_iterable"] = _flatten


def count(start: Any = 0, step: Any = 1) -> Any:
    return iter(range(start, start + step * 10**9, step))


def product(*iterables: Any, repeat: int = 1) -> Any:
    if repeat < 0:
        return host.error(ValueError)
    rows: list[tuple[Any, ...]] = [()]
    for items in [list(iterable) for iterable in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in items]
    return iter(rows)


def starmap(function: Any, iterable: Any, /) -> Any:
    return (function(*row) for row in iterable)


def takewhile(predicate: Any, iterable: Any, /) -> Any:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Any, iterable: Any, /) -> Any:
    items = list(iterable)
    return iter(items[len(list(takewhile(predicate, items))) :])


def _first_items(iterable: Any, count: int) -> list[Any]:
    """Asks for no more than these, since each may run code."""
    items: list[Any] = []
    iterator = iter(iterable)
    for item in iterator if count else ():
        items.append(item)
        if len(items) == count:
            return items
    # An iterator that has ended adds nothing, but one that may go on unseen makes the list partial.
    return items + list(iterator) if count else items


def islice(iterable: Any, /, *bounds: Any) -> Any:
    if not 1 <= len(bounds) <= 3 or any(bound is not None and bound < 0 for bound in bounds):
        return host.UNKNOWN
    start, stop, step = (None, bounds[0], None) if len(bounds) == 1 else (*bounds, None)[:3]
    return iter((list(iterable) if stop is None else _first_items(iterable, stop))[start::step])


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    columns = [list(iterable) for iterable in iterables]
    length = max((len(column) for column in columns), default=0)
    return zip(*(column + [fillvalue] * (length - len(column)) for column in columns), strict=False)
