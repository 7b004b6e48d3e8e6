// `object`, `type`, the classes of the builtin values, and the exceptions.
#include <array>
#include <cmath>
#include <string>

#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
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
OSError | TimeoutError InterruptedError BlockingIOError ChildProcessError ProcessLookupError
ConnectionError | BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError
SyntaxError | IndentationError
RuntimeError | NotImplementedError RecursionError
ValueError | UnicodeError
UnicodeError | UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError
Warning | DeprecationWarning FutureWarning ImportWarning PendingDeprecationWarning ResourceWarning RuntimeWarning
Warning | SyntaxWarning UnicodeWarning UserWarning BytesWarning
)";

Value new_descriptor(Call& call, Descriptor::Role role) {
  // A property's deleter and its docstring change no value that is read.
  call.take_all();
  return {Kind::descriptor,
          call.state.heap.make(Descriptor{role, call.optional(1, "fget").otherwise({}), call.optional(2, "fset")})};
}

/// The builtin value inside a new instance of a class such as `class Name(str)`.
Value payload_for(Call& call, Class& type) {
  // A mutable container is filled by `__init__`.
  const bool starts_empty =
      type.builtin == Kind::list || type.builtin == Kind::dict || type.derives_from(call.state.class_for(Kind::set));
  Arguments arguments = starts_empty ? Arguments{&type} : call.arguments;
  Call construction(call.state, arguments);
  const Value payload = construct_builtin(construction, *construction[0].type());
  return construction.is_understood() ? payload : Value{};
}

void note_subclass(State& state, Class& type) {
  for (const Value base : type.bases.sequence()->items) {
    Class* parent = base.type();
    if (parent == nullptr || parent->is_builtin || state.context.discards_older_than != 0) continue;
    if (!parent->subclasses.bound()) parent->subclasses = state.heap.sequence(Kind::list);
    parent->subclasses.sequence()->items.push_back(Value(&type).doubted(state.context.certainty != Certainty::certain));
  }
}

Value list_subclasses(Call& call) {
  const Class* type = call[0].type();
  if (type == nullptr || type->is_builtin) return {};
  return collect(call.state, Kind::list, type->subclasses.otherwise(Value::of_str("")));
}

bool is_abstract(State& state, const Class& type) {
  if (type.is_partial || !type.metaclass->lookup("__abstractmethods__").bound()) return false;
  bool found = false;
  for (const Class* ancestor : type.order) {
    state.for_each(*ancestor->attributes, [&](Value name, Value /*overridden*/) {
      const Value member = name.is(Kind::str) ? type.lookup(name.text()) : Value{};
      const Function* function = (member.descriptor() != nullptr ? member.descriptor()->function : member).function();
      if (function == nullptr || function->attributes == nullptr) return;
      found = found || function->attributes->get("__isabstractmethod__").bound();
    });
  }
  return found;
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
  if (kind != Kind::unbound && type->is_builtin) return construct_builtin(call, *type);
  if (!type->metaclass->is_builtin && would_throw(state, "TypeError") && is_abstract(state, *type))
    return raise_error(state, "TypeError");
  Instance* instance = state.heap.instance(type);
  if (kind != Kind::unbound) instance->payload = payload_for(call, *type);
  call.take_all();
  return instance;
}

Value new_type(Call& call) {
  State& state = call.state;
  if (call.size() == 2) {
    Class* type = class_of(state, call[1]);
    return type != nullptr && call[0].is(Kind::type) ? Value(type) : Value{};
  }
  Dict* attributes = state.heap.dict();
  update_dict(state, *attributes, call[3]);
  const std::span<const Value> bases = call.sequence(2).items;
  if (!call[0].is(Kind::type) || call.gives_unknown) return {};
  Class* type = make_class(state, call[0].type(), call[1].is(Kind::str) ? call[1].text() : "", bases, attributes);
  type->is_partial = type->is_partial || attributes->is_partial;
  note_subclass(state, *type);
  call_class_hooks(state, *type, call.take_all());
  return type;
}

Value call_type(Call& call) {
  Class* type = call[0].type();
  if (type == nullptr) return {};
  Arguments arguments = call.take_all();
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
  set_own_attribute(call.state, call[0], "__doc__", call.optional(2, "doc").otherwise(Value::none()));
  for (const Name name : {"__package__", "__loader__", "__spec__"})
    set_own_attribute(call.state, call[0], name, Value::none());
  return Value::none();
}

Value initialise_exception(Call& call) {
  set_own_attribute(call.state, call[0], "args", call.state.heap.sequence(Kind::tuple, call.from(1)));
  for (const auto& [name, value] : call.take_all().keywords) set_own_attribute(call.state, call[0], name, value);
  return Value::none();
}

