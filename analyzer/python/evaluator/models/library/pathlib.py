"""Model of `pathlib`."""

from typing import Any

from . import host
from .os import getcwd, listdir
from .os.path import exists, expanduser, isdir, isfile, realpath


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
    __le__ = __ge__ = __repr__ = host.UNKNOWN

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, PurePath) and self._text.lower() == other._text.lower()

    def __lt__(self, other: Any) -> Any:
        # Versions disagree on whether the anchor is one part.
        if self.anchor.lower() != other.anchor.lower():
            return host.UNKNOWN
        return self._text.lower().split("\\") < other._text.lower().split("\\")

    def __rtruediv__(self, other: Any) -> Any:
        return type(self)(other, self._text)

    def joinpath(self, *parts: Any) -> Any:
        return type(self)(self._text, *parts)

    __truediv__ = joinpath

    @property
    def parent(self) -> Any:
        return type(self)(host.split_path(self._text)[0])

    @property
    def parents(self) -> Any:
        parts = self.parts
        return tuple(type(self)(*parts[:count]) for count in range(len(parts) - 1, bool(self.anchor) - 1, -1))

    @property
    def drive(self) -> str:
        return host.split_drive(self._text)[0]

    @property
    def anchor(self) -> str:
        drive, rest = host.split_drive(self._text)
        return drive + "\\" if rest.startswith("\\") else drive

    @property
    def parts(self) -> tuple[str, ...]:
        anchor = self.anchor
        return tuple(part for part in (anchor, *self._text[len(anchor) :].split("\\")) if part not in ("", "."))

    @property
    def name(self) -> str:
        return host.split_path(self._text)[1] if self._text != "." else ""

    def _split_name(self) -> Any:
        name = self.name
        # Versions disagree on dots at either end.
        return host.UNKNOWN if name.endswith(".") or name.startswith("..") else host.split_suffix(name)

    @property
    def stem(self) -> Any:
        return self._split_name()[0]

    @property
    def suffix(self) -> Any:
        return self._split_name()[1]

    @property
    def suffixes(self) -> list[str]:
        return ["." + suffix for suffix in (self.stem + self.suffix).lstrip(".").split(".")[1:]]

    def with_name(self, name: str) -> Any:
        is_plain = self.name and name not in ("", ".") and not any(mark in name for mark in "/\\:")
        return self.parent / name if is_plain else host.UNKNOWN

    def with_suffix(self, suffix: str) -> Any:
        return self.with_name(self.stem + suffix) if suffix[:1] in ("", ".") and suffix != "." else host.UNKNOWN

    def is_relative_to(self, other: Any) -> Any:
        other = type(self)(other)
        if self.drive != "" and (self.anchor == self.drive or other.anchor == other.drive):
            return host.UNKNOWN
        return other == self or other in self.parents

    def relative_to(self, other: Any) -> Any:
        if not self.is_relative_to(other):
            return host.error(ValueError)
        return type(self)(*self.parts[len(type(self)(other).parts) :])

    def is_absolute(self) -> bool:
        return self.drive not in ("", self.anchor)

    def as_posix(self) -> str:
        return self._text.replace("\\", "/")

    def match(self, pattern: str, /) -> Any:
        wanted, parts = PurePath(pattern), self.parts
        if wanted.anchor or not 0 < len(wanted.parts) <= len(parts) - bool(self.anchor):
            return host.UNKNOWN
        pairs = zip(reversed(parts), reversed(wanted.parts), strict=False)
        return all(host.model("fnmatch").fnmatch(part, wildcard) for part, wildcard in pairs)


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
        return type(self)(realpath(self._text, strict=strict))

    def absolute(self) -> Any:
        return type(self)(getcwd(), self._text)

    def expanduser(self) -> Any:
        return type(self)(expanduser(self._text))

    def is_symlink(self) -> bool:
        return False

    def iterdir(self) -> Any:
        return (self / name for name in listdir(self._text))

    def glob(self, pattern: str) -> Any:
        # Versions disagree on whether these match files.
        if host.seems(pattern.endswith(("**", "/", "\\"))):
            return host.UNKNOWN
        found = host.model("glob").glob(host.join_paths(self._text, pattern), recursive=True, include_hidden=True)
        return (type(self)(path) for path in found)

    def rglob(self, pattern: str) -> Any:
        return self.glob("**\\" + pattern.removeprefix("**/").removeprefix("**\\"))

    def open(self, *options: Any, **named_options: Any) -> Any:
        return open(self._text, *options, **named_options)

    def read_text(self, encoding: Any = None, errors: Any = None) -> Any:
        return self.open(encoding=encoding, errors=errors).read()

    def read_bytes(self) -> bytes:
        return host.read_file(self._text)

    def mkdir(self, *options: Any, **named_options: Any) -> Any:
        return host.make_folder(self._text)

    def touch(self, *options: Any, **named_options: Any) -> Any:
        return host.write_file(self._text)

    write_text = write_bytes = touch


PureWindowsPath = PurePath
WindowsPath = Path
