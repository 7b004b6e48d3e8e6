"""Model of `itertools`."""

from typing import Any


def _flatten(iterables: Any) -> Any:
    for iterable in iterables:
        yield from iterable


def chain(*iterables: Any) -> Any:
    return _flatten(iterables)


vars(chain)["from_iterable"] = _flatten


def count(start: Any = 0, step: Any = 1) -> Any:
    return iter(range(start, start + step * 10**9, step))


def product(*iterables: Any, repeat: int = 1) -> Any:
    rows: list[tuple[Any, ...]] = [()]
    for items in [list(iterable) for iterable in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in items]
    return iter(rows)


def takewhile(predicate: Any, iterable: Any) -> Any:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Any, iterable: Any) -> Any:
    items = list(iterable)
    return iter(items[len(list(takewhile(predicate, items))) :])


def islice(iterable: Any, first: Any, *rest: Any) -> Any:
    return iter(list(iterable)[first : rest[0]] if rest else list(iterable)[:first])


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    columns = [list(iterable) for iterable in iterables]
    length = max(len(column) for column in columns)
    return zip(*(column + [fillvalue] * (length - len(column)) for column in columns), strict=False)
