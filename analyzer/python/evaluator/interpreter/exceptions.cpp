#include "analyzer/python/evaluator/interpreter/exceptions.hpp"

#include <algorithm>
#include <array>

#include "analyzer/python/evaluator/imports/failures.hpp"
#include "analyzer/python/evaluator/interpreter/classes.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"

namespace dllscope::python {
namespace {

enum class ExceptionFate : std::uint8_t { caught, ends_arm, uncaught };

bool is_barrier(const Guard& guard) { return guard.statement == nullptr && !guard.classes.bound(); }

/// The class that a handler's closing `raise` gives. Null if that takes running it.
const Class* class_raised_by(State& state, const syntax::Handler& handler, const Class& handled) {
  using syntax::ExpressionKind;
  const syntax::Expressions values = handler.body.back()->as<syntax::Simple>().values;
  if (values.empty() || (values[0].is(ExpressionKind::name) && values[0].name() == handler.name)) return &handled;
  const syntax::Expression& made = values[0].is(ExpressionKind::call) ? values[0][0] : values[0];
  const bool is_plain = made.is(ExpressionKind::name) || (made.is(ExpressionKind::attribute) && made.height() == 2);
  return is_plain ? evaluate_expression(state, made).type() : nullptr;
}

/// The class of the exception once it has passed the guard. Null if the guard stops it.
const Class* pass_through(State& state, const Guard& guard, const Class& exception) {
  if (guard.statement == nullptr) return handles(guard.classes, exception) ? nullptr : &exception;
  const Override in_frame(state.frame, guard.frame);
  const Override unguarded(state.guard, nullptr);
  const Override unwatched(state.running.watch, Watch::none);
  const syntax::Handler* handler = find_handler(state, *guard.statement, exception);
  if (handler == nullptr) return &exception;
  if (!ends_in_raise(handler->body)) return nullptr;
  // A handler that only explains the error and raises again stops nothing.
  const Class* raised = class_raised_by(state, *handler, exception);
  return raised != nullptr ? raised : &exception;
}

/// Asks the guards down to `last`, which is left out.
ExceptionFate fate_of(State& state, const Class& exception, const Guard* last, bool sees_arms = true) {
  const Class* current = &exception;
  for (const Guard* guard = state.guard; guard != nullptr && guard != last; guard = guard->outer) {
    if (is_barrier(*guard) && sees_arms) return ExceptionFate::ends_arm;
    current = pass_through(state, *guard, *current);
    if (current == nullptr) return ExceptionFate::caught;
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
  if (instance == nullptr) {
    instance = make_exception(state, "Exception", {});
    const std::array<Value, 2> bases{instance->type, Value{}};
    instance->type = make_class(state, instance->type->metaclass, "Exception", bases, state.heap.dict());
  }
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
  return fate_of(state, *state.builtin_class(type), state.running.outer_guard, false) == ExceptionFate::caught;
}

bool would_throw(State& state, Name type) {
  return fate_of(state, *state.builtin_class(type), state.running.outer_guard) == ExceptionFate::caught;
}

bool would_be_caught(State& state, Name type, const Guard* last) {
  return fate_of(state, *state.builtin_class(type), last) == ExceptionFate::caught;
}

bool handles(Value classes, const Class& exception) {
  // One with an unknown ancestor may be of any builtin or unknown class.
  const auto takes = [&](Value type) {
    if (!type.is(Kind::type)) return exception.is_partial && !type.known();
    return exception.derives_from(type.type()) || (exception.is_partial && type.type()->is_builtin);
  };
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
