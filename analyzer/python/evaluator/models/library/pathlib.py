"""Model of `pathlib`."""

from typing import Any

from . import host
from .os import getcwd, listdir
from .os.path import abspath, exists, expanduser, isdir, isfile, relpath


class PurePath:
    def __new__(cls, *parts: Any) -> Any:
        text = host.tidy_path(host.join_paths(*parts))
        if not host.is_known(text):
            return text
        path = object.__new__(cls)
        vars(path)["_text"] = text
        return path

    _text: str

    def __str__(self) -> str:
        return self._text

    __fspath__ = __str__

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, PurePath) and self._text.lower() == other._text.lower()

    def __lt__(self, other: Any) -> Any:
        return self._text.lower() < other._text.lower()

    def __rtruediv__(self, other: Any) -> Any:
        return type(self)(other, self._text)

    def joinpath(self, *parts: Any) -> Any:
        return type(self)(self._text, *parts)

    __truediv__ = joinpath

    @property
    def parent(self) -> Any:
        return type(self)(host.split_path(self._text)[0])

    @property
    def parents(self) -> list[Any]:
        parts = self.parts
        return [type(self)(*parts[:count]) for count in range(len(parts) - 1, int(self.is_absolute()) - 1, -1)]

    @property
    def parts(self) -> tuple[str, ...]:
        first, *rest = self._text.rstrip("\\").split("\\")
        return (first + "\\" if self.is_absolute() else first, *rest)

    @property
    def name(self) -> str:
        return host.split_path(self._text)[1]

    @property
    def stem(self) -> str:
        return host.split_suffix(self.name)[0]

    @property
    def suffix(self) -> str:
        return host.split_suffix(self._text)[1]

    @property
    def suffixes(self) -> list[str]:
        return ["." + suffix for suffix in self.name.lstrip(".").split(".")[1:]]

    def with_name(self, name: str) -> Any:
        return self.parent / name

    def with_suffix(self, suffix: str) -> Any:
        return self.with_name(self.stem + suffix)

    def relative_to(self, other: Any) -> Any:
        return type(self)(relpath(self._text, other))

    def is_absolute(self) -> bool:
        return host.is_absolute(self._text)

    def as_posix(self) -> str:
        return self._text.replace("\\", "/")

    def match(self, pattern: str) -> bool:
        return host.matches_wildcard(self._text, "*" + host.tidy_path(pattern))


class Path(PurePath):
    exists = exists
    is_file = isfile
    is_dir = isdir

    @classmethod
    def cwd(cls) -> Any:
        return cls(getcwd())

    @classmethod
    def home(cls) -> Any:
        return cls(expanduser("~"))

    def __enter__(self) -> Any:
        return self

    def resolve(self, strict: bool = False) -> Any:
        return type(self)(abspath(self._text))

    absolute = resolve

    def expanduser(self) -> Any:
        return type(self)(expanduser(self._text))

    def is_symlink(self) -> bool:
        return False

    def iterdir(self) -> Any:
        return (self / name for name in listdir(self._text))

    def glob(self, pattern: str) -> Any:
        found = host.model("glob").glob(host.join_paths(self._text, pattern), recursive=True, include_hidden=True)
        return (type(self)(path) for path in found)

    def rglob(self, pattern: str) -> Any:
        return self.glob("**\\" + pattern)

    def open(self, mode: str = "r", *options: Any, **named_options: Any) -> Any:
        return open(self._text, mode)

    def read_text(self, *options: Any, **named_options: Any) -> Any:
        return self.open().read()

    def read_bytes(self) -> bytes:
        return host.read_file(self._text)


PureWindowsPath = PurePath
WindowsPath = Path
