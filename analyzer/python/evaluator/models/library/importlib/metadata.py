"""Model of `importlib.metadata`."""

from typing import Any

from .. import host
from ..pathlib import Path


class PackageNotFoundError(ModuleNotFoundError):
    pass


class EntryPoint:
    def __init__(self, name: str, value: str, group: str) -> None:
        self.name = name
        self.value = value
        self.group = group
        module, _, attribute = value.partition("[")[0].partition(":")
        self.module = module.strip()
        self.attr = attribute.strip()
        self.dist = host.UNKNOWN

    def load(self) -> Any:
        found = host.import_module(self.module)
        for name in self.attr.split(".") if self.attr else ():
            found = getattr(found, name)
        return found


class EntryPoints(list[EntryPoint]):
    def select(self, **wanted: Any) -> Any:
        return EntryPoints(point for point in self if all(getattr(point, key) == wanted[key] for key in wanted))

    def get(self, group: str, default: Any = None) -> Any:
        return self.select(group=group) or default

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        return self.get(key) or self.select(name=key)[0]

    @property
    def names(self) -> set[str]:
        return {point.name for point in self}


def _metadata_folders(pattern: str) -> list[str]:
    return [
        host.join_paths(site, name)
        for site in host.site_folders
        for name in host.match_in_folder(site, pattern + "-*-info")
    ]


_entry_point_texts: list[str] = []


def entry_points(**wanted: Any) -> Any:
    if not _entry_point_texts:
        files = [folder + "\\entry_points.txt" for folder in _metadata_folders("*")]
        _entry_point_texts.extend(host.as_text(host.read_file(file)) for file in files if host.is_file(file))
    points = EntryPoints()
    for text in _entry_point_texts:
        group = ""
        for line in text.splitlines() if wanted.get("group", "") in text else ():
            name, equals, value = line.partition("=")
            if equals:
                points.append(EntryPoint(name.strip(), value.strip(), group))
            elif line.startswith("["):
                group = line.strip("[] ")
    return points.select(**wanted)


class _File(Path):
    def locate(self) -> Any:
        return Path(host.site_folders[0], self)


class Distribution:
    def __init__(self, name: str, version: str) -> None:
        self.name = name
        self.version = version
        self.metadata = {"Name": name, "name": name, "Version": version, "version": version}
        self.requires = self.entry_points = host.UNKNOWN

    @staticmethod
    def from_name(name: str) -> Any:
        return distribution(name)

    def locate_file(self, path: Any) -> Any:
        return _File(path).locate()

    def read_text(self, name: str) -> Any:
        for folder in _metadata_folders(self.name.replace("-", "?").replace(".", "?")):
            if host.is_file(host.join_paths(folder, name)):
                return Path(folder, name).read_text("utf-8")
        return None

    @property
    def files(self) -> Any:
        return [_File(line.partition(",")[0]) for line in self.read_text("RECORD").splitlines()]


def distribution(distribution_name: str) -> Any:
    found = host.find_distribution(distribution_name)
    if found is None:
        raise PackageNotFoundError(distribution_name)
    host.import_module("email.message")
    return Distribution(found[0], found[1])


def version(distribution_name: str) -> Any:
    return distribution(distribution_name).version


def metadata(distribution_name: str) -> Any:
    return distribution(distribution_name).metadata


def files(distribution_name: str) -> Any:
    return distribution(distribution_name).files
