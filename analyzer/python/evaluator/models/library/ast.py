"""Model of `ast`, for the lazy loaders that read the `from` imports of a stub file."""

from typing import Any

from . import host
from .types import SimpleNamespace


class ImportFrom(SimpleNamespace):
    pass


class Module(SimpleNamespace):
    body: list[ImportFrom]


def parse(source: Any, *options: Any, **named_options: Any) -> Any:
    if not host.is_known(source):
        return source
    return Module(
        body=[
            ImportFrom(
                level=level,
                module=module or None,
                names=[SimpleNamespace(name=name, asname=alias or None) for name, alias in names],
            )
            for level, module, names in host.parse_imports(source)
        ]
    )


class NodeVisitor:
    def visit(self, node: Any) -> Any:
        return getattr(self, "visit_" + type(node).__name__, self.generic_visit)(node)

    def generic_visit(self, node: Any) -> None:
        for child in node.body if host.is_known(node) and isinstance(node, Module) else ():
            self.visit(child)


_LITERALS = r"""(?x)(?: \s | [,:()\[\]{}] | (?<![\w.])-?\d[\w.]*+(?!\s*[-(\[]) | True | False | None
    | [bru]?'(?:[^'\\]|\\.)*+' | [bru]?"(?:[^"\\]|\\.)*+" )*+"""


def literal_eval(node_or_string: Any) -> Any:
    is_literal = host.search_pattern(_LITERALS, 0, node_or_string, 0, "fullmatch") is not None
    return eval(node_or_string, {}) if host.seems(is_literal) else host.UNKNOWN
