"""Model of `re`."""

from typing import Any

from . import host

IGNORECASE, MULTILINE, DOTALL, UNICODE, VERBOSE, ASCII = 2, 8, 16, 32, 64, 256
globals().update(I=IGNORECASE, M=MULTILINE, S=DOTALL, U=UNICODE, X=VERBOSE, A=ASCII)


class Match:
    def __init__(self, pattern: Any, string: Any, spans: list[int]) -> None:
        self.re = pattern
        self.string = string
        self._spans = spans

    def span(self, group: Any = 0) -> Any:
        number = self.re.groupindex.get(group, -1) if isinstance(group, str) else group
        if host.seems(not 0 <= 2 * number < len(self._spans)):
            return host.error(IndexError)
        return self._spans[2 * number], self._spans[2 * number + 1]

    def start(self, group: Any = 0) -> Any:
        return self.span(group)[0]

    def end(self, group: Any = 0) -> Any:
        return self.span(group)[1]

    def __getitem__(self, group: Any, default: Any = None) -> Any:
        start, end = self.span(group)
        return default if start < 0 else self.string[start:end]

    def group(self, first: Any = 0, *more: Any) -> Any:
        return tuple(self[group] for group in (first, *more)) if more else self[first]

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        return tuple(self.__getitem__(number, default) for number in range(1, len(self._spans) // 2))

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        return {
            name: self.__getitem__(name, default) for name in sorted(self.re.groupindex, key=self.re.groupindex.get)
        }


class Pattern:
    def __init__(self, pattern: Any, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags
        self._numbers: Any = None

    @property
    def groupindex(self) -> Any:
        if self._numbers is None:
            self._numbers = host.group_numbers(self.pattern, self._flags)
        return self._numbers

    def _find(self, string: Any, start: int, mode: str) -> Any:
        spans = host.search_pattern(self.pattern, self._flags, string, start, mode)
        return Match(self, string, spans) if host.is_known(spans) and spans is not None else spans

    def search(self, string: Any, pos: int = 0) -> Any:
        return self._find(string, pos, "search")

    def match(self, string: Any, pos: int = 0) -> Any:
        return self._find(string, pos, "match")

    def fullmatch(self, string: Any, pos: int = 0) -> Any:
        return self._find(string, pos, "fullmatch")

    def _matches(self, string: Any, count: int = 0, start: int = 0) -> Any:
        matches: list[Any] = []
        mode = "search"
        for _ in range(count or 200):
            found = self._find(string, start, mode)
            if not host.is_known(found):
                break
            if found is None:
                return matches
            matches.append(found)
            first, start = found._spans[:2]
            mode = "advance" if start == first else "search"
        return matches if len(matches) == count > 0 else host.UNKNOWN

    def finditer(self, string: Any, pos: int = 0) -> Any:
        return iter(self._matches(string, 0, pos))

    def findall(self, string: Any, pos: int = 0) -> Any:
        rows = [found.groups(string[:0]) or (found[0],) for found in self._matches(string, 0, pos)]
        return [row if len(row) > 1 else row[0] for row in rows]

    def _pieces(self, string: Any, count: int, between: Any) -> Any:
        matches = self._matches(string, count)
        if not host.is_known(matches):
            return matches
        pieces, start = [], 0
        for found in matches:
            pieces += [string[start : found.start()], *between(found)]
            start = found.end()
        return [*pieces, string[start:]]

    def split(self, string: Any, maxsplit: int = 0) -> Any:
        return self._pieces(string, maxsplit, Match.groups)

    def sub(self, repl: Any, string: Any, count: int = 0) -> Any:
        def replacement(found: Match) -> list[Any]:
            return [repl(found) if callable(repl) else host.UNKNOWN if "\\" in repl else repl]

        return string[:0].join(self._pieces(string, count, replacement))


def compile(pattern: Any, flags: int = 0) -> Any:
    return pattern if not host.is_known(pattern) or isinstance(pattern, Pattern) else Pattern(pattern, flags)


def search(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).search(string)


def match(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).fullmatch(string)


def finditer(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).finditer(string)


def findall(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).findall(string)


def split(pattern: Any, string: Any, maxsplit: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).sub(repl, string, count)


_ESCAPES = {ord(letter): "\\" + letter for letter in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f"}


def escape(pattern: str) -> str:
    return pattern.translate(_ESCAPES)
