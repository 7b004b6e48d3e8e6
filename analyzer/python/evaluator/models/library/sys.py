"""Model of `sys`."""

from typing import Any

from . import host
from .importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder
from .types import SimpleNamespace


class _Flags(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        return host.UNKNOWN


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
flags = _Flags(debug=0, inspect=0, interactive=0, optimize=0, verbose=0, isolated=0, dev_mode=False, no_site=0)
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
builtin_module_names = host.standard_names("(built in)")


class _Frame:
    def __init__(self, depth: int) -> None:
        self._depth = depth
        self.f_globals, self.f_locals = host.frame_namespaces(depth)
        self.f_lineno = self.f_code = self.f_builtins = self.f_lasti = self.f_trace = host.UNKNOWN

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
