#include <catch2/catch_test_macros.hpp>

#include "tests/python/evaluator/scene.hpp"

namespace dllscope::python {
namespace {

TEST_CASE("Only a condition that is known to hold counts as proven") {
  CHECK(unproven("import time\nassert 1 == 1\nassert 1 == 2\nassert time.time() > 0") ==
        "assert 1 == 2\nassert time.time() > 0");
}

TEST_CASE("Numbers and comparisons follow Python") {
  CHECK(unproven(R"py(
assert (7 // -2, -7 % 3, 2 ** 10, 1 << 12 | 0x100, ~5, 6 ^ 3, 7 / 2) == (-4, 2, 1024, 0x1100, -6, 5, 3.5)
assert 1 < 2 <= 2 != 3 and not 1 < 3 < 2
assert (3, 12, 0) >= (3, 8) and (3, 8) < (3, 8, 0) and [1, 2] != (1, 2) and "3.10" < "3.9"
assert (0 or "" or "x") == "x" and (1 and []) == [] and True + True == 2
assert (int("12"), int(" 7 "), int("ff", 16), int(2.9), float("1.5"), abs(-3)) == (12, 7, 255, 2, 1.5, 3)
assert (min(3, 1), max([1, 5, 2]), sum([1, 2]), divmod(7, 2)) == (1, 5, 3, (3, 1))
assert max(["aa", "b"], key=len) == "aa" and min([], default=4) == 4
assert (n := 5) > 4 and n == 5
)py") == "");
}

TEST_CASE("Strings are cut, searched and joined") {
  CHECK(unproven(R"py(
name = "libFoo-1.2.dll"
assert (name[3:6], name[-4:], name[::-1][:3], name[0], len(name)) == ("Foo", ".dll", "lld", "l", 14)
assert name.split(".") == ["libFoo-1", "2", "dll"] and name.rsplit(".", 1) == ["libFoo-1.2", "dll"]
assert name.partition("-") == ("libFoo", "-", "1.2.dll") and name.rpartition("+") == ("", "", name)
assert name.startswith(("x", "lib")) and not name.endswith(".so") and "Foo" in name
assert (name.find("."), name.rfind("."), name.find("z"), name.index("F"), name.count(".")) == (8, 10, -1, 3, 2)
assert name.removeprefix("lib").removesuffix(".dll").replace(".", "_").upper() == "FOO-1_2"
assert " a  b\n".split() == ["a", "b"] and "xxaxx".strip("x") == "a" and "a\r\nb".splitlines() == ["a", "b"]
assert "-".join(c for c in "abc") == "a-b-c" and "ab" * 2 + "c" == "ababc"
assert "12".isdigit() and not "1a".isdigit() and "a_b".isidentifier() and "qt core".title() == "Qt Core"
assert "a".encode() == b"a" and b"a".decode("ascii") == "a"
assert ord("a") == 97 and chr(65) == "A"
)py") == "");
}

TEST_CASE("All three kinds of formatting work") {
  CHECK(unproven(R"py(
name, major = "cudart", 12
assert f"{name}64_{major}.dll" == "cudart64_12.dll" and f"{name!r}{major:03d}{major:x}" == "'cudart'012c"
assert "%s%d%%" % (name, major) == "cudart12%" and "%(a)s" % {"a": 1} == "1" and "%02d" % 3 == "03"
assert "{}_{}".format(name, major) == "cudart_12" and "{1}{0}{k}".format("a", "b", k="c") == "bac"
assert "{0[1]}{0[0]}".format((3, 12)) == "123"
assert str(None) + str(True) + str(3) + repr("a") == "NoneTrue3'a'"
)py") == "");
}

TEST_CASE("Lists and tuples change and unpack") {
  CHECK(unproven(R"py(
items = [3, 1]
alias = items
items.append(2); items.insert(0, 4); items += [5]; items.extend((6,)); items.remove(1)
assert alias == [4, 3, 2, 5, 6] and items.pop() == 6 and items.index(2) == 2
items[1:3] = [9]
del items[0]
assert items == [9, 5] and sorted(items) == [5, 9] and list(reversed(items)) == [5, 9]
items.sort(key=lambda n: n % 9, reverse=True)
assert items == [5, 9]
first, *middle, (x, y) = 1, 2, 3, "ab"
assert (first, middle, x, y) == (1, [2, 3], "a", "b") and [*middle, *"c"] == [2, 3, "c"]
assert list(zip("ab", range(5))) == [("a", 0), ("b", 1)] and list(enumerate("a", 1)) == [(1, "a")]
assert tuple(map(int, "1.2".split("."))) == (1, 2) and list(filter(None, [0, 1])) == [1]
assert any(n > 8 for n in items) and not all(n > 8 for n in items)
)py") == "");
}

TEST_CASE("Dictionaries keep their order, and sets combine") {
  CHECK(unproven(R"py(
table = {"b": 1, **dict(a=2)}
table.update([("c", 3)], b=4)
assert list(table.items()) == [("b", 4), ("a", 2), ("c", 3)] and list(table.values()) == [4, 2, 3]
assert table.get("z") is None and table.setdefault("a", 0) == 2 and table.pop("c") == 3 and "c" not in table
assert table | {"a": 0} == {"a": 0, "b": 4} and {v: k for k, v in table.items()}[4] == "b"
assert dict.fromkeys("aba", 0) == {"a": 0, "b": 0} and {(1, "x"): 2}[1, "x"] == 2
names = {"a", "b"}
names.add("c"); names.discard("a")
assert names == {"b", "c"} and names & {"c"} == {"c"} and names - {"c"} == {"b"} and {"b"} <= names
assert sorted(frozenset(table) | names) == ["a", "b", "c"]
)py") == "");
}

TEST_CASE("Loops break, continue and run their else") {
  CHECK(unproven(R"py(
seen = []
for n in range(1, 10, 2):
    if n == 3: continue
    if n == 7: break
    seen.append(n)
else:
    seen.append("unbroken")
while len(seen) < 3:
    seen.append(0)
else:
    seen.append("ended")
assert seen == [1, 5, 0, "ended"]
assert [(a, b) for a in range(3) if a for b in range(a)] == [(1, 0), (2, 0), (2, 1)]
assert [n for n in "x"] == ["x"] and n == 7
)py") == "");
}

TEST_CASE("Functions bind arguments, and closures see their scopes") {
  CHECK(unproven(R"py(
def gather(a, /, b=2, *rest, c, d=4, **named):
    return a, b, rest, c, d, named
assert gather(1, c=3) == (1, 2, (), 3, 4, {})
assert gather(*[1, 5, 6], **{"c": 3, "a": 7}) == (1, 5, (6,), 3, 4, {"a": 7})
def counter():
    count = 0
    def step():
        nonlocal count
        global last
        count += 1
        last = count
        return count
    return step
one, other = counter(), counter()
assert (one(), one(), other(), last) == (1, 2, 1, 1)
def suffixed(suffix):
    return lambda function: lambda: function() + suffix
@suffixed("b")
@suffixed("a")
def word(): return "_"
assert word() == "_ab"
def factorial(n): return n * factorial(n - 1) if n else 1
assert factorial(5) == 120 and factorial.__name__ == "factorial"
)py") == "");
}

TEST_CASE("Classes inherit in the order of their MRO") {
  CHECK(unproven(R"py(
class Base:
    registry = []
    def __init_subclass__(cls, tag=None): Base.registry.append((cls.__name__, tag))
    def __init__(self, name): self.__name = name
    def chain(self): return self.__name
class Left(Base, tag=1):
    def chain(self): return "L" + super().chain()
class Right(Base):
    def chain(self): return "R" + super(Right, self).chain()
class Both(Left, Right): pass
assert Both("x").chain() == "LRx" and Base.registry == [("Left", 1), ("Right", None), ("Both", None)]
assert isinstance(Both(""), (int, Right)) and not issubclass(Left, Right) and type(Both("")) is Both
assert not hasattr(Both(""), "absent") and getattr(Both, "absent", 5) == 5
class Name(str):
    def shout(self): return self.upper()
assert Name("a").shout() == "A" and Name("a") == "a"
)py") == "");
}

TEST_CASE("Descriptors, special methods and metaclasses run") {
  CHECK(unproven(R"py(
class Named:
    def __set_name__(self, owner, name): self.name = name
    def __get__(self, instance, owner): return self.name
class Meta(type):
    def __new__(meta, name, bases, names): return super().__new__(meta, name, bases, {**names, "made": True})
    def __getattr__(cls, name): return "meta " + name
class Thing(metaclass=Meta):
    field = Named()
    @property
    def size(self): return self._size * 2
    @size.setter
    def size(self, size): self._size = size
    @classmethod
    def create(cls): return cls()
    @staticmethod
    def same(value): return value
    def __getattr__(self, name): return name + "!"
    def __getitem__(self, key): return key + 1
    def __call__(self): return "called"
    def __contains__(self, item): return item == 3
    def __lt__(self, other): return True
    def __radd__(self, other): return other
    def __len__(self): return 0
    def __str__(self): return "thing"
thing = Thing.create()
thing.size = 4
assert (thing.field, thing.size, thing.same(1), thing.other) == ("field", 8, 1, "other!")
assert Thing.made and Thing.other == "meta other"
assert (thing[1], thing(), 3 in thing, thing < 0, 7 + thing, f"{thing}") == (2, "called", True, True, 7, "thing")
assert not thing
assert type("Made", (), {"a": 1})().a == 1
)py") == "");
}

TEST_CASE("A generator runs only as far as it is asked") {
  CHECK(unproven(R"py(
def letters():
    yield "a"
    yield from "bc"
assert list(letters()) == ["a", "b", "c"] and next(iter(()), 0) == 0
source = letters()
assert (next(source), next(source), list(source)) == ("a", "b", ["c"])
)py") == "");
  CHECK(images_of("def f():\n import a\n yield\n import b\nnext(f())\nunused = (__import__('c') for _ in 'x')") ==
        Strings{"a.pyd"});
  CHECK(images_of("async def f():\n import a\nf()") == Strings{"a.pyd (possible)"});
}

TEST_CASE("Exceptions reach their handlers, and finally always runs") {
  CHECK(unproven(R"py(
log = []
class Mine(LookupError): pass
def attempt(action):
    try:
        action()
    except (KeyError, IndexError):
        return "lookup"
    except LookupError as error:
        return error.args[0]
    except Exception as error:
        return type(error).__name__
    else:
        return "fine"
    finally:
        log.append(1)
def fail(): raise Mine("mine")
assert attempt(fail) == "mine" and attempt(list) == "fine" and len(log) == 2
assert attempt(lambda: {}["a"]) == attempt(lambda: [][0]) == "lookup"
assert attempt(lambda: int("a")) == "ValueError"
assert attempt(lambda: unicode) == "NameError"
assert attempt(lambda: None.a) == "AttributeError"
)py") == "");
}

TEST_CASE("Context managers enter, leave and swallow") {
  CHECK(unproven(R"py(
import contextlib
log = []
class Quiet:
    def __enter__(self): return "entered"
    def __exit__(self, kind, error, traceback):
        log.append(kind)
        return True
@contextlib.contextmanager
def around(name):
    log.append(name)
    try:
        yield name * 2
    finally:
        log.append("left")
with Quiet() as state, around("a") as doubled:
    log.append(state + doubled)
    raise ImportError
with contextlib.suppress(ImportError):
    import absent
    log.append("not reached")
assert log == ["a", "enteredaa", "left", ImportError]
)py") == "");
}

TEST_CASE("match takes the first case that fits") {
  CHECK(unproven(R"py(
class Point:
    x = 1
def kind(value):
    match value:
        case "win32" | "cygwin" as name: return name
        case [first, *rest] if rest: return rest
        case {"key": found}: return found
        case Point(x=x): return x
        case int(): return "number"
        case None: return "none"
        case _: return "other"
assert (kind("win32"), kind((1, 2)), kind([1]), kind({"key": 3})) == ("win32", [2], "other", 3)
assert (kind(Point()), kind(7), kind(None)) == (1, "number", "none")
)py") == "");
}

TEST_CASE("exec and eval run text in the namespace that they are given") {
  CHECK(unproven(R"py(
names = {}
exec(compile("a = 1\nb = a + 1", "config", "exec"), names)
exec("c = 3")
globals()["d"] = 4
assert names["b"] == 2 and "b" not in globals() and eval(" c + d") == 7
)py") == "");
}

TEST_CASE("Regular expressions match, split and replace") {
  CHECK(unproven(R"py(
import re
assert re.match(r"(\d+)\.(?P<minor>\d+)", "2.10rc1").groups() == ("2", "10")
assert re.search(r"(?P<v>\d+)", "cu118")["v"] == "118" and re.fullmatch("a", "ab") is None
assert re.compile("DLL$", re.I).search("a.dll") is not None
assert re.sub(r"[-_.]+", "-", "a_.b") == "a-b" and re.split(r"[;,]", "a;b,c") == ["a", "b", "c"]
assert re.findall(r"\d+", "1.22.3") == ["1", "22", "3"]
)py") == "");
}

TEST_CASE("Enumerations, data classes and named tuples hold their values") {
  CHECK(unproven(R"py(
import collections, dataclasses, enum, typing
class Api(enum.Enum):
    QT5 = "PyQt5"
    QT6 = "PyQt6"
assert Api("PyQt6") is Api.QT6 and Api["QT5"].value == "PyQt5" and [api.name for api in Api] == ["QT5", "QT6"]
@dataclasses.dataclass(frozen=True)
class Library:
    name: str
    version: int = 2
    folders: list = dataclasses.field(default_factory=list)
assert Library("a").version == 2 and Library(name="a", version=3).name == "a" and Library("a").folders == []
Pair = collections.namedtuple("Pair", "left right")
class Version(typing.NamedTuple):
    major: int
    minor: int = 0
assert Pair(1, right=2).right == 2 and Pair(1, 2) == (1, 2) and Version(3).minor == 0 and Version(3) < (3, 1)
)py") == "");
}

TEST_CASE("The helpers of functools, itertools and collections pass values on") {
  CHECK(unproven(R"py(
import collections, functools, itertools, json, operator
@functools.lru_cache(maxsize=None)
def cached(): return "value"
assert cached() == "value" and functools.partial(max, 1)(2) == 2
assert functools.reduce(operator.add, [1, 2, 3]) == 6
assert list(itertools.chain("a", ["b"])) == ["a", "b"] and list(itertools.product("a", "bc"))[1] == ("a", "c")
groups = collections.defaultdict(list)
groups["a"].append(1)
assert groups["a"] == [1] and json.loads('{"a": [true, null]}') == {"a": [True, None]}
)py") == "");
}

}  // namespace
}  // namespace dllscope::python
