"""Writes applications in the formats of PyInstaller and of the embeddable Python."""

import importlib.util
import io
import marshal
import struct
import zipfile
import zlib
from collections.abc import Iterable, Mapping

Sources = Mapping[str, str | bytes]
PYC_HEADER = importlib.util.MAGIC_NUMBER + bytes(12)


def code_of(source: str | bytes) -> bytes:
    return marshal.dumps(compile(source, "module", "exec"))


def zipped_bytecode(sources: Sources) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, source in sources.items():
            archive.writestr(path + "c", PYC_HEADER + code_of(source))
    return packed.getvalue()


def pyz_of(sources: Sources) -> bytes:
    body, table = bytearray(5), []
    for path, source in sources.items():
        name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        packed = zlib.compress(code_of(source))
        table.append((name, (int(path.endswith("__init__.py")), 12 + len(body), len(packed))))
        body += packed
    return b"PYZ\0" + importlib.util.MAGIC_NUMBER + struct.pack("!I", 12 + len(body)) + body + marshal.dumps(table)


def frozen_archive(
    scripts: Sources, modules: Sources, files: Mapping[str, bytes] | None = None, options: Iterable[str] = ()
) -> bytes:
    """What PyInstaller appends to its launcher."""
    entries = [("z", "PYZ-00.pyz", pyz_of(modules))]
    entries += [("s", name, code_of(source)) for name, source in scripts.items()]
    entries += [("b", path.replace("/", "\\"), data) for path, data in (files or {}).items()]
    entries += [("o", option, b"") for option in options]
    body, table = bytearray(), bytearray()
    for kind, name, data in entries:
        is_compressed = kind in "sb"
        packed = zlib.compress(data) if is_compressed else data
        row = struct.pack("!IIIBc", len(body), len(packed), len(data), is_compressed, kind.encode()) + name.encode()
        table += struct.pack("!I", len(row) + 5) + row + b"\0"
        body += packed
    sizes = (len(body) + len(table) + 88, len(body), len(table))
    return bytes(body + table) + struct.pack("!8sIIII64s", b"MEI\014\013\012\013\016", *sizes, 312, b"python312.dll")
