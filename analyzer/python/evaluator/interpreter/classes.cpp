// Class statements, metaclasses and instances. A class with an unknown base is partial: what it lacks is unknown, not
// absent.

#include "analyzer/python/evaluator/interpreter/classes.hpp"

#include <algorithm>
#include <vector>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/interpreter/statements.hpp"

namespace dllscope::python {
namespace {

/// Python's order for every hierarchy without crossed bases: depth first, each class at its last appearance.
std::span<Class*> resolution_order(State& state, Class* type, std::span<const Value> bases) {
  std::vector<Class*> order{type};
  const auto append = [&](Class* ancestor) {
    std::erase(order, ancestor);
    order.push_back(ancestor);
  };
  for (const Value base : bases) {
    if (!base.is(Kind::type)) continue;
    state.spend_on_items(order.size() * base.type()->order.size());
    if (order.size() + base.type()->order.size() <= limits::ancestors) {
      std::ranges::for_each(base.type()->order, append);
    } else {
      type->is_partial = true;
    }
  }
  if (state.object_class != nullptr) append(state.object_class);
  const std::span<Class*> kept = state.heap.array<Class*>(order.size(), nullptr);
  std::ranges::copy(order, kept.begin());
  return kept;
}

Value choose_metaclass(const State& state, Arguments& arguments) {
  Value chosen = state.class_for(Kind::type);
  const auto given = std::ranges::find(arguments.keywords, Name("metaclass"), &std::pair<Name, Value>::first);
  if (given != arguments.keywords.end()) {
    if (given->second.known()) chosen = given->second;
    arguments.keywords.erase(given);
  }
  for (const Value base : arguments.positional) {
    if (base.is(Kind::type) && chosen.is(Kind::type) && base.type()->metaclass->derives_from(chosen.type())) {
      chosen = base.type()->metaclass;
    }
  }
  return chosen;
}

/// Python makes some methods static or class methods without being told.
void wrap_implicit(State& state, Dict& attributes, Name name, Descriptor::Role role) {
  if (const Value member = attributes.get(name); member.is(Kind::function)) {
    attributes.set(name, {Kind::descriptor, state.heap.make(Descriptor{role, member})});
  }
}

Truth derives_from_any(State& state, Class& type, Value classes, int depth) {
  if (const Sequence* several = classes.sequence(); several != nullptr && depth < 3) {
    Truth any = several->is_partial ? Truth::probably_not : Truth::no;
    state.spend(several->items.size());
    for (const Value one : several->items) any = std::max(any, derives_from_any(state, type, one, depth + 1));
    return any;
  }
  const Class* wanted = classes.type();
  if (wanted == nullptr) return type.is_partial || classes.is(Kind::unknown) ? Truth::unknown : Truth::probably_not;
  if (type.derives_from(wanted)) return Truth::yes;
  // An abstract class is told by the classes that were registered with it, or by the method that it asks for.
  if (const Value registered = wanted->attributes->get("_registered"); registered.bound()) {
    if (const Truth truth = derives_from_any(state, type, registered, depth + 1); truth >= Truth::unknown) return truth;
  }
  if (wanted->attributes->get("__subclasshook__").bound()) return Truth::unknown;
  if (const Value required = wanted->attributes->get("_required_method"); required.is(Kind::str)) {
    return type.lookup(required.text()).bound() ? Truth::yes : type.is_partial ? Truth::unknown : Truth::no;
  }
  if (wanted->metaclass->lookup("__instancecheck__").bound()) return Truth::unknown;
  return type.is_partial ? Truth::probably_not : Truth::no;
}

}  // namespace

Value define_class(State& state, const syntax::Class& definition) {
  Arguments arguments = evaluate_arguments(state, definition.arguments);
  const Value metaclass = choose_metaclass(state, arguments);
  const Value bases = state.heap.sequence(Kind::tuple, arguments.positional);

  // Methods skip the class body when they look for a name, and find `__class__` in a scope of its own.
  Frame frame{.enclosure = state.frame->enclosure, .locals = state.heap.dict(), .caller = state.frame};
  frame.enclosure.scope = state.heap.scope(frame.enclosure.scope);
  capture(frame.enclosure.scope);
  frame.locals->set("__module__", frame.enclosure.globals->get("__name__"));
  {
    const Override in_frame(state.frame, &frame);
    const Override place(state.running.place, state.running.place);
    run_block(state, definition.body);
  }
  arguments.positional = {Value::of_str(definition.name.text()), bases, frame.locals};
  Value type = call(state, metaclass, std::move(arguments));
  if (!type.known()) {
    type = make_class(state, metaclass.is(Kind::type) ? metaclass.type() : state.class_for(Kind::type),
                      definition.name.text(), bases.sequence()->items, frame.locals);
    type.type()->is_partial = true;
  }
  frame.enclosure.scope->names.set("__class__", type);
  if (type.is(Kind::type) && !frame.enclosure.unit->is_model)
    state.classes[frame.enclosure.globals].push_back(type.type());
  return type;
}

Class* make_class(State& state, Class* metaclass, std::string_view name, std::span<const Value> bases,
                  Dict* attributes) {
  Class* type = state.heap.make(Class{name, metaclass, attributes, state.heap.sequence(Kind::tuple, bases)});
  type->order = resolution_order(state, type, bases);
  type->intercepts_reads = attributes->get("__getattribute__").is(Kind::function);
  type->intercepts_writes = attributes->get("__setattr__").is(Kind::function);
  for (const Value base : bases) {
    const Class* parent = base.type();
    type->is_partial = type->is_partial || parent == nullptr || parent->is_partial;
    if (parent == nullptr) continue;
    if (parent->builtin != Kind::unbound) type->builtin = parent->builtin;
    type->intercepts_reads = type->intercepts_reads || parent->intercepts_reads;
    type->intercepts_writes = type->intercepts_writes || parent->intercepts_writes;
  }
  wrap_implicit(state, *attributes, "__new__", Descriptor::Role::static_method);
  wrap_implicit(state, *attributes, "__init_subclass__", Descriptor::Role::class_method);
  wrap_implicit(state, *attributes, "__class_getitem__", Descriptor::Role::class_method);
  return type;
}

void call_class_hooks(State& state, Class& type, Arguments keywords) {
  type.attributes->for_each([&](Value name, Value member) {
    if (member.is(Kind::instance)) call_special(state, member, "__set_name__", {&type, name});
  });
  for (const Class* ancestor : type.order.subspan(1)) {
    const Descriptor* hook = ancestor->attributes->get("__init_subclass__").descriptor();
    if (hook == nullptr) continue;
    keywords.positional = {&type};
    call(state, hook->function, std::move(keywords));
    return;
  }
}

Value call_class(State& state, Class& type, Arguments arguments) {
  if (type.metaclass->is_builtin) return instantiate(state, type, std::move(arguments));
  return call_special(state, &type, "__call__", std::move(arguments)).otherwise({});
}

Value instantiate(State& state, Class& type, Arguments arguments) {
  Arguments with_class = arguments;
  with_class.prepend(&type);
  const Value object = call(state, type.lookup("__new__"), std::move(with_class));
  const Class* made = class_of(state, object);
  const bool is_complete = type.is_builtin && type.builtin != Kind::unbound;
  if (made != nullptr && made->derives_from(&type) && !is_complete) {
    call_special(state, object, "__init__", std::move(arguments));
  }
  return object;
}

Truth is_instance(State& state, Value value, Value classes) {
  Class* type = class_of(state, value);
  if (type == nullptr) return Truth::unknown;
  const Truth truth = derives_from_any(state, *type, classes, 0);
  return value.doubtful() ? doubted(truth) : truth;
}

Truth is_subclass(State& state, Value type, Value classes) {
  return type.is(Kind::type) ? derives_from_any(state, *type.type(), classes, 0) : Truth::unknown;
}

}  // namespace dllscope::python
