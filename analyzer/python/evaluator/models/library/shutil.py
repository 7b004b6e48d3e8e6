"""Model of `shutil`."""

from typing import Any

from . import host
from .os import environ


def which(cmd: Any, mode: int = 0, path: Any = None) -> Any:
    for folder in (path or environ["PATH"]).split(";"):
        for file in host.join_paths(folder, cmd), host.join_paths(folder, cmd) + ".exe":
            if host.is_file(file):
                return file
    return host.expected(None)


def copyfile(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    return host.write_file(dst)


def copy(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    return host.write_file(host.join_paths(dst, host.split_path(src)[1]) if host.is_folder(dst) else dst)


copy2 = copy
