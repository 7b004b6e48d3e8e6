// Python's attribute lookup: descriptors that override, the object's own names, its class, and then `__getattr__`. An
// object that is known only in part, such as an extension module, may have any further attribute.

#include "analyzer/python/evaluator/interpreter/attributes.hpp"

#include <algorithm>

#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/names.hpp"
#include "analyzer/python/evaluator/models/library.hpp"

namespace dllscope::python {
namespace {

bool is_special(Name name) { return name.text().starts_with("__") && name.text().ends_with("__"); }

/// What a class attribute becomes when it is read from `receiver`, or from the class if that is unbound.
Value bind_member(State& state, Value member, Value receiver, Class* owner) {
  if (member.is(Kind::function) || member.is(Kind::builtin_function)) {
    return receiver.bound() ? state.heap.method(member, receiver) : member;
  }
  if (const Descriptor* descriptor = member.descriptor()) {
    if (descriptor->role == Descriptor::Role::static_method) return descriptor->function;
    if (descriptor->role == Descriptor::Role::class_method) return state.heap.method(descriptor->function, owner);
    return receiver.bound() ? call(state, descriptor->function, {receiver}) : member;
  }
  if (const Instance* instance = member.instance()) {
    const Value getter = instance->type->lookup("__get__");
    if (getter.bound()) return call(state, getter, {member, receiver.otherwise(Value::none()), owner});
  }
  return member;
}

bool overrides_instance(Value member) {
  if (const Descriptor* descriptor = member.descriptor()) return descriptor->role == Descriptor::Role::property;
  return member.is(Kind::instance) && member.instance()->type->lookup("__set__").bound();
}

Value instance_attribute(State& state, Value object, Name name) {
  const Instance& instance = *object.instance();
  const Value member = instance.type->lookup(name);
  if (!overrides_instance(member)) {
    if (const Value own = instance.attributes->get(name); own.bound()) return own;
  }
  if (member.bound()) return bind_member(state, member, object, instance.type);
  return name == "__dict__" ? Value(instance.attributes) : Value::unbound();
}

Value class_attribute(State& state, Class& type, Name name) {
  if (name == "__name__" || name == "__qualname__") return Value::of_str(type.name).doubted(name == "__qualname__");
  if (name == "__dict__") return type.attributes;
  if (name == "__bases__") return type.bases;
  if (name == "__class__") return type.metaclass;
  if (name == "__mro__") {
    return state.heap.sequence(Kind::tuple, std::vector<Value>(type.order.begin(), type.order.end()), type.is_partial);
  }
  if (const Value member = type.lookup(name); member.bound())
    return bind_member(state, member, Value::unbound(), &type);
  return bind_member(state, type.metaclass->lookup(name), &type, type.metaclass);
}

Value function_attribute(State& state, Function& function, Name name) {
  if (function.attributes != nullptr) {
    if (const Value own = function.attributes->get(name); own.bound()) return own;
  }
  if (name == "__name__" || name == "__qualname__") {
    return Value::of_str(function.definition != nullptr ? function.definition->name.text() : "<lambda>")
        .doubted(name == "__qualname__" && function.enclosure.scope != nullptr);
  }
  if (name == "__module__") return function.enclosure.globals->get("__name__");
  if (name == "__globals__") return function.enclosure.globals;
  if (name == "__class__") return state.class_for(Kind::function);
  if (name == "__dict__") return function.attributes = function.attributes ? function.attributes : state.heap.dict();
  constexpr std::array<Name, 8> untracked{"__doc__",     "__code__",       "__defaults__", "__annotations__",
                                          "__closure__", "__kwdefaults__", "__call__",     "__get__"};
  return std::ranges::find(untracked, name) != untracked.end() ? Value{} : Value::unbound();
}

Value inherited_attribute(State& state, const Method& proxy, Name name) {
  Class* start = proxy.function.type();
  Class* receiving_class = proxy.receiver.type();
  const bool on_class = receiving_class != nullptr && receiving_class->derives_from(start);
  Class* owner = on_class ? receiving_class : class_of(state, proxy.receiver);
  if (owner == nullptr) return {};
  const auto position = std::ranges::find(owner->order, start);
  if (position == owner->order.end()) return {};
  for (const Class* ancestor : std::span(position + 1, owner->order.end())) {
    // An unknown ancestor stands before `object`.
    if (owner->is_partial && ancestor == state.object_class && name != "__new__" && name != "__setattr__") break;
    const Value member = ancestor->attributes->get(name);
    if (member.bound()) return bind_member(state, member, on_class ? Value::unbound() : proxy.receiver, owner);
  }
  return owner->is_partial ? Value{} : Value::unbound();
}

Value builtin_attribute(State& state, Value object, Name name) {
  Class* type = class_of(state, object);
  if (type == nullptr) return {};
  if (const Value member = type->lookup(name); member.bound()) return bind_member(state, member, object, type);
  // The tables of builtin methods are not complete, but the table of names has the commonest classes.
  if (const Truth is_there = builtin_has_name(state, *type, name); is_there != Truth::unknown)
    return is_there == Truth::yes ? Value{} : Value::unbound();
  const bool may_exist = !object.is(Kind::none) && !is_special(name) && !name.text().starts_with('_');
  return may_exist && !would_throw(state, "AttributeError") ? Value{} : Value::unbound();
}

/// Calls a hook that signals an absent attribute by AttributeError.
Value call_attribute_hook(State& state, Value hook, Name name) {
  return catching(state, state.builtin_class("AttributeError"),
                  [&] { return call(state, hook, {Value::of_str(name.text())}); });
}

Value fallback_attribute(State& state, Value object, Name name) {
  const Instance* instance = object.instance();
  if (instance == nullptr && !object.is(Kind::type)) return Value::unbound();
  const bool of_module = is_module(state, object);
  Value hook = of_module ? instance->attributes->get("__getattr__") : Value::unbound();
  if (!hook.bound()) hook = find_special(state, object, "__getattr__");
  if (hook.bound()) {
    const Value found = call_attribute_hook(state, hook, name);
    if (found.bound() || !of_module || instance->attributes->filled_by == no_file) return found;
  }
  if (instance == nullptr) return object.type()->is_partial || object.type()->is_builtin ? Value{} : Value::unbound();
  if (instance->type->is_partial) return {};
  if (of_module && (name == "__path__" || name == "__all__" || name == "__wrapped__")) return Value::unbound();
  return unseen_name(state, *instance->attributes, name);
}

}  // namespace

Class* class_of(const State& state, Value value) {
  if (const Instance* instance = value.instance()) return instance->type;
  if (const Class* type = value.type()) return type->metaclass;
  if (const Descriptor* descriptor = value.descriptor()) {
    constexpr std::array<Name, 3> names{"property", "staticmethod", "classmethod"};
    return state.builtin_class(names[static_cast<std::size_t>(descriptor->role)]);
  }
  // Python's builtin functions are of classes that have no model.
  const Value callee = value.method() != nullptr ? value.method()->function : value;
  const Function* function = callee.function();
  if (callee.is(Kind::builtin_function) || (function != nullptr && function->enclosure.globals == state.builtins))
    return nullptr;
  switch (guise_of(value)) {
    case Guise::none:
      return state.class_for(value.kind());
    case Guise::range:
      return state.builtin_class("range");
    case Guise::frozenset:
      return state.builtin_class("frozenset");
    default:
      return nullptr;
  }
}

bool is_module(const State& state, Value value) {
  return value.is(Kind::instance) && value.instance()->type->derives_from(state.module_class);
}

Value find_own_attribute(State& state, Value object, Name name) {
  switch (object.kind()) {
    case Kind::unknown:
      return object;
    case Kind::opaque:
      return state.heap.opaque(name.text(), object.opaque()->image).doubted();
    case Kind::instance:
      return instance_attribute(state, object, name);
    case Kind::type:
      return class_attribute(state, *object.type(), name);
    case Kind::function:
      return function_attribute(state, *object.function(), name);
    case Kind::super_proxy:
      return inherited_attribute(state, *object.super_proxy(), name);
    case Kind::method:
      if (name == "__self__") return object.method()->receiver;
      if (name == "__func__") return object.method()->function;
      if (Function* function = object.method()->function.function()) return function_attribute(state, *function, name);
      return {};
    case Kind::builtin_function:
      return name == "__name__" ? Value::of_str(object.builtin_function()->name) : Value{};
    default:
      return builtin_attribute(state, object, name);
  }
}

Value find_attribute(State& state, Value object, Name name) {
  const Instance* instance = object.instance();
  Value found = instance != nullptr && instance->type->intercepts_reads
                    ? call_attribute_hook(state, find_special(state, object, "__getattribute__"), name)
                    : find_own_attribute(state, object, name);
  if (!found.bound()) found = fallback_attribute(state, object, name);
  return resolve_if_lazy(state, found, name);
}

Value get_attribute(State& state, Value object, Name name) {
  const Value found = find_attribute(state, object, name);
  if (found.bound()) return found;
  // A model that knows for certain what its object lacks raises the error itself.
  if (object.is(Kind::instance) && object.instance()->type->lookup("_raise_absent").bound()) {
    return call_special(state, object, "_raise_absent", {Value::of_str(name.text())});
  }
  return raise_error(state, "AttributeError", name.text());
}

void set_own_attribute(State& state, Value object, Name name, Value value) {
  if (Class* type = object.type()) {
    if (type->is_builtin) return;
    store(state, *type->attributes, name, value);
    type->intercepts_writes = type->intercepts_writes || (name == "__setattr__" && value.is(Kind::function));
  } else if (Function* function = object.function()) {
    if (name != "__doc__") store(state, *function_attribute(state, *function, "__dict__").dict(), name, value);
  } else if (Instance* instance = object.instance()) {
    const Value member = instance->type->lookup(name);
    if (name == "__class__") {
      if (value.is(Kind::type) && state.context.discards_older_than == 0) instance->type = value.type();
    } else if (name == "__dict__") {
      if (value.is(Kind::dict)) instance->attributes = value.dict();
    } else if (!overrides_instance(member) || !value.bound()) {
      store(state, *instance->attributes, name, value);
    } else if (const Descriptor* property = member.descriptor()) {
      call(state, property->setter, {object, value});
    } else {
      call(state, find_special(state, member, "__set__"), {object, value});
    }
  }
}

void set_attribute(State& state, Value object, Name name, Value value) {
  const Instance* instance = object.instance();
  if (instance != nullptr && instance->type->intercepts_writes && value.bound()) {
    call(state, find_special(state, object, "__setattr__"), {Value::of_str(name.text()), value});
  } else {
    set_own_attribute(state, object, name, value);
  }
}

Value find_plain_method(const State& state, Value object, Name name) {
  const Class* type = object.is(Kind::type) ? nullptr : class_of(state, object);
  if (type == nullptr || type->intercepts_reads || object.is(Kind::function)) return Value::unbound();
  if (object.is(Kind::instance) && object.instance()->attributes->get(name).bound()) return Value::unbound();
  const Value member = type->lookup(name);
  return member.is(Kind::function) || member.is(Kind::builtin_function) ? member : Value::unbound();
}

Value find_special(State& state, Value object, Name name) {
  Class* type = class_of(state, object);
  return type != nullptr ? bind_member(state, type->lookup(name), object, type) : Value::unbound();
}

}  // namespace dllscope::python
