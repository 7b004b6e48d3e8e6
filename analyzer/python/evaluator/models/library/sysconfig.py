"""Model of `sysconfig`."""

from typing import Any

from . import host, sys

_variables = {
    "EXT_SUFFIX": host.extension_suffix,
    "EXE": ".exe",
    "Py_GIL_DISABLED": int(host.free_threaded),
    "VERSION": f"3{host.minor_version}",
    "py_version_nodot": f"3{host.minor_version}",
    "py_version_short": sys.winver,
    "BINDIR": host.split_path(sys.executable)[0],
    "prefix": sys.prefix,
    "exec_prefix": sys.prefix,
    "base": sys.prefix,
    "platbase": sys.prefix,
    "installed_base": sys.base_prefix,
    "userbase": "C:\\Users\\user\\AppData\\Roaming\\Python",
}


def get_paths(scheme: str = "nt") -> Any:
    if scheme not in ("nt", "nt_venv", "venv"):
        return host.UNKNOWN
    return {
        "purelib": host.site_folders[0],
        "platlib": host.site_folders[0],
        "stdlib": sys.base_prefix + "\\Lib",
        "platstdlib": sys.prefix + "\\Lib",
        "include": sys.base_prefix + "\\Include",
        "platinclude": sys.base_prefix + "\\Include",
        "scripts": sys.prefix + "\\Scripts",
        "data": sys.prefix,
    }


def get_default_scheme() -> str:
    return "venv" if host.layout == "venv" and host.minor_version >= 11 else "nt"


def get_path(name: str, scheme: str = "nt") -> Any:
    return get_paths(scheme)[name]


def get_config_var(name: str) -> Any:
    return _variables[name] if name in _variables else host.expected(None)


def get_config_vars(*names: str) -> Any:
    return [get_config_var(name) for name in names] if names else _variables


def get_platform() -> str:
    return host.platform_tag.replace("_", "-")


def get_python_version() -> str:
    return sys.winver
