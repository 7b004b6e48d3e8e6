#include "analyzer/python/evaluator/interpreter/exceptions.hpp"

#include <algorithm>

#include "analyzer/python/evaluator/imports/failures.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"

namespace dllscope::python {
namespace {

enum class ExceptionFate : std::uint8_t { caught, ends_arm, uncaught };

bool is_barrier(const Guard& guard) { return guard.statement == nullptr && !guard.classes.bound(); }

bool stops(State& state, const Guard& guard, const Class& exception) {
  if (guard.statement == nullptr) return handles(guard.classes, exception);
  const Override in_frame(state.frame, guard.frame);
  const Override unguarded(state.guard, nullptr);
  const syntax::Handler* handler = find_handler(state, *guard.statement, exception);
  // A handler that only explains the error and raises again stops nothing.
  return handler != nullptr && !ends_in_raise(handler->body);
}

/// Asks the guards down to `last`, which is left out.
ExceptionFate fate_of(State& state, const Class& exception, const Guard* last) {
  for (const Guard* guard = state.guard; guard != nullptr && guard != last; guard = guard->outer) {
    if (is_barrier(*guard)) return ExceptionFate::ends_arm;
    if (stops(state, *guard, exception)) return ExceptionFate::caught;
  }
  return ExceptionFate::uncaught;
}

}  // namespace

Instance* make_exception(State& state, Name type, std::string_view message) {
  Instance* exception = state.heap.instance(state.builtin_class(type));
  exception->attributes->set("args", state.heap.tuple({state.text(message)}));
  return exception;
}

Value raise_error(State& state, Name type, std::string_view message) {
  if (would_throw(state, type)) throw Raised{make_exception(state, type, message)};
  return {};
}

void raise_exception(State& state, Value exception) {
  Instance* instance = exception.instance();
  if (instance == nullptr) instance = make_exception(state, "Exception", {});
  if (const Instance* cause = state.handled.instance(); cause != nullptr && instance->failure == Instance::no_failure) {
    instance->failure = cause->failure;
  }
  const ExceptionFate fate =
      fate_of(state, *instance->type, can_end_module(state, *instance) ? nullptr : state.running.outer_guard);
  // An arm that imports what is absent is probably not taken. One whose DLL is broken is just broken.
  if (fate == ExceptionFate::caught || (fate == ExceptionFate::ends_arm && !is_load_failure(state, *instance)))
    throw Raised{instance};
  report_uncaught(state, *instance);
}

bool is_guarded(State& state, Name type) {
  for (const Guard* guard = state.guard; guard != nullptr && guard != state.running.outer_guard; guard = guard->outer) {
    if (!is_barrier(*guard) && stops(state, *guard, *state.builtin_class(type))) return true;
  }
  return false;
}

bool would_throw(State& state, Name type) {
  return fate_of(state, *state.builtin_class(type), state.running.outer_guard) == ExceptionFate::caught;
}

bool would_be_caught(State& state, Name type, const Guard* last) {
  return fate_of(state, *state.builtin_class(type), last) == ExceptionFate::caught;
}

bool handles(Value classes, const Class& exception) {
  const auto takes = [&](Value type) { return type.is(Kind::type) && exception.derives_from(type.type()); };
  const Sequence* several = classes.sequence();
  return several != nullptr ? std::ranges::any_of(several->items, takes) : takes(classes);
}

const syntax::Handler* find_handler(State& state, const syntax::Try& statement, const Class& exception) {
  for (const syntax::Handler& handler : statement.handlers) {
    if (!handler.type || handles(evaluate_expression(state, handler.type), exception)) return &handler;
  }
  return nullptr;
}

bool ends_in_raise(syntax::Block block) {
  if (block.empty() || block.back()->kind != syntax::StatementKind::raise) return false;
  // An `if` before it may leave by another way.
  return std::ranges::all_of(block.first(block.size() - 1), [](const syntax::Statement* statement) {
    return statement->kind != syntax::StatementKind::if_chain && statement->kind != syntax::StatementKind::try_block &&
           statement->kind != syntax::StatementKind::for_loop;
  });
}

Value catching(State& state, Value classes, Callback<Value()> action) {
  const Guard guard{.outer = state.guard, .classes = classes};
  const Override guarded(state.guard, &guard);
  try {
    return action();
  } catch (const Raised& raised) {
    if (!handles(classes, *raised.exception.instance()->type)) throw;
    return Value::unbound();
  }
}

}  // namespace dllscope::python
