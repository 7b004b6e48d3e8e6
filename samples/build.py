"""Builds the sample environment, a Windows venv, with clang and lld-link. It needs no Windows SDK."""

import argparse
import base64
import hashlib
import posixpath
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SAMPLES = Path(__file__).parent
SITE = "Lib/site-packages"
PYD = "cp312-win_amd64.pyd"
HASHED_FASTMATH = "fastmath-5d41402abc4b2a76b9719d911017c592"


@dataclass(frozen=True)
class Binary:
    """`links` and `delays` name earlier binaries, or files in the outside folder, without their suffix."""

    path: str
    source: str
    links: tuple[str, ...] = ()
    delays: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return posixpath.basename(self.path).split(".")[0]


@dataclass(frozen=True)
class Distribution:
    name: str
    version: str
    binaries: tuple[Binary, ...]
    requires: tuple[str, ...] = ()


DISTRIBUTIONS = (
    Distribution(
        "ember",
        "2.1.0",
        (
            Binary(f"{SITE}/ember/lib/fastmath.dll", "fastmath.c"),
            Binary(f"{SITE}/ember/lib/ember_quant.dll", "ember_quant.c"),
            Binary(f"{SITE}/ember/lib/ember_cpu.dll", "ember_cpu.c", ("fastmath", "ember_quant")),
            Binary(f"{SITE}/ember/lib/ember_testing.dll", "ember_testing.c"),
            Binary(f"{SITE}/ember/_core.{PYD}", "ember_core.c", ("ember_cpu", "python312")),
        ),
    ),
    Distribution(
        "gpu_runtime",
        "12.4",
        (
            Binary("Library/bin/gpu_jit.dll", "gpu_jit.c"),
            Binary("Library/bin/gpu_blas.dll", "gpu_blas.c", ("gpu_jit",), delays=("gpu_jit",)),
            Binary("Library/bin/gpu_fft.dll", "gpu_fft.c"),
        ),
    ),
    Distribution(
        "ember_gpu",
        "2.1.0",
        (
            Binary(f"{SITE}/ember_gpu.libs/{HASHED_FASTMATH}.dll", "fastmath.c"),
            Binary(
                f"{SITE}/ember_gpu/_ops.{PYD}",
                "ember_gpu_ops.c",
                ("ember_cpu", HASHED_FASTMATH, "gpu_blas", "python312"),
            ),
            Binary(f"{SITE}/ember_gpu/_fft.{PYD}", "ember_gpu_fft.c", ("gpu_fft", "python312")),
        ),
        requires=("ember", "gpu-runtime"),
    ),
    Distribution(
        "ember_video",
        "0.3.0",
        (Binary(f"{SITE}/ember_video/_reader.{PYD}", "ember_video_reader.c", ("codec", "python312")),),
    ),
)


@dataclass(frozen=True)
class Toolchain:
    clang: str
    lld_link: str
    scratch: Path

    def compile(self, source: str) -> Path:
        output = (self.scratch / source).with_suffix(".obj")
        if not output.exists():
            flags = [
                "--no-default-config",
                "--target=x86_64-pc-windows-msvc",
                "-ffreestanding",
                "-O1",
                "-Wall",
                "-Werror",
            ]
            subprocess.run([self.clang, *flags, "-c", SAMPLES / "native" / source, "-o", output], check=True)
        return output

    def make_import_library(self, definition: Path) -> None:
        library = self.scratch / f"{definition.stem}.lib"
        subprocess.run([self.lld_link, "/machine:x64", f"/def:{definition}", f"/out:{library}"], check=True)

    def link(self, binary: Binary, output: Path, delays: list[str]) -> None:
        inputs = [self.compile(binary.source), *(self.scratch / f"{name}.lib" for name in binary.links)]
        if delays:
            inputs += [self.compile("delay_helper.c"), self.scratch / "kernel32.lib"]
        flags = ["/dll", "/noentry", "/nodefaultlib", "/opt:noref", "/timestamp:0", f"/implib:{binary.name}.lib"]
        flags += [f"/delayload:{name}.dll" for name in delays]
        output.parent.mkdir(parents=True, exist_ok=True)
        command = [self.lld_link, *flags, f"/out:{output}", *(path.name for path in inputs)]
        subprocess.run(command, check=True, cwd=self.scratch)


def write(path: Path, lines: list[str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="")
    return path


def record_row(environment: Path, file: Path) -> str:
    contents = file.read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")
    return f"{posixpath.relpath(file.relative_to(environment).as_posix(), SITE)},sha256={digest},{len(contents)}"


def install(distribution: Distribution, environment: Path) -> None:
    """Adds the Python sources and the dist-info to the distribution's binaries."""
    site = environment / SITE
    info = site / f"{distribution.name}-{distribution.version}.dist-info"
    files = [environment / binary.path for binary in distribution.binaries]
    for source in sorted((SAMPLES / "python" / distribution.name).glob("*.py")):
        files.append(write(site / distribution.name / source.name, source.read_text(encoding="utf-8").splitlines()))
    metadata = ["Metadata-Version: 2.1", f"Name: {distribution.name}", f"Version: {distribution.version}"]
    files.append(write(info / "METADATA", metadata + [f"Requires-Dist: {name}" for name in distribution.requires]))
    files.append(write(info / "WHEEL", ["Wheel-Version: 1.0", "Root-Is-Purelib: false", "Tag: cp312-cp312-win_amd64"]))
    write(info / "RECORD", [*(record_row(environment, file) for file in files), f"{info.name}/RECORD,,"])


def build(environment: Path, toolchain: Toolchain, extra_delays: list[list[str]]) -> None:
    for definition in (SAMPLES / "outside").glob("*.def"):
        toolchain.make_import_library(definition)
    for distribution in DISTRIBUTIONS:
        for binary in distribution.binaries:
            delays = [*binary.delays, *(name for importer, name in extra_delays if importer == binary.name)]
            toolchain.link(binary, environment / binary.path, delays)
        install(distribution, environment)
    write(
        environment / "pyvenv.cfg", ["home = C:\\Python312", "include-system-site-packages = false", "version = 3.12.0"]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="the folder to build it in")
    parser.add_argument("--clang", default="clang")
    parser.add_argument("--lld-link", default="lld-link")
    parser.add_argument(
        "--delay-load",
        nargs=2,
        action="append",
        default=[],
        metavar=("IMPORTER", "DLL"),
        help="also link with /delayload, as in: --delay-load _ops gpu_blas",
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        toolchain = Toolchain(arguments.clang, arguments.lld_link, Path(scratch))
        try:
            build(arguments.environment.resolve(), toolchain, arguments.delay_load)
        except subprocess.CalledProcessError as failure:
            return failure.returncode  # The tool has said why.
    return 0


if __name__ == "__main__":
    sys.exit(main())
