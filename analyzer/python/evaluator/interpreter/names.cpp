// Variables. Python decides a name's scope as it compiles. Here a name is looked up as the code runs: in the frame, the
// enclosing functions, the module and the builtins, unless the frame has passed a `global` or `nonlocal` for it.

#include "analyzer/python/evaluator/interpreter/names.hpp"

#include <algorithm>
#include <optional>

#include "analyzer/python/evaluator/imports/import_statements.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/models/library.hpp"

namespace dllscope::python {
namespace {

using syntax::Expression;
using syntax::ExpressionKind;

Dict& namespace_for(const Frame& frame, Name name) {
  for (const syntax::Simple* declaration : frame.declarations) {
    if (std::ranges::none_of(declaration->values, [&](const Expression& word) { return word.name() == name; }))
      continue;
    if (declaration->kind == syntax::StatementKind::global) return *frame.enclosure.globals;
    for (Scope* scope = frame.enclosure.scope; scope != nullptr; scope = scope->parent) {
      if (&scope->names != frame.locals && scope->names.get(name).bound()) return scope->names;
    }
  }
  return *frame.locals;
}

Value find_name(const State& state, Name name) {
  const Frame& frame = *state.frame;
  if (const Value local = namespace_for(frame, name).get(name); local.bound()) return local;
  for (const Scope* scope = frame.enclosure.scope; scope != nullptr; scope = scope->parent) {
    if (&scope->names == frame.locals) continue;
    if (const Value outer = scope->names.get(name); outer.bound()) return outer;
  }
  const Value global = frame.enclosure.globals->get(name);
  return global.bound() ? global : state.builtins->get(name);
}

bool may_refuse_attribute(Value object, Name name) {
  const Instance* instance = object.instance();
  if (instance == nullptr) return object.is(Kind::type) ? object.type()->is_builtin : !object.is(Kind::function);
  const Descriptor* property = instance->type->lookup(name).descriptor();
  if (property != nullptr) return property->role == Descriptor::Role::property && !property->setter.is(Kind::function);
  return instance->type->is_partial || instance->type->attributes->get("__slots__").bound();
}

void unpack(State& state, syntax::Expressions targets, Value value) {
  if (!value.bound() || value.lazy_binding() != nullptr) {
    for (const Expression& target : targets) assign(state, target, value);
    return;
  }
  const Items found = items_of(state, value);
  if (found.is_partial) state.note_unseen_raise();
  const std::span<const Value> items = found.values;
  const auto star = std::ranges::find(targets, ExpressionKind::starred, &Expression::kind);
  const bool has_star = star != targets.end();
  const bool fits = has_star ? items.size() + 1 >= targets.size() && !found.is_partial : items.size() == targets.size();
  if (!fits && !found.is_partial) raise_error(state, "ValueError");
  std::size_t position = 0;
  for (const Expression& target : targets) {
    if (!fits) {
      assign(state, target, {});
    } else if (target.is(ExpressionKind::starred)) {
      const std::size_t count = items.size() + 1 - targets.size();
      assign(state, target, state.heap.sequence(Kind::list, items.subspan(position, count)));
      position += count;
    } else {
      assign(state, target, items[position++].doubted(value.doubtful()));
    }
  }
}

}  // namespace

Value read_name(State& state, Name name) {
  const Value value = find_name(state, name);
  if (value.bound()) return resolve_if_lazy(state, value, name);
  Dict& globals = *state.frame->enclosure.globals;
  if (globals.filled_by != no_file) return state.heap.opaque(name.text(), globals.filled_by);
  return raise_error(state, "NameError");
}

void bind_name(State& state, Frame& frame, Name name, Value value) {
  store(state, namespace_for(frame, name), name, value);
}

void assign(State& state, const Expression& target, Value value) {
  state.spend_operations(1);
  switch (target.kind()) {
    case ExpressionKind::name:
      return bind_name(state, *state.frame, target.name(), value);
    case ExpressionKind::attribute: {
      const Value object = evaluate_expression(state, target[0]);
      if (state.running.watch == Watch::all_errors && may_refuse_attribute(object, target.name()))
        state.note_unseen_raise();
      return set_attribute(state, object, target.name(), value);
    }
    case ExpressionKind::subscript: {
      const Value container = evaluate_expression(state, target[0]);
      if (!container.is(Kind::dict) && !container.is(Kind::instance)) state.note_unseen_raise();
      return set_item(state, container, evaluate_expression(state, target[1]), value.lazy_binding() ? Value{} : value);
    }
    case ExpressionKind::starred:
      return assign(state, target[0], value);
    case ExpressionKind::tuple:
    case ExpressionKind::list:
      return unpack(state, target.operands(), value);
    default:
      return;
  }
}

Value resolve_if_lazy(State& state, Value value, Name name) {
  LazyBinding* binding = value.lazy_binding();
  return binding != nullptr ? use_lazy_binding(state, *binding, name) : value;
}

Value unseen_name(State& state, Dict& names, Name name) {
  if (!names.is_partial) return Value::unbound();
  const Truth is_standard = module_has_standard_name(state, names, name);
  if (is_standard < Truth::unknown) return Value::unbound().doubted(is_standard != Truth::no);
  if (!names.is_unscanned && names.filled_by == no_file) return {};
  return state.heap.opaque(name.text(), names.filled_by).doubted(!names.is_unscanned);
}

}  // namespace dllscope::python
