"""Model of `platform`."""

from typing import Any

from . import host, sys
from .collections import namedtuple
from .os import environ

uname_result = namedtuple("uname_result", "system node release version machine processor")


def uname() -> Any:
    import socket  # noqa: F401

    return uname_result("Windows", host.UNKNOWN, "10", "10.0.19045", environ["PROCESSOR_ARCHITECTURE"], host.UNKNOWN)


def system() -> Any:
    return uname().system


def release() -> Any:
    return uname().release


def version() -> Any:
    return uname().version


def machine() -> Any:
    return uname().machine


def processor() -> Any:
    return uname().processor


def node() -> Any:
    return uname().node


def platform(*options: Any, **named_options: Any) -> str:
    return f"{system()}-{release()}-{version()}-SP0"


def architecture(*options: Any) -> tuple[str, str]:
    return "32bit" if host.platform_tag == "win32" else "64bit", "WindowsPE"


def win32_ver() -> tuple[str, str, str, str]:
    return "10", "10.0.19045", "SP0", "Multiprocessor Free"


def mac_ver() -> tuple[str, tuple[str, str, str], str]:
    return "", ("", "", ""), ""


def libc_ver() -> tuple[str, str]:
    return "", ""


def python_implementation() -> str:
    return "CPython"


def python_version() -> str:
    return sys.version.partition(" ")[0]


def python_version_tuple() -> tuple[str, ...]:
    return tuple(python_version().split("."))
