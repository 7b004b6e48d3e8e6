// `object`, `type`, the classes of the builtin values, and the exceptions.
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/classes.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

/// Each row is a parent and its children.
constexpr std::string_view exception_tree = R"(
BaseException | Exception SystemExit KeyboardInterrupt GeneratorExit
Exception | ArithmeticError AssertionError AttributeError BufferError EOFError ImportError LookupError MemoryError
Exception | NameError OSError ReferenceError RuntimeError StopIteration StopAsyncIteration SyntaxError SystemError
Exception | TypeError ValueError Warning
ArithmeticError | FloatingPointError OverflowError ZeroDivisionError
ImportError | ModuleNotFoundError
LookupError | IndexError KeyError
NameError | UnboundLocalError
OSError | ConnectionError FileExistsError FileNotFoundError IsADirectoryError NotADirectoryError PermissionError
OSError | TimeoutError InterruptedError BlockingIOError BrokenPipeError
RuntimeError | NotImplementedError RecursionError
ValueError | UnicodeError UnicodeDecodeError UnicodeEncodeError
Warning | DeprecationWarning FutureWarning ImportWarning PendingDeprecationWarning ResourceWarning RuntimeWarning
Warning | SyntaxWarning UnicodeWarning UserWarning BytesWarning
)";

Value to_integer(Call& call) {
  const Value given = unwrapped(call.optional(1).otherwise(Value::of_integer(0)));
  if (given.is_integral()) return Value::of_integer(given.integer());
  if (given.is(Kind::floating))
    return std::abs(given.as_float()) < 0x1p62 ? Value::of_integer(static_cast<std::int64_t>(given.as_float()))
                                               : Value{};
  const std::string_view digits = trim(call.text(1));
  const std::int64_t base = call.integer_or(10, 2, "base");
  if (call.gives_unknown || base < 2 || base > 36 || digits.starts_with("0x")) return {};
  std::int64_t number = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, static_cast<int>(base));
  if (error == std::errc{} && end == digits.data() + digits.size()) return Value::of_integer(number);
  return error == std::errc::result_out_of_range ? Value{} : raise_error(call.state, "ValueError");
}

Value to_string(Call& call, Kind kind) {
  const Value given = call.optional(1).otherwise(Value::of_str(""));
  if (given.is_string() && (given.is(kind) || call.size() > 2)) return Value::of_str(given.text(), kind);
  const std::optional<std::string> text = kind == Kind::str ? to_text(call.state, given) : std::nullopt;
  return text ? call.state.text(*text) : Value{};
}

/// The builtin value of a kind that the arguments after the class make.
Value construct(Call& call, Kind kind) {
  State& state = call.state;
  switch (kind) {
    case Kind::boolean:
      return Value(truth_of(state, call.optional(1).otherwise(Value::none())));
    case Kind::integer:
      return to_integer(call);
    case Kind::floating:
      return unwrapped(call[1]).is_number() ? Value::of_float(unwrapped(call[1]).as_float())
                                            : parse_float(call.text(1));
    case Kind::str:
    case Kind::bytes:
      return to_string(call, kind);
    case Kind::tuple:
    case Kind::list:
    case Kind::set:
      return collect(state, kind, call.optional(1).otherwise(Value::of_str("")));
    case Kind::dict: {
      const Value dict = state.heap.dict();
      Arguments arguments = call.arguments;
      arguments.positional.erase(arguments.positional.begin());
      call_method(state, dict, "update", std::move(arguments));
      return dict;
    }
    case Kind::method:
      return state.heap.method(call[1], call[2]);
    default:
      return {};
  }
}

Value new_descriptor(Call& call, Descriptor::Role role) {
  return {Kind::descriptor,
          call.state.heap.make(Descriptor{role, call.optional(1, "fget").otherwise({}), call.optional(2, "fset")})};
}

