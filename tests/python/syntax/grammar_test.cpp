#include <string>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "analyzer/python/syntax/module.hpp"
#include "tests/support/print_tree.hpp"

namespace dllscope::python::syntax {
namespace {

std::string tree(std::string source) { return testing::print_tree(Module::from_text(std::move(source))->body()); }

/// The tree of a lone expression, without the statement around it.
std::string value(std::string source) {
  const std::string statement = tree(std::move(source));
  const std::string opening = "(expression ";
  return statement.starts_with(opening) ? statement.substr(opening.size(), statement.size() - opening.size() - 1)
                                        : statement;
}

TEST_CASE("Operators bind as in Python") {
  CHECK(value("a + b * c") == "(binary a + (binary b * c))");
  CHECK(value("a * b + c - d") == "(binary a * b + c - d)");
  CHECK(value("a | b ^ c & d << e") == "(binary a | (binary b ^ (binary c & (binary d << e))))");
  CHECK(value("-a ** -b ** c") == "(negative (binary a ** (negative (binary b ** c))))");
  CHECK(value("not a == b or c and d") == "(or (not (compare a == b)) (and c d))");
  CHECK(value("a < b is not c not in d") == "(compare a < b is-not c not-in d)");
  CHECK(value("a if b else c if d else e") == "(conditional b a (conditional d c e))");
  CHECK(value("await a.b ** 2") == "(binary (await (. b a)) ** 2)");
}

TEST_CASE("Numbers are read in every base, and end before a keyword") {
  CHECK(value("0x_fF, 0o17, 0b101, 1_000, 0") == "(tuple 255 15 5 1000 0)");
  CHECK(value("9223372036854775807, 9223372036854775808") == "(tuple 9223372036854775807 huge)");
  CHECK(value("1., .5, 1e-3, 2j, 1..real") == "(tuple 1. .5 1e-3 2j (. real 1.))");
  CHECK(value("1if 0or 2else 3") == "(conditional (or 0 2) 1 3)");
}

TEST_CASE("Brackets give displays and comprehensions") {
  CHECK(value("(), (a), (a,), [*a, b], {}, {a}") == "(tuple (tuple) a (tuple a) (list (* a) b) (dict) (set a))");
  CHECK(value("{**a, b: c,}") == "(dict (** a) (pair b c))");
  CHECK(value("[a for b, c in d if e if f async for g in h]") == "(list-of a (for (tuple b c) d e f) (for g h))");
  CHECK(value("{a: b for a in c}") == "(dict-of (pair a b) (for a c))");
  CHECK(value("[*a for a in b], {**a for a in b}") == "(tuple (list-of (* a) (for a b)) (dict-of (** a) (for a b)))");
  CHECK(value("[b := 1, (c := 2)]") == "(list (named b 1) (named c 2))");
}

TEST_CASE("Calls and subscripts take every kind of argument") {
  CHECK(value("f(a, *b, c=1, **d)") == "(call f a (* b) (keyword c 1) (** d))");
  CHECK(value("f(a for a in b)") == "(call f (generator a (for a b)))");
  CHECK(value("a[:], a[1:], a[::2, ...]") ==
        "(tuple (index a (slice)) (index a (slice 1)) (index a (tuple (slice - - 2) ...)))");
  CHECK(value("a[*b]") == "(index a (tuple (* b)))");
  CHECK(value("lambda a, b=1, *, c: a") == "(lambda a (parameter a) (parameter b 1) (keyword-only c))");
}

TEST_CASE("Strings are decoded and joined") {
  CHECK(value(R"('a' "b" '''c''')") == R"("abc")");
  CHECK(value(R"('\x41\101\u0041\U00000041\n\'')") == R"("AAAA\n'")");
  CHECK(value(R"('\xe9', b'\xe9\u0041')") == R"((tuple "\xc3\xa9" b"\xe9\\u0041"))");
  CHECK(value(R"('C:\Program Files\dlls\x')") == R"("C:\\Program Files\\dlls\\x")");
  CHECK(value(R"(R'\n\'', Rb'\n', u'a')") == R"((tuple "\\n\\'" b"\\n" "a"))");
  CHECK(value("'a\\\nb'") == R"("ab")");
  CHECK(value(R"("""a\"""" '''\\''')") == R"("a"\\")");
  CHECK(value(R"(a if"b"else'c')") == R"((conditional "b" a "c"))");
}

TEST_CASE("F-strings and t-strings are parted into text and fields") {
  CHECK(value(R"('lib' f'{a}{{x}}' '.dll')") == R"((f-string "lib" (field a) "{x}.dll"))");
  CHECK(value(R"(f'{a!r:>{width}}')") == R"((f-string (field r a (f-string ">" (field width)))))");
  CHECK(value(R"(f'{a = }{b=:x}')") == R"((f-string "a = " (field r a) "b=" (field b (f-string "x"))))");
  CHECK(value(R"(f'{a:=5}{a != b}')") == R"((f-string (field a (f-string "=5")) (field (compare a != b))))");
  CHECK(value(R"(f"{d["}"]}{f"{a}"}")") == R"((f-string (field (index d "}")) (field (f-string (field a)))))");
  CHECK(value("f'{a  # it's '\n}'") == "(f-string (field a))");
  CHECK(value(R"(rf'{a}\{b}\N{c}')") == R"((f-string (field a) "\\" (field b) "\\N" (field c)))");
  CHECK(value(R"(f'\N{EM DASH}{a}')") == R"((f-string "\xef\xbf\xbd" (field a)))");
  CHECK(value(R"(t'a{b}')") == R"((t-string "a" (field b)))");
}

TEST_CASE("Simple statements keep their parts") {
  CHECK(tree("a = b, *c = d; e.f += 1; g: int;") ==
        "(assignment [a (tuple b (* c))] d) (augmented (. f e) + 1) (annotated g int -)");
  CHECK(tree("del a, b[0]\nglobal c, d\nassert e, f\nraise g from h\nreturn 1, 2") ==
        "(del a (index b 0)) (global c d) (assert e f) (raise g h) (return (tuple 1 2))");
  CHECK(tree("type Pair[T: int = int, *Ts] = T") == "(type Pair T)");
}

TEST_CASE("Imports keep their levels, aliases and laziness") {
  CHECK(tree("import a . b as c, d") == "(import [a.b c d -])");
  CHECK(tree("from .... a.b import (c as d,\n e,)") == "(from ....a.b [c d e -])");
  CHECK(tree("from.import*") == "(from . [* -])");
  CHECK(tree("lazy import a\nlazy from b import c") == "(import lazy [a -]) (from lazy b [c -])");
}

TEST_CASE("Soft keywords are names elsewhere") {
  CHECK(tree("match = type(lazy)") == "(assignment [match] (call type lazy))");
  CHECK(tree("match[a]: int = case") == "(annotated (index match a) int case)");
  CHECK(tree("match(a)") == "(expression (call match a))");
  CHECK(tree("lazy.attach") == "(expression (. attach lazy))");
}

TEST_CASE("Clauses belong to the statement with their indentation") {
  CHECK(tree("if a:\n if b: pass\nelif c: pass\nelse:\n break") ==
        "(if [a [(if [b [(pass)]] [])] c [(pass)]] [(break)])");
  CHECK(tree("while a := b: continue\nelse: pass") == "(while (named a b) [(continue)] [(pass)])");
  CHECK(tree("async for a, in *b, c: pass") == "(for (tuple a) (tuple (* b) c) [(pass)] [])");
  CHECK(tree("try: pass\nexcept A as e: pass\nexcept: pass\nelse: break\nfinally: continue") ==
        "(try [(pass)] [A e [(pass)] - - [(pass)]] [(break)] [(continue)])");
  CHECK(tree("try: pass\nexcept* A, B: pass") == "(try * [(pass)] [(tuple A B) - [(pass)]] [] [])");
}

TEST_CASE("A bracket after with opens either its items or an expression") {
  CHECK(tree("with (a as b, c,): pass") == "(with [a b c -] [(pass)])");
  CHECK(tree("with (a / b).open() as c: pass") == "(with [(call (. open (binary a / b))) c] [(pass)])");
  CHECK(tree("with (a, b) as (c, d), (e): pass") == "(with [(tuple a b) (tuple c d) e -] [(pass)])");
}

TEST_CASE("Patterns look like expressions") {
  CHECK(tree("match (a):\n case [1 | -2 as b, *_] if c: pass\n case {'k': P(x=d), **e}: pass") ==
        "(match a [(list (named b (binary 1 | (negative 2))) (* _)) c [(pass)] "
        "(dict (pair \"k\" (call P (keyword x d))) (** e)) - [(pass)]])");
}

TEST_CASE("Definitions keep their decorators, type parameters and parameters") {
  CHECK(tree("@a[0]\n@b\nasync def f[T, **P](c, /, d: int = 1, *e: *Ts, g, **h) -> T: pass") ==
        "(def async f [(index a 0) b] [T P] [(positional c) (parameter d 1 int) (*parameter e - (* Ts)) "
        "(keyword-only g) (**parameter h)] T (pass))");
  CHECK(tree("class A[T](B, metaclass=M): pass") == "(class A [] [T] [B (keyword metaclass M)] [(pass)])");
}

TEST_CASE("Only a yield of its own makes a function a generator") {
  CHECK(tree("def f(): a = yield from b") == "(def generator f [] [] [] - (assignment [a] (yield-from b)))");
  CHECK(tree("def f(): lambda: (yield)") == "(def f [] [] [] - (expression (lambda (yield))))");
  CHECK(tree("def f():\n def g(): yield") == "(def f [] [] [] - (def generator g [] [] [] - (expression (yield))))");
}

}  // namespace
}  // namespace dllscope::python::syntax
