"""Model of `sys`."""

from typing import Any

from . import host
from .importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder
from .types import SimpleNamespace

# Code tests for features by name, so this model says which names exist on Windows.
_UNMODELLED = """
    __excepthook__ __stderr__ __stdin__ __stdout__ _base_executable _clear_type_cache _current_frames _xoptions
    addaudithook api_version audit breakpointhook copyright displayhook dllhandle dont_write_bytecode exc_info
    excepthook float_info float_repr_style getallocatedblocks getdefaultencoding getfilesystemencodeerrors
    getprofile getrecursionlimit getrefcount getsizeof getswitchinterval hash_info int_info is_finalizing platlibdir
    pycache_prefix setprofile setrecursionlimit setswitchinterval settrace stderr stdin stdout thread_info
    unraisablehook
"""
if host.minor_version >= 11:
    _UNMODELLED += " exception get_int_max_str_digits orig_argv set_int_max_str_digits stdlib_module_names"
if host.minor_version >= 12:
    _UNMODELLED += " _getframemodulename monitoring"
if host.minor_version >= 13:
    _UNMODELLED += " _is_gil_enabled"


def __getattr__(name: str) -> Any:
    if name not in _UNMODELLED.split():
        raise AttributeError(name)
    return getattr(host.exports(0), name)


class _Version(tuple[Any, ...]):
    major, minor, micro, releaselevel, serial = (3, host.minor_version, host.expected(9), "final", 0)


class _WindowsVersion(tuple[Any, ...]):
    major, minor, build, platform, service_pack, product_type = (10, 0, host.expected(19045), 2, "", 1)
    platform_version = (major, minor, build)


_is_64_bit = host.platform_tag != "win32"
_compiler = {"win32": "32 bit (Intel)", "win_arm64": "64 bit (ARM64)"}.get(host.platform_tag, "64 bit (AMD64)")
_vendor = "| packaged by conda-forge | " if host.layout == "conda" else ""
_tag = f"3{host.minor_version}"

platform = "win32"
byteorder = "little"
maxsize = 0x7FFFFFFFFFFFFFFF if _is_64_bit else 0x7FFFFFFF
maxunicode = 0x10FFFF
version_info = _Version((3, host.minor_version, _Version.micro, "final", 0))
hexversion = 0x030009F0 | host.minor_version << 16
version = f"3.{host.minor_version}.9 {_vendor}(main) [MSC v.1938 {_compiler}]"
winver = f"3.{host.minor_version}"
implementation = SimpleNamespace(
    name="cpython", version=version_info, cache_tag=f"cpython-{_tag}", hexversion=hexversion
)
flags = SimpleNamespace(debug=0, inspect=0, interactive=0, optimize=0, verbose=0, isolated=0, dev_mode=False, no_site=0)
vars(flags).update(ignore_environment=0, no_user_site=0, utf8_mode=0, bytes_warning=0, dont_write_bytecode=0)
argv = ["-c"]
warnoptions: list[str] = []

prefix = exec_prefix = host.root
base_prefix = base_exec_prefix = f"C:\\Python{_tag}" if host.layout == "venv" else prefix
executable = prefix + ("\\Scripts\\python.exe" if host.layout == "venv" else "\\python.exe")

modules = host.modules
path = ["", base_prefix + "\\DLLs", base_prefix + "\\Lib"]
meta_path = [BuiltinImporter, FrozenImporter, PathFinder]
path_hooks: list[Any] = []
path_importer_cache: dict[str, Any] = {}
builtin_module_names = ("_imp", "_io", "_thread", "_winapi", "builtins", "errno", "gc", "itertools", "marshal", "math")
builtin_module_names += ("msvcrt", "nt", "sys", "time", "winreg")  # type: ignore[assignment]


class _Frame:
    def __init__(self, depth: int) -> None:
        self._depth = depth
        self.f_globals, self.f_locals = host.frame_namespaces(depth)
        self.f_lineno = self.f_code = host.UNKNOWN

    @property
    def f_back(self) -> Any:
        frame = _Frame(self._depth + 1)
        return frame if host.is_known(frame.f_globals) else host.UNKNOWN


def _getframe(depth: int = 0) -> _Frame:
    return _Frame(depth)


def getwindowsversion() -> _WindowsVersion:
    return _WindowsVersion((10, 0, _WindowsVersion.build, 2, ""))


def getfilesystemencoding() -> str:
    return "utf-8"


def gettrace() -> None:
    return None


def intern(text: str) -> str:
    return text


def exit(status: Any = None) -> None:
    raise SystemExit(status)
