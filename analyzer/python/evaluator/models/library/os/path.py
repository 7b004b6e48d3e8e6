"""Model of `os.path`."""

from typing import Any

from .. import host

sep, altsep, extsep, pathsep, curdir, pardir = "\\", "/", ".", ";", ".", ".."
join = host.join_paths
split = host.split_path
splitext = host.split_suffix
normpath = host.normalize_path
isabs = host.is_absolute


def dirname(path: Any) -> str:
    return split(path)[0]


def basename(path: Any) -> str:
    return split(path)[1]


def splitdrive(path: Any) -> tuple[str, str]:
    text = host.path_text(path)
    return (text[:2], text[2:]) if text[1:2] == ":" else ("", text)


def abspath(path: Any, **options: Any) -> str:
    return normpath(join(host.model("os").getcwd(), path))


realpath = abspath


def normcase(path: Any) -> str:
    return host.path_text(path).replace("/", "\\").lower()


def relpath(path: Any, start: Any = ".") -> str:
    parts, base = abspath(path).split("\\"), abspath(start).split("\\")
    while parts and base and parts[0].lower() == base[0].lower():
        del parts[0], base[0]
    return "\\".join([".."] * len(base) + parts) or "."


def expanduser(path: Any) -> str:
    text = host.path_text(path)
    return host.model("os").environ["USERPROFILE"] + text[1:] if text.startswith("~") else text


def expandvars(path: Any) -> Any:
    text = host.path_text(path)
    return host.UNKNOWN if "%" in text or "$" in text else text


def isfile(path: Any) -> bool:
    return host.is_file(abspath(path))


def isdir(path: Any) -> bool:
    return host.is_folder(abspath(path))


def exists(path: Any) -> bool:
    return isfile(path) or isdir(path)


lexists = exists


def islink(path: Any) -> bool:
    return False


def samefile(first: Any, second: Any) -> bool:
    return normcase(abspath(first)) == normcase(abspath(second))