Value exception_text(Call& call) {
  const Sequence* arguments = get_attribute(call.state, call[0], "args").sequence();
  const Value message = arguments != nullptr && arguments->items.size() == 1 ? arguments->items[0] : Value{};
  // An error that an operation implies has no message here, and KeyError quotes its own.
  const Class* type = class_of(call.state, call[0]);
  const bool is_quoted = type != nullptr && type->derives_from(call.state.builtin_class("KeyError"));
  return message.is(Kind::str) && !message.text().empty() && !is_quoted ? message : Value{};
}

Value with_setter(Call& call) {
  const Descriptor* property = call[0].descriptor();
  return property != nullptr
             ? Value(Kind::descriptor, call.state.heap.make(Descriptor{property->role, property->function, call[1]}))
             : Value{};
}

Value nothing(Call& call) {
  call.take_all();
  return Value::none();
}

Value receiver(Call& call) {
  call.take_all();
  return call[0];
}

Value with_getter(Call& call) {
  const Descriptor* property = call[0].descriptor();
  return property != nullptr
             ? Value(Kind::descriptor, call.state.heap.make(Descriptor{property->role, call[1], property->setter}))
             : Value{};
}

/// `dict.fromkeys`, which makes an object of the class that it is called on.
Value from_keys(Call& call) {
  const Items keys = items_of(call.state, call[1]);
  const Value value = call.optional(2).otherwise(Value::none());
  const Value made = python::call(call.state, call[0]);
  Dict* dict = unwrapped(made).dict();
  if (dict == nullptr) return {};
  dict->is_partial = dict->is_partial || keys.is_partial;
  for (const Value key : keys.values) set_item(call.state, made, key, value);
  return made;
}

Value make_translation(Call& call) {
  const std::string_view from = call.text(0);
  const std::string_view to = call.text(1);
  const std::string_view dropped = call.has(2) ? call.text(2) : "";
  if (from.size() != to.size() || !is_ascii(from) || !is_ascii(to) || !is_ascii(dropped)) return {};
  Dict* table = call.state.heap.dict();
  for (std::size_t at = 0; at < from.size(); ++at)
    table->set_item(Value::of_integer(from[at]), Value::of_integer(to[at]));
  for (const char letter : dropped) table->set_item(Value::of_integer(letter), Value::none());
  return table;
}

constexpr auto object_methods = std::to_array<BuiltinFunction>({
    {"__init__", nothing},
    {"__getattribute__", read_own_attribute},
    {"__setattr__", write_own_attribute},
    {"__delattr__", write_own_attribute},
});
constexpr auto type_methods =
    std::to_array<BuiltinFunction>({{"__call__", call_type}, {"__subclasses__", list_subclasses}});
constexpr auto module_methods = std::to_array<BuiltinFunction>({{"__init__", initialise_module}});
constexpr auto exception_methods = std::to_array<BuiltinFunction>(
    {{"__init__", initialise_exception}, {"__str__", exception_text}, {"with_traceback", receiver}});
constexpr auto property_methods =
    std::to_array<BuiltinFunction>({{"setter", with_setter}, {"deleter", receiver}, {"getter", with_getter}});
constexpr auto generator_methods = std::to_array<BuiltinFunction>(
    {{"__iter__", receiver}, {"__next__", [](Call& call) { return next_item(call.state, call[0]); }}});

constexpr BuiltinFunction object_constructor{"__new__", new_object};
constexpr BuiltinFunction type_constructor{"__new__", new_type};
constexpr BuiltinFunction subclass_hook{"__init_subclass__", nothing};
constexpr BuiltinFunction class_getter{"__class__", [](Call& call) {
                                         Class* type = class_of(call.state, call[0]);
                                         return type != nullptr ? Value(type) : Value{};
                                       }};
constexpr BuiltinFunction dict_from_keys{"fromkeys", from_keys};
constexpr BuiltinFunction translation_maker{"maketrans", make_translation};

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

/// Each gets all the methods of its family. Those that the real class lacks are taken out by the table of names.
void add_containers(State& state) {
  const auto add = [&](std::string_view name, Kind kind, std::span<const BuiltinFunction> methods) -> Class& {
    Class* type = add_class(state, name, kind, sequence_methods());
    define(*type->attributes, methods);
    return *type;
  };
  define(*add("str", Kind::str, str_methods()).attributes, str_conversions());
  define(*add("bytes", Kind::bytes, str_methods()).attributes, str_conversions());
  define_descriptor(state, *state.class_for(Kind::str), translation_maker, Descriptor::Role::static_method);
  add("tuple", Kind::tuple, {});
  add("range", Kind::tuple, {});
  add("list", Kind::list, list_methods());
  define_descriptor(state, add("dict", Kind::dict, dict_methods()), dict_from_keys, Descriptor::Role::class_method);
  add("set", Kind::set, set_methods());
  add("frozenset", Kind::set, set_methods()).attributes->set("__init__", Value::unbound());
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
