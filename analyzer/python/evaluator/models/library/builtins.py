"""Model of `builtins`, beside the functions and classes that C++ supplies."""

from typing import Any

from . import host as _host

globals().update({"__debug__": True, "__name__": "builtins"})
bin = hex = oct = hash = id = pow = print = round = ascii = input = _host.UNKNOWN
bytearray = complex = memoryview = _host.UNKNOWN
if _host.minor_version >= 11:
    BaseExceptionGroup = ExceptionGroup = _host.UNKNOWN


def __import__(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    absolute = _host.resolve_name(name, level, globals) if level > 0 else name
    module = _host.import_module(absolute)
    if not fromlist:
        return _host.modules.get(absolute.removesuffix(name) + name.partition(".")[0], module)
    for member in fromlist:
        _host.import_from(module, absolute, member)
    return module


def map(function: Any, *iterables: Any) -> Any:
    return (function(*row) for row in zip(*iterables, strict=False))


def filter(function: Any, iterable: Any) -> Any:
    return (item for item in iterable if (function or bool)(item))


def sorted(iterable: Any, *, key: Any = None, reverse: bool = False) -> Any:
    items = list(iterable)
    items.sort(key=key, reverse=reverse)
    return items


def _first(values: Any, key: Any, default: Any, reverse: bool) -> Any:
    items = sorted(values[0] if len(values) == 1 else values, key=key, reverse=reverse)
    if not _host.is_known(tuple(items)):
        return _host.UNKNOWN
    return items[0] if items else default


def min(*values: Any, key: Any = None, default: Any = _host.UNKNOWN) -> Any:
    return _first(values, key, default, False)


def max(*values: Any, key: Any = None, default: Any = _host.UNKNOWN) -> Any:
    return _first(values, key, default, True)


def abs(number: Any) -> Any:
    return -number if number < 0 else number


def divmod(left: Any, right: Any) -> Any:
    return left // right, left % right


def sum(iterable: Any, start: Any = 0) -> Any:
    for item in iterable:
        start = start + item
    return start


class _File:
    def __init__(self, name: Any, contents: Any) -> None:
        self.name = name
        self._rest = contents

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        pass

    def __iter__(self) -> Any:
        return iter(self.readlines())

    def read(self, size: int = -1) -> Any:
        size = len(self._rest) if size < 0 else size
        contents, self._rest = self._rest[:size], self._rest[size:]
        return contents

    def readline(self) -> Any:
        return self.read(len((self._rest.splitlines(True) or [""])[0]))

    def readlines(self) -> Any:
        return self.read().splitlines(True)

    def close(self) -> None:
        pass


def open(file: Any, mode: str = "r", *options: Any, **named_options: Any) -> Any:
    if "r" not in mode:
        return _host.UNKNOWN
    contents = _host.read_file(file)
    return _File(file, contents if "b" in mode else contents.decode().replace("\r\n", "\n"))
