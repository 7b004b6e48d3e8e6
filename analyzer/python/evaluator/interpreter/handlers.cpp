// `try` and `with`. Each puts a Guard on a stack while its body runs, so that code further in can tell beforehand
// whether an exception would be caught. See exceptions.hpp for why that matters.

#include <algorithm>
#include <optional>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"
#include "analyzer/python/evaluator/interpreter/names.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/interpreter/statements.hpp"

namespace dllscope::python {
namespace {

/// How a block ended.
struct BlockExit {
  Flow flow = Flow::next;
  Value exception = Value::unbound();

  [[nodiscard]] Flow resume() const { return exception.bound() ? throw Raised{exception} : flow; }
};

BlockExit run_to_exit(Callback<Flow()> action) {
  try {
    return {action()};
  } catch (const Raised& raised) {
    return {.exception = raised.exception};
  }
}

Flow run_handled(State& state, const syntax::Try& statement) {
  const BlockExit exit = run_to_exit([&] {
    const Guard guard{.outer = state.guard, .statement = &statement, .frame = state.frame};
    const Override guarded(state.guard, &guard);
    return run_block(state, statement.body);
  });
  if (!exit.exception.bound()) return exit.flow == Flow::next ? run_block(state, statement.otherwise) : exit.flow;
  const syntax::Handler* handler = find_handler(state, statement, *exit.exception.instance()->type);
  if (handler == nullptr) return exit.resume();
  if (!handler->name.empty()) bind_name(state, *state.frame, handler->name, exit.exception);
  const Override handling(state.handled, exit.exception);
  return run_block(state, handler->body);
}

/// Whether a block holds a `return` of something that may be true.
bool may_return_true(syntax::Block block) {
  using syntax::StatementKind;
  return std::ranges::any_of(block, [](const syntax::Statement* statement) {
    if (statement->kind == StatementKind::if_chain) {
      const auto& chain = statement->as<syntax::If>();
      return may_return_true(chain.otherwise) ||
             std::ranges::any_of(chain.branches, may_return_true, &syntax::Branch::body);
    }
    if (statement->kind != StatementKind::return_value) return false;
    const syntax::Expressions values = statement->as<syntax::Simple>().values;
    return !values.empty() && !values[0].is(syntax::ExpressionKind::false_value) &&
           !values[0].is(syntax::ExpressionKind::none);
  });
}

/// The exceptions that a context manager may swallow, of those that a failed import or load raises.
Value swallowed_classes(State& state, Value manager) {
  const Instance* instance = manager.instance();
  if (instance == nullptr) return Value::none();
  if (const Value declared = instance->attributes->get("_swallowed_classes"); declared.bound()) return declared;
  const Function* exit = instance->type->lookup("__exit__").function();
  const bool may_swallow =
      exit != nullptr && exit->definition != nullptr && may_return_true(exit->definition->body().statements);
  if (!may_swallow) return Value::none();
  return state.heap.tuple({state.builtin_class("ImportError"), state.builtin_class("OSError")});
}

using WithBody = Callback<Flow(Value)>;

Flow run_managed(State& state, Value manager, WithBody body) {
  const Value entered = call_special(state, manager, "__enter__").otherwise({});
  const BlockExit exit = run_to_exit([&] {
    const Guard guard{.outer = state.guard, .classes = swallowed_classes(state, manager)};
    const Override guarded(state.guard, &guard);
    return body(entered);
  });
  if (!exit.exception.bound()) {
    call_special(state, manager, "__exit__", {Value::none(), Value::none(), Value::none()});
    return exit.flow;
  }
  const Value swallows =
      call_special(state, manager, "__exit__", {exit.exception.instance()->type, exit.exception, {}});
  if (truth_of(state, swallows) <= Truth::unknown) raise_exception(state, exit.exception);
  return Flow::next;
}

/// A manager made by `contextlib.contextmanager`: the body runs at the generator's `yield`.
Flow run_at_yield(State& state, const Generator& generator, WithBody body) {
  Frame* const frame = state.frame;
  const Context context = state.context;
  const RunningModule run = state.running;
  std::optional<Flow> flow;
  run_generator(state, generator, [&](Value entered) {
    // The journal of an undecided arm would undo the body, which then runs after the generator instead.
    if (flow || state.context.journals_older_than != context.journals_older_than) return true;
    const Override in_frame(state.frame, frame);
    const Override in_context(state.context, context);
    const Override depth(state.running.call_depth, run.call_depth);
    flow = Flow::next;
    flow = body(entered.otherwise({}));
    return true;
  });
  return flow ? *flow : body({});
}

Flow run_items(State& state, std::span<const syntax::WithItem> items, syntax::Block block) {
  if (items.empty() || state.is_stack_low()) return run_block(state, block);
  const Value manager = evaluate_expression(state, items.front().manager);
  const auto body = [&](Value entered) {
    assign(state, items.front().target, entered);
    return run_items(state, items.subspan(1), block);
  };
  const Instance* instance = manager.instance();
  const Generator* generator =
      instance != nullptr ? instance->attributes->get("_managing_generator").generator() : nullptr;
  if (generator != nullptr && generator->function != nullptr) return run_at_yield(state, *generator, body);
  return run_managed(state, manager, body);
}

}  // namespace

Flow run_try(State& state, const syntax::Try& statement) {
  if (statement.finally.empty()) return run_handled(state, statement);
  const BlockExit exit = run_to_exit([&] { return run_handled(state, statement); });
  const Flow flow = run_block(state, statement.finally);
  return flow == Flow::next ? exit.resume() : flow;
}

Flow run_with(State& state, const syntax::With& statement) { return run_items(state, statement.items, statement.body); }

}  // namespace dllscope::python
