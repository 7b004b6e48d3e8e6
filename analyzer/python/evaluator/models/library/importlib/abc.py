"""Model of `importlib.abc`."""


class MetaPathFinder:
    pass


class Loader:
    def create_module(self, spec: object) -> None:
        return None