Value new_object(Call& call) {
  State& state = call.state;
  Class* type = call[0].type();
  if (type == nullptr) return {};
  const Kind kind = type->builtin;
  if (kind == Kind::descriptor) {
    if (type->derives_from(state.builtin_class("property"))) return new_descriptor(call, Descriptor::Role::property);
    const bool is_static = type->derives_from(state.builtin_class("staticmethod"));
    return new_descriptor(call, is_static ? Descriptor::Role::static_method : Descriptor::Role::class_method);
  }
  if (kind != Kind::unbound && type->is_builtin) return construct(call, kind);
  Instance* instance = state.heap.instance(type);
  // A mutable container is filled by `__init__`.
  if (kind == Kind::list || kind == Kind::dict || kind == Kind::set) {
    call.arguments = {type};
  }
  if (kind != Kind::unbound) instance->payload = construct(call, kind);
  if (call.gives_unknown) instance->payload = {};
  call.gives_unknown = false;
  return instance;
}

Value new_type(Call& call) {
  State& state = call.state;
  if (call.size() == 2) {
    Class* type = class_of(state, call[1]);
    return type != nullptr ? Value(type) : Value{};
  }
  Dict* attributes = state.heap.dict();
  update_dict(state, *attributes, call[3]);
  const std::span<const Value> bases = call.sequence(2).items;
  if (!call[0].is(Kind::type) || call.gives_unknown) return {};
  Class* type = make_class(state, call[0].type(), call[1].is(Kind::str) ? call[1].text() : "", bases, attributes);
  type->is_partial = type->is_partial || attributes->is_partial;
  call_class_hooks(state, *type, call.arguments);
  return type;
}

Value call_type(Call& call) {
  Class* type = call[0].type();
  if (type == nullptr) return {};
  Arguments arguments = call.arguments;
  arguments.positional.erase(arguments.positional.begin());
  return instantiate(call.state, *type, std::move(arguments));
}

Value read_own_attribute(Call& call) {
  const Value found = find_own_attribute(call.state, call[0], call.text(1));
  return found.bound() ? found : raise_error(call.state, "AttributeError");
}

Value write_own_attribute(Call& call) {
  const Name name = call.text(1);
  if (!call.gives_unknown) set_own_attribute(call.state, call[0], name, call.optional(2));
  return Value::none();
}

Value initialise_module(Call& call) {
  set_own_attribute(call.state, call[0], "__name__", call.optional(1, "name").otherwise({}));
  for (const Name name : {"__doc__", "__package__", "__loader__", "__spec__"})
    set_own_attribute(call.state, call[0], name, Value::none());
  return Value::none();
}

Value initialise_exception(Call& call) {
  set_own_attribute(call.state, call[0], "args", call.state.heap.sequence(Kind::tuple, call.from(1)));
  for (const auto& [name, value] : call.arguments.keywords) set_own_attribute(call.state, call[0], name, value);
  return Value::none();
}

Value exception_text(Call& call) {
  const Sequence* arguments = get_attribute(call.state, call[0], "args").sequence();
  return arguments != nullptr && arguments->items.size() == 1 && arguments->items[0].is(Kind::str) ? arguments->items[0]
                                                                                                   : Value{};
}

Value with_setter(Call& call) {
  const Descriptor* property = call[0].descriptor();
  return property != nullptr
             ? Value(Kind::descriptor, call.state.heap.make(Descriptor{property->role, property->function, call[1]}))
             : Value{};
}

Value nothing(Call& /*call*/) { return Value::none(); }
Value receiver(Call& call) { return call[0]; }

constexpr auto object_methods = std::to_array<BuiltinFunction>({
    {"__init__", nothing},
    {"__getattribute__", read_own_attribute},
    {"__setattr__", write_own_attribute},
    {"__delattr__", write_own_attribute},
});
constexpr auto type_methods = std::to_array<BuiltinFunction>({{"__call__", call_type}});
constexpr auto module_methods = std::to_array<BuiltinFunction>({{"__init__", initialise_module}});
constexpr auto exception_methods = std::to_array<BuiltinFunction>(
    {{"__init__", initialise_exception}, {"__str__", exception_text}, {"with_traceback", receiver}});
constexpr auto property_methods =
    std::to_array<BuiltinFunction>({{"setter", with_setter}, {"deleter", receiver}, {"getter", receiver}});
constexpr auto generator_methods = std::to_array<BuiltinFunction>(
    {{"__iter__", receiver}, {"__next__", [](Call& call) { return next_item(call.state, call[0]); }}});

constexpr BuiltinFunction object_constructor{"__new__", new_object};
constexpr BuiltinFunction type_constructor{"__new__", new_type};
constexpr BuiltinFunction subclass_hook{"__init_subclass__", nothing};
constexpr BuiltinFunction class_getter{"__class__", [](Call& call) { return Value(class_of(call.state, call[0])); }};

