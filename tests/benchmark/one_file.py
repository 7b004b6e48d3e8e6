"""A Qt application of real files in PyInstaller's one-file layout, and a zip of the same. PyInstaller needs Windows."""

import sysconfig
import warnings
import zipfile
from pathlib import Path

from ..e2e.frozen import frozen_archive, pyz_of
from ..environments import downloads

PACKAGES = ("PySide6", "shiboken6", "numpy")
LEFT_OUT = {"test", "tests", "site-packages", "idlelib", "scripts"}


def files_under(root: Path, pattern: str) -> dict[str, bytes]:
    paths = (path.relative_to(root) for path in sorted(root.glob(pattern)) if path.is_file())
    return {path.as_posix(): (root / path).read_bytes() for path in paths if LEFT_OUT.isdisjoint(path.parts)}


def write(folder: Path) -> None:
    site = downloads.environment("desktop") / downloads.SITE
    files = {name: data for package in PACKAGES for name, data in files_under(site, f"{package}/**/*").items()}
    modules = files_under(Path(sysconfig.get_path("stdlib")), "**/*.py")
    modules |= {name: files.pop(name) for name in list(files) if name.endswith(".py")}
    launcher = (site / "PySide6" / "rcc.exe").read_bytes()
    with (
        warnings.catch_warnings(action="ignore"),
        zipfile.ZipFile(folder / "app.zip", "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        archive = frozen_archive({"app": "import numpy, PySide6.QtWidgets"}, modules, files)
        (folder / "app.exe").write_bytes(launcher + archive)
        for name, data in {**files, "PYZ-00.pyz": pyz_of(modules)}.items():
            copy.writestr(name, data)
