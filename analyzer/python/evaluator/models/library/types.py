"""Model of `types`."""

from typing import Any

from . import host

ModuleType = host.Module
NoneType = type(None)
FunctionType = LambdaType = type(lambda: None)


class MappingProxyType:
    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __getitem__(self, key: Any) -> Any:
        return self._mapping[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        host.error(TypeError)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return iter(self._mapping)

    def __len__(self) -> int:
        return len(self._mapping)

    def __eq__(self, other: Any) -> Any:
        return self._mapping == other

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._mapping.get(key, default)

    def keys(self) -> Any:
        return self._mapping.keys()

    def values(self) -> Any:
        return self._mapping.values()

    def items(self) -> Any:
        return self._mapping.items()


class SimpleNamespace:
    def __init__(self, /, **names: Any) -> None:
        vars(self).update(names)

    def __eq__(self, other: Any) -> Any:
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented


MethodType = type(SimpleNamespace().__eq__)
