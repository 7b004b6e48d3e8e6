"""Model of `stand_ins`, which is no real module: it holds the values that imports/library_facts.txt refers to."""

from typing import Any

from . import host

# An ordinary x64 processor: AVX2 and all before it.
_PRESENT = "MMX SSE SSE2 SSE3 SSSE3 SSE41 SSE42 POPCNT AVX F16C FMA3 AVX2 X86_V2 X86_V3"
_LACKING = "XOP FMA4 AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_ICL AVX512_SPR X86_V4 NEON ASIMD SVE VSX"
CPU_FEATURES = {name: host.expected(name in _PRESENT.split()) for name in f"{_PRESENT} {_LACKING}".split()}


def cpu_info() -> Any:
    flags = [*_PRESENT.lower().split(), "sse4_1", "sse4_2", "fma", "bmi1", "bmi2"]
    return {"flags": host.expected(flags), "arch": "X86_64", "bits": 64, "brand_raw": host.UNKNOWN}


def ignore(*arguments: Any, **keywords: Any) -> Any:
    return host.UNKNOWN


def loaded_module_path(name: str) -> Any:
    handle = host.loaded_handle(name)
    return host.path_of_handle(handle) if handle else None


def load_module_path(name: str) -> Any:
    # Windows refuses LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR without a full path.
    handle = host.load_library(name, 0x1100) if host.is_absolute(name) else 0
    return host.path_of_handle(handle) if handle else None


def cffi_load(name: Any, flags: int = 0) -> Any:
    if not host.is_known(host.path_text(name)):
        return host.load_library(name, 0)
    is_path = "/" in name or "\\" in name
    handle = host.load_library(name, flags or (0x1100 if is_path else 0))
    if not handle:
        raise host.last_exception()
    return host.exports(handle)


class CompiledFFI(host.UNKNOWN):  # type: ignore[misc]
    def dlopen(self, name: Any, flags: int = 0) -> Any:
        return cffi_load(name, flags)
