"""The real inputs: the wheels of wheels.toml, and environments made from them."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Callable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "dllscope", "benchmark")
SETS = tomllib.loads(Path(__file__).with_name("wheels.toml").read_text(encoding="utf-8"))
SITE = "Lib/site-packages"
SCHEMES = {"purelib": SITE, "platlib": SITE, "data": ".", "scripts": "Scripts", "headers": "Include"}
DELVEWHEEL = "delvewheel==1.13.2"


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """The cache's folder of this name, which appears only once `fill` has finished with it."""
    folder = CACHE / name
    if not folder.exists():
        print(f"Preparing {folder}", file=sys.stderr)
        draft = CACHE / f"{name}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        fill(draft)
        draft.rename(folder)
    return folder


def pip(*words: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", "--no-cache-dir", *words], check=True)


def wheels(name: str) -> list[Path]:
    target = ["--platform=win_amd64", f"--python-version={SETS[name]['python']}", "--only-binary=:all:"]
    pins = SETS[name]["wheels"]
    folder = cached(f"{name}-wheels", lambda draft: pip("download", "--no-deps", "--dest", draft, *target, *pins))
    return sorted(folder.glob("*.whl"))


def installed_path(member: str) -> str:
    spread = re.match(r"[^/]+\.data/([^/]+)/(.*)", member)
    return f"{SCHEMES[spread[1]]}/{spread[2]}" if spread else f"{SITE}/{member}"


def install(wheel: Path, prefix: Path) -> None:
    """As pip would on Windows. Here it would use this system's layout."""
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.infolist():
            member.filename = installed_path(member.filename)
            path = Path(archive.extract(member, prefix))
            if path.name == "RECORD":
                path.write_bytes(re.sub(rb"(?m)^[^/\n]+\.data/data/", b"../../", path.read_bytes()))


def environment(name: str) -> Path:
    def fill(prefix: Path) -> None:
        (prefix / "pyvenv.cfg").write_text(f"home = C:\\Python\nversion = {SETS[name]['python']}.0\n")
        for wheel in wheels(name):
            install(wheel, prefix)

    return cached(name, fill)


def binaries(name: str) -> list[Path]:
    return sorted(path for path in environment(name).rglob("*") if path.suffix.lower() in (".dll", ".pyd"))


def delvewheel() -> list[str]:
    folder = cached(
        DELVEWHEEL, lambda draft: pip("install", "--root-user-action=ignore", "--target", draft, DELVEWHEEL)
    )
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-m", "delvewheel"]
