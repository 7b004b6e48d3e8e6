"""Prints CPython's syntax tree in the notation of tests/support/print_tree.cpp."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import decode_source
from typing import TypeAlias

OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.MatMult: "@", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Is: "is",
    ast.IsNot: "is-not", ast.In: "in", ast.NotIn: "not-in", ast.And: "and", ast.Or: "or", ast.USub: "negative",
    ast.UAdd: "positive", ast.Invert: "inverted", ast.Not: "not",
}  # fmt: skip

# Nodes that print as a name and some of their fields. A field marked * is spread.
LAYOUTS: dict[type, str] = {
    ast.Tuple: "tuple *elts",
    ast.List: "list *elts",
    ast.Set: "set *elts",
    ast.Starred: "* value",
    ast.ListComp: "list-of elt *generators",
    ast.SetComp: "set-of elt *generators",
    ast.GeneratorExp: "generator elt *generators",
    ast.comprehension: "for target iter *ifs",
    ast.Attribute: ". attr value",
    ast.Subscript: "index value slice",
    ast.Slice: "slice lower upper step",
    ast.IfExp: "conditional test body orelse",
    ast.NamedExpr: "named target value",
    ast.Await: "await value",
    ast.Yield: "yield value",
    ast.YieldFrom: "yield-from value",
    ast.Pass: "pass",
    ast.Break: "break",
    ast.Continue: "continue",
    ast.Expr: "expression value",
    ast.Return: "return value",
    ast.Raise: "raise exc cause",
    ast.Assert: "assert test msg",
    ast.Delete: "del *targets",
    ast.Global: "global *names",
    ast.Nonlocal: "nonlocal *names",
    ast.TypeAlias: "type name value",
    ast.Assign: "assignment targets value",
    ast.AugAssign: "augmented target op value",
    ast.Import: "import names",
    ast.While: "while test body orelse",
    ast.For: "for target iter body orelse",
    ast.AsyncFor: "for target iter body orelse",
    ast.With: "with items body",
    ast.AsyncWith: "with items body",
    ast.Try: "try body handlers orelse finalbody",
    ast.Match: "match subject cases",
}

# Parts of statements, which print as their fields alone.
PARTS: dict[type, str] = {
    ast.Name: "id",
    ast.alias: "name asname",
    ast.withitem: "context_expr optional_vars",
    ast.ExceptHandler: "type name body",
    ast.match_case: "pattern guard body",
    ast.MatchValue: "value",
    ast.TypeVar: "name",
    ast.TypeVarTuple: "name",
    ast.ParamSpec: "name",
}

Printable: TypeAlias = "ast.AST | str | Sequence[Printable] | None"


def in_quotes(value: str | bytes) -> str:
    data = value if isinstance(value, bytes) else re.sub("[\ud800-\udfff]", "\ufffd", value).encode()
    return '"' + data.decode("latin-1").encode("unicode_escape").decode() + '"'


def in_order(nodes: list[ast.expr | ast.keyword]) -> list[ast.expr | ast.keyword]:
    return sorted(nodes, key=lambda node: (node.lineno, node.col_offset))


def yields(node: ast.AST) -> bool:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return any(map(yields, [node.args, *node.decorator_list, *filter(None, [node.returns])]))
    if isinstance(node, ast.Lambda):
        return yields(node.args)
    return isinstance(node, ast.Yield | ast.YieldFrom) or any(map(yields, ast.iter_child_nodes(node)))


class Printer:
    def __init__(self, source: bytes) -> None:
        self.lines = decode_source(source).encode().split(b"\n")

    def show(self, node: Printable) -> str:
        if node is None or isinstance(node, str):
            return node or "-"
        if not isinstance(node, ast.AST):
            return f"[{self.show_all(node)}]"
        if fields := PARTS.get(type(node)):
            return self.show_all(getattr(node, field) for field in fields.split())
        if layout := LAYOUTS.get(type(node)):
            head, *names = layout.split()
            parts = [part for name in names for part in self.field(node, name)]
            return self.form(f"{head}@{node.lineno}" if isinstance(node, ast.stmt) else head, *parts)
        if isinstance(node, ast.stmt):
            return self.statement(node)
        if isinstance(node, ast.pattern):
            return self.pattern(node)
        return OPERATORS.get(type(node)) or self.expression(node)

    def show_all(self, nodes: Iterable[Printable]) -> str:
        return " ".join(map(self.show, nodes))

    def field(self, node: ast.AST, name: str) -> list[Printable]:
        return list(getattr(node, name[1:])) if name.startswith("*") else [getattr(node, name)]

    def form(self, *parts: Printable) -> str:
        while parts[-1] is None:
            parts = parts[:-1]
        return f"({self.show_all(parts)})"

    def statement(self, node: ast.stmt) -> str:
        line = node.lineno
        match node:
            case ast.AnnAssign():
                return self.form(f"annotated@{line}", node.target, node.annotation, node.value or "-")
            case ast.ImportFrom():
                return self.form(f"from@{line}", "." * node.level + (node.module or ""), node.names)
            case ast.TryStar():
                return self.form(f"try@{line}", "*", node.body, node.handlers, node.orelse, node.finalbody)
            case ast.If():
                branches: list[Printable] = [node.test, node.body]
                while node.orelse and isinstance(node.orelse[0], ast.If) and self.starts(node.orelse[0], b"elif"):
                    node = node.orelse[0]
                    branches += [node.test, node.body]
                return self.form(f"if@{line}", branches, node.orelse)
            case ast.ClassDef():
                arguments = in_order([*node.bases, *node.keywords])
                return self.form(
                    f"class@{line}", node.name, node.decorator_list, node.type_params, arguments, node.body
                )
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                marks = ["async"] * isinstance(node, ast.AsyncFunctionDef) + ["generator"] * any(map(yields, node.body))
                header: list[Printable] = [
                    node.name,
                    node.decorator_list,
                    node.type_params,
                    [*self.parameters(node.args)],
                ]
                return self.form(f"def@{line}", *marks, *header, node.returns or "-", *node.body)
        raise NotImplementedError(ast.dump(node))

    def starts(self, node: ast.stmt | ast.pattern, text: bytes) -> bool:
        return self.lines[node.lineno - 1].startswith(text, node.col_offset)

    def parameters(self, node: ast.arguments) -> Iterator[str]:
        kinds = ["positional"] * len(node.posonlyargs) + ["parameter"] * len(node.args)
        defaults = [None] * (len(kinds) - len(node.defaults)) + node.defaults
        for kind, parameter, default in [
            *zip(kinds, node.posonlyargs + node.args, defaults, strict=True),
            ("*parameter", node.vararg, None),
            *(("keyword-only", *pair) for pair in zip(node.kwonlyargs, node.kw_defaults, strict=True)),
            ("**parameter", node.kwarg, None),
        ]:
            if parameter:
                yield self.form(kind, parameter.arg, default, parameter.annotation)

    def expression(self, node: ast.AST) -> str:
        match node:
            case ast.Constant():
                return self.constant(node)
            case ast.Call():
                return self.form(f"call@{node.lineno}", node.func, *in_order([*node.args, *node.keywords]))
            case ast.keyword():
                return self.form("keyword", node.arg, node.value) if node.arg else self.form("**", node.value)
            case ast.BinOp():
                return self.form("binary", *self.chain(node))
            case ast.Compare():
                rest = (self.show_all(pair) for pair in zip(node.ops, node.comparators, strict=True))
                return self.form("compare", node.left, *rest)
            case ast.BoolOp():
                return self.form(node.op, *node.values)
            case ast.UnaryOp():
                return self.form(node.op, node.operand)
            case ast.Dict():
                return self.form("dict", *map(self.pair, node.keys, node.values))
            case ast.DictComp():
                return self.form("dict-of", self.pair(node.key, node.value), *node.generators)
            case ast.Lambda():
                return self.form("lambda", node.body, *self.parameters(node.args))
            case ast.JoinedStr():
                return self.form("f-string", *(part for part in node.values if getattr(part, "value", None) != ""))
            case ast.FormattedValue():
                conversion = [chr(node.conversion)] if node.conversion > 0 else []
                return self.form("field", *conversion, node.value, node.format_spec)
        raise NotImplementedError(ast.dump(node))

    def constant(self, node: ast.Constant) -> str:
        match node.value:
            case str() | bytes() as text:
                return "b" * isinstance(text, bytes) + in_quotes(text)
            case int() as number if not isinstance(number, bool):
                return str(number) if number < 2**63 else "huge"
        return self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()

    def chain(self, node: ast.expr) -> list[Printable]:
        return [*self.chain(node.left), node.op, node.right] if isinstance(node, ast.BinOp) else [node]

    def pair(self, key: Printable, value: Printable) -> str:
        return self.form("pair", key, value) if key else self.form("**", value)

    def pattern(self, node: ast.pattern) -> str:
        match node:
            case ast.MatchSingleton():
                return str(node.value)
            case ast.MatchSequence():
                line = self.lines[(node.end_lineno or 0) - 1][: node.end_col_offset]
                return self.form("list" if self.starts(node, b"[") and line.endswith(b"]") else "tuple", *node.patterns)
            case ast.MatchStar():
                return self.form("*", node.name or "_")
            case ast.MatchAs():
                return self.form("named", node.name, node.pattern) if node.pattern else node.name or "_"
            case ast.MatchOr():
                return self.form("binary", " | ".join(map(self.show, node.patterns)))
            case ast.MatchMapping():
                rest = [self.pair(None, node.rest)] if node.rest else []
                return self.form("dict", *map(self.pair, node.keys, node.patterns), *rest)
            case ast.MatchClass():
                keywords = (self.form("keyword", *pair) for pair in zip(node.kwd_attrs, node.kwd_patterns, strict=True))
                return self.form(f"call@{node.lineno}", node.cls, *node.patterns, *keywords)
        raise NotImplementedError(ast.dump(node))


def print_module(module: ast.Module, source: bytes) -> str:
    return Printer(source).show_all(module.body)