void define_descriptor(State& state, Class& type, const BuiltinFunction& builtin, Descriptor::Role role) {
  type.attributes->set(builtin.name,
                       {Kind::descriptor, state.heap.make(Descriptor{role, {Kind::builtin_function, &builtin}})});
}

Class* add_class(State& state, std::string_view name, Kind kind, std::span<const BuiltinFunction> methods = {},
                 Class* parent = nullptr) {
  const Value base = parent != nullptr ? parent : state.object_class;
  Class* type =
      make_class(state, state.class_for(Kind::type), name, {&base, state.object_class ? 1U : 0U}, state.heap.dict());
  type->is_builtin = true;
  type->builtin = kind;
  type->attributes->set("__module__", Value::of_str("builtins"));
  define(*type->attributes, methods);
  Class*& of_kind = state.kind_classes[static_cast<std::size_t>(kind)];
  if (kind != Kind::unbound && of_kind == nullptr) of_kind = type;
  state.builtins->set(name, type);
  return type;
}

void add_roots(State& state) {
  Class* object = state.object_class = add_class(state, "object", Kind::unbound, object_methods);
  Class* type = add_class(state, "type", Kind::type, type_methods);
  object->metaclass = type->metaclass = type;
  define_descriptor(state, *object, object_constructor, Descriptor::Role::static_method);
  define_descriptor(state, *object, subclass_hook, Descriptor::Role::class_method);
  define_descriptor(state, *object, class_getter, Descriptor::Role::property);
  define_descriptor(state, *type, type_constructor, Descriptor::Role::static_method);
  object->attributes->set("__doc__", {});
  state.module_class = add_class(state, "module", Kind::unbound, module_methods);
}

void add_containers(State& state) {
  const auto add = [&](std::string_view name, Kind kind, std::span<const BuiltinFunction> methods) {
    Class* type = add_class(state, name, kind, sequence_methods());
    define(*type->attributes, methods);
  };
  add("str", Kind::str, str_methods());
  add("bytes", Kind::bytes, str_methods());
  add("tuple", Kind::tuple, {});
  add("list", Kind::list, list_methods());
  add("dict", Kind::dict, dict_methods());
  add("set", Kind::set, set_methods());
  state.builtins->set("frozenset", state.class_for(Kind::set));
}

void add_exceptions(State& state) {
  static const std::vector<TableRow> rows = read_table(exception_tree, 2);
  Class* root = add_class(state, "BaseException", Kind::unbound, exception_methods);
  for (const Name name :
       {"msg", "name", "path", "errno", "strerror", "winerror", "__cause__", "__context__", "__traceback__"}) {
    root->attributes->set(name, {});
  }
  for (const TableRow& row : rows) {
    for (const std::string_view name : words(row[1]))
      add_class(state, name, Kind::unbound, {}, state.builtin_class(row[0]));
  }
  for (const Name alias : {"IOError", "EnvironmentError", "WindowsError"})
    state.builtins->set(alias, state.builtins->get("OSError"));
}

}  // namespace

void install_builtin_classes(State& state) {
  add_roots(state);
  add_containers(state);
  add_class(state, "bool", Kind::boolean, {}, add_class(state, "int", Kind::integer));
  add_class(state, "float", Kind::floating);
  add_class(state, "slice", Kind::slice);
  add_class(state, "property", Kind::descriptor, property_methods);
  add_class(state, "staticmethod", Kind::descriptor);
  add_class(state, "classmethod", Kind::descriptor);
  add_class(state, "NoneType", Kind::none);
  add_class(state, "function", Kind::function)->attributes->set("__call__", {});
  add_class(state, "method", Kind::method)->attributes->set("__call__", {});
  add_class(state, "generator", Kind::generator, generator_methods);
  for (const Name unnamed : {"module", "NoneType", "function", "method", "generator"})
    state.builtins->set(unnamed, Value::unbound());
  add_exceptions(state);
  state.builtins->set("NotImplemented", {Kind::not_implemented, nullptr});
  state.builtins->set("Ellipsis", {Kind::ellipsis, nullptr});
}

}  // namespace dllscope::python
