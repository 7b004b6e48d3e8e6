"""Model of `os`."""

from typing import Any

from .. import host

path = host.model("os.path")

# Code tests for features by name, so this model says which names exist on Windows.
_UNMODELLED = """
    O_APPEND O_BINARY O_CREAT O_EXCL O_NOINHERIT O_RDONLY O_RDWR O_TEMPORARY O_TEXT O_TRUNC O_WRONLY SEEK_CUR
    SEEK_END SEEK_SET _exit abort chmod close cpu_count defpath device_encoding dup dup2 execv execve execvp fdopen
    fsencode fstat fsync ftruncate get_exec_path get_terminal_size getlogin getpid getppid isatty kill link lseek
    lstat makedirs mkdir open pipe popen read readlink remove removedirs rename replace rmdir set_inheritable spawnv
    startfile stat_result strerror supports_bytes_environ supports_dir_fd supports_fd supports_follow_symlinks
    symlink system terminal_size times truncate umask unlink unsetenv urandom utime waitpid write
"""


def __getattr__(name: str) -> Any:
    if name not in _UNMODELLED.split():
        raise AttributeError(name)
    return getattr(host.exports(0), name)


name = "nt"
sep, altsep, extsep, pathsep, linesep, curdir, pardir, devnull = ("\\", "/", ".", ";", "\r\n", ".", "..", "nul")
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
error = OSError
fspath = fsdecode = host.path_text


class PathLike:
    _required_method = "__fspath__"


class _Environment(dict[str, Any]):
    def __getitem__(self, key: str) -> Any:
        return super().__getitem__(key.upper())

    def __contains__(self, key: Any) -> bool:
        return super().__contains__(key.upper())

    def __setitem__(self, key: str, value: Any) -> None:
        if not host.is_known(key):
            return
        if key.upper() == "PATH":
            # Folders that we know of stay on it.
            value = value if host.is_known(value) else host.expected(self["PATH"])
            host.set_path_variable(value)
        super().__setitem__(key.upper(), value)

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key.upper(), default)

    def pop(self, key: str, *default: Any) -> Any:
        return super().pop(key.upper(), *default)

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, values: Any = (), /, **more: Any) -> None:
        for key, value in dict(values, **more).items():
            self[key] = value


_processor = {"win32": "x86", "win_arm64": "ARM64"}.get(host.platform_tag, "AMD64")
environ = _Environment(
    {
        "OS": "Windows_NT",
        "PROCESSOR_ARCHITECTURE": _processor,
        "SYSTEMDRIVE": "C:",
        "SYSTEMROOT": "C:\\Windows",
        "WINDIR": "C:\\Windows",
        "PROGRAMFILES": "C:\\Program Files",
        "PROGRAMDATA": "C:\\ProgramData",
        "PATHEXT": ".COM;.EXE;.BAT;.CMD",
        "USERNAME": "user",
        "USERPROFILE": "C:\\Users\\user",
        "APPDATA": "C:\\Users\\user\\AppData\\Roaming",
        "LOCALAPPDATA": "C:\\Users\\user\\AppData\\Local",
        "TEMP": "C:\\Users\\user\\AppData\\Local\\Temp",
        **host.variables,
    }
)
getenv = environ.get
putenv = environ.__setitem__
_working_folder = "C:\\Users\\user"


def getcwd() -> str:
    return _working_folder


def chdir(folder: Any) -> None:
    global _working_folder
    _working_folder = path.abspath(folder)


def access(file: Any, mode: int) -> Any:
    return path.exists(file)


def listdir(path: Any = ".") -> list[str]:
    return host.list_folder(host.join_paths(_working_folder, path))


def stat(file: Any, **options: Any) -> Any:
    if not path.exists(file):
        raise FileNotFoundError(file)
    return host.UNKNOWN


class DirEntry:
    def __init__(self, folder: Any, name: str) -> None:
        self.name = name
        self.path = host.join_paths(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def is_file(self, **options: Any) -> bool:
        return host.is_file(self.path)

    def is_dir(self, **options: Any) -> bool:
        return host.is_folder(self.path)


class _Entries(list[DirEntry]):
    def __enter__(self) -> Any:
        return self


def scandir(folder: Any = ".") -> _Entries:
    return _Entries(DirEntry(folder, name) for name in listdir(folder))


def walk(top: Any, *options: Any, **named_options: Any) -> Any:
    names = host.match_in_folder(top, "*")
    folders = [name for name in names if host.is_folder(host.join_paths(top, name))]
    if host.is_folder(top):
        yield fspath(top), folders, [name for name in names if name not in folders]
    for name in folders:
        yield from walk(host.join_paths(top, name))


class _AddedDllDirectory:
    def __init__(self, folder: Any) -> None:
        if host.is_known(folder) and not host.is_folder(folder) and host.is_known(fspath(folder)):
            raise FileNotFoundError(f"[WinError 2] The system cannot find the file specified: {folder}")
        self.path = folder
        host.add_dll_directory(folder)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def close(self) -> None:
        host.remove_dll_directory(self.path)


if host.minor_version >= 8:
    add_dll_directory = _AddedDllDirectory
