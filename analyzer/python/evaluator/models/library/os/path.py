"""Model of `os.path`."""

from typing import Any

from .. import host

sep, altsep, extsep, pathsep, curdir, pardir = "\\", "/", ".", ";", ".", ".."
join = host.join_paths
split = host.split_path
splitext = host.split_suffix
normpath = host.normalize_path
isabs = host.is_absolute
splitdrive = host.split_drive


def dirname(path: Any) -> str:
    return split(path)[0]


def basename(path: Any) -> str:
    return split(path)[1]


def abspath(path: Any) -> str:
    return normpath(join(host.model("os").getcwd(), path))


def realpath(path: Any, *, strict: bool = False) -> Any:
    return host.error(FileNotFoundError) if strict and not exists(path) else abspath(path)


def normcase(path: Any) -> str:
    return join(path).replace("/", "\\").lower()


def relpath(path: Any, start: Any = None) -> Any:
    (drive, rest), (base_drive, base_rest) = splitdrive(abspath(path)), splitdrive(abspath(start or "."))
    if not host.is_known((drive, base_drive)):
        return host.UNKNOWN
    if path == "" or normcase(drive) != normcase(base_drive):
        return host.error(ValueError)
    parts, base = [part for part in rest.split("\\") if part], [part for part in base_rest.split("\\") if part]
    while parts and base and parts[0].lower() == base[0].lower():
        del parts[0], base[0]
    return "\\".join([".."] * len(base) + parts) or "."


def expanduser(path: Any) -> Any:
    text = join(path)
    if text.startswith("~") and text[1:2] not in ("", "/", "\\"):
        return host.UNKNOWN
    return host.model("os").environ["USERPROFILE"] + text[1:] if text.startswith("~") else text


def expandvars(path: Any) -> Any:
    text = join(path)
    return host.UNKNOWN if "%" in text or "$" in text else text


def isfile(path: Any) -> bool:
    return host.is_file(abspath(path))


def isdir(path: Any) -> bool:
    return host.path_text(path) != "" and host.is_folder(abspath(path))


def exists(path: Any) -> bool:
    return isfile(path) or isdir(path)


lexists = exists


def islink(path: Any) -> bool:
    return False


def samefile(first: Any, second: Any) -> bool:
    return normcase(abspath(first)) == normcase(abspath(second))
