"""Model of `types`."""

from typing import Any

from . import host

ModuleType = host.Module
NoneType = type(None)
FunctionType = LambdaType = type(lambda: None)
MethodType = type("".join)
MappingProxyType = dict


class SimpleNamespace:
    def __init__(self, **names: Any) -> None:
        vars(self).update(names)
