"""Writes conda packages in each of their three forms."""

import bz2
import hashlib
import io
import json
import struct
import tarfile
import zipfile

FOR_312 = ("python >=3.12,<3.13.0a0", "python_abi 3.12.* *_cp312", "vc14_runtime >=14.29", "ucrt")


def zstd_frame(data):
    """One of raw blocks, since Python has no zstd before 3.14."""
    size = 1 << 16
    blocks = [data[start : start + size] for start in range(0, len(data), size)] + [b""]
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(struct.pack("<I", len(b) << 3 | (not b))[:3] + b for b in blocks)


def tar_of(files):
    """A value may be a TarInfo, which is written without data."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path, data in files.items():
            entry = data if isinstance(data, tarfile.TarInfo) else tarfile.TarInfo()
            entry.name = path
            if entry is data:
                packed.write(entry.tobuf())
                continue
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def write_package(folder, files, name="codec", form=".conda", depends=FOR_312, changes=None, **index):
    """`changes` replace files once they are listed, or with None remove them. The form "" is a folder."""
    files = {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}
    paths = [{"_path": path, "sha256": hashlib.sha256(data).hexdigest()} for path, data in files.items()]
    index = {"name": name, "version": "1.0", "subdir": "win-64", "depends": list(depends)} | index
    files |= {"info/index.json": json.dumps(index).encode(), "info/paths.json": json.dumps({"paths": paths}).encode()}
    files = {path: data for path, data in (files | (changes or {})).items() if data is not None}
    folder.mkdir(parents=True, exist_ok=True)
    package = folder / f"{name}-{index['version']}-0{form}"
    if form == ".tar.bz2":
        package.write_bytes(bz2.compress(tar_of(files)))
    elif form == ".conda":
        with zipfile.ZipFile(package, "w") as archive:
            for part in ("pkg", "info"):
                own = {path: data for path, data in files.items() if path.startswith("info/") == (part == "info")}
                archive.writestr(f"{part}-{package.stem}.tar.zst", zstd_frame(tar_of(own)))
    else:
        for path, data in files.items():
            (package / path).parent.mkdir(parents=True, exist_ok=True)
            (package / path).write_bytes(data)
    return package
