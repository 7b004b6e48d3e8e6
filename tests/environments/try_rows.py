"""Holds `dllscope libraries` against libraries.toml, and each SBOM that it writes against CycloneDX's schema.

The first run downloads the packages into the user's cache folder, about 3 GB in all.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

import jsonschema
import referencing

from .accuracy import PROGRAM
from .downloads import cached, install_with_conda, pip

KEY = tomllib.loads(Path(__file__).with_name("libraries.toml").read_text(encoding="utf-8"))
SCHEMA_PACKAGE = "cyclonedx-python-lib==11.12.0"


def wheel(pin: str, python: str) -> Path:
    target = ["--platform=win_amd64", f"--python-version={python}", "--only-binary=:all:"]
    folder = cached(f"libraries/{pin}", lambda draft: pip("download", "--no-deps", "--dest", draft, *target, pin))
    return next(folder.glob("*.whl"))


def conda_package(pin: str) -> Path:
    return cached(f"libraries/conda-{pin}", lambda prefix: install_with_conda(["--no-deps", pin], prefix))


def sbom_validator() -> jsonschema.Draft7Validator:
    """CycloneDX's own Python package ships the official schemas."""
    with zipfile.ZipFile(wheel(SCHEMA_PACKAGE, "3.12")) as archive:
        names = [name for name in archive.namelist() if name.endswith(".schema.json")]
        schemas = {Path(name).name: json.loads(archive.read(name)) for name in names}
    resources = [
        (f"http://cyclonedx.org/schema/{name}", referencing.Resource.from_contents(schema))
        for name, schema in schemas.items()
    ]
    registry = referencing.Registry().with_resources(resources)
    return jsonschema.Draft7Validator(schemas["bom-1.6.SNAPSHOT.schema.json"], registry=registry)


def libraries_in(package: Path) -> tuple[set[str], Any]:
    """The native libraries as the key writes them, and the SBOM."""
    with tempfile.TemporaryDirectory() as folder:
        report, sbom = Path(folder, "report.json"), Path(folder, "sbom.cdx.json")
        # The status may be 3: on another system, conda damages binaries when it writes a long prefix into them.
        subprocess.run([PROGRAM, "libraries", package, "--import=sys", "-o", report, "-o", sbom], check=False)
        (environment,) = json.loads(report.read_bytes())["environments"]
        found = [
            row for row in environment["libraries"] if row["ecosystem"] == "native" and row["linkage"] != "declared"
        ]
        versioned = {row["name"] for row in found if row["version"]}
        entries = {f"{row['name']} {row['version']}" for row in found if row["version"]}
        return entries | {row["name"] for row in found} - versioned, json.loads(sbom.read_bytes())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Try only the packages that start with one of these")
    names = tuple(parser.parse_args().names) or ("",)
    validator = sbom_validator()
    counts: Counter[str] = Counter()
    for group, packages in KEY.items():
        for pin in (pin for pin in packages if pin.startswith(names)):
            expected = {entry.strip() for entry in packages[pin].split(",") if entry}
            found, sbom = libraries_in(conda_package(pin) if group == "conda" else wheel(pin, group))
            invalid = {f"{error.json_path}: {error.message[:100]}" for error in validator.iter_errors(sbom)}
            counts.update(packages=1, right=len(expected & found))
            for kind, faults in ("missed", expected - found), ("false", found - expected), ("invalid", invalid):
                counts[kind] += len(faults)
                if faults:
                    print(f"{pin}: {kind}: {', '.join(sorted(faults))}")
    if not counts:
        parser.error("no package of libraries.toml starts with these names")
    print(*(f"{kind} {count}" for kind, count in counts.items()), sep=", ")
    return int(any(counts[kind] for kind in ("missed", "false", "invalid")))


if __name__ == "__main__":
    sys.exit(main())
