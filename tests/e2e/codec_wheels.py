"""Small wheels around the samples' `_reader` extension, which needs a codec.dll that nothing supplies."""

import base64
import functools
import hashlib
import subprocess
import tempfile
import zipfile
from pathlib import Path

TAG = "cp312-cp312-win_amd64"
READER = "Lib/site-packages/ember_video/_reader.cp312-win_amd64.pyd"
# With these the extension loads.
SOUND = ("--assume-dll", "codec.dll")


def record_row(name, data):
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def write_wheel(folder, files, name="codec", version="1.0", tag=TAG, requires=(), unlisted=None):
    """`unlisted` are files that RECORD leaves out."""
    info = f"{name}-{version}.dist-info"
    metadata = f"Name: {name}\nVersion: {version}\n" + "".join(f"Requires-Dist: {line}\n" for line in requires)
    files = files | {f"{info}/METADATA": metadata, f"{info}/WHEEL": f"Wheel-Version: 1.0\nTag: {tag}\n"}
    files = {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}
    record = "".join(record_row(*entry) for entry in files.items()) + f"{info}/RECORD,,\n"
    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"{name}-{version}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, data in (files | {f"{info}/RECORD": record} | (unlisted or {})).items():
            archive.writestr(path, data)
    return wheel


def reader_for(sample_env, tag=TAG):
    """The extension's file name and bytes, for the Python of that tag."""
    _, abi, platform = tag.split("-")
    data = (sample_env / READER).read_bytes()
    if abi.startswith("pypy"):
        return f"_reader.{abi.replace('_', '-')}-{platform}.pyd", data.replace(b"python312.dll", b"kernel32.dll\0")
    return f"_reader.{abi}-{platform}.pyd", data.replace(b"python312.dll", f"python{abi[2:5]}.dll".encode())


def codec_files(sample_env, tag=TAG, source="from . import _reader\n"):
    name, data = reader_for(sample_env, tag)
    return {"codec/__init__.py": source, f"codec/{name}": data}


@functools.cache
def codec_dll():
    """The DLL that the extension needs."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "codec.c").write_text("__declspec(dllexport) int codec_decode(void) { return 0; }\n")
        for command in (
            "clang --no-default-config --target=x86_64-pc-windows-msvc -c codec.c -o codec.obj",
            "lld-link -dll -noentry -nodefaultlib codec.obj",
        ):
            subprocess.run(command.split(), cwd=folder, check=True)
        return Path(folder, "codec.dll").read_bytes()


def open_findings(environment, key="findings"):
    """Errors and warnings, as (severity, rule)."""
    return [
        (found["severity"], found["rule"])
        for found in environment[key]
        if found["standing"] == "open" and found["severity"] != "note"
    ]
