// `try` and `with`. Each puts a Guard on a stack while its body runs, so that code further in can tell beforehand
// whether an exception would be caught. See exceptions.hpp for why that matters.

#include <algorithm>
#include <array>
#include <optional>

#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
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
  /// Code that we cannot see into may have raised in it.
  bool may_have_raised = false;

  [[nodiscard]] Flow resume() const { return exception.bound() ? throw Raised{exception} : flow; }
};

BlockExit run_to_exit(Callback<Flow()> action) {
  try {
    return {action()};
  } catch (const Raised& raised) {
    return {.exception = raised.exception};
  }
}

/// Whether `except` names only classes that code which we cannot see is not expected to raise.
bool takes_only_import_errors(const syntax::Expression& type) {
  if (type.is(syntax::ExpressionKind::tuple)) return std::ranges::all_of(type.operands(), takes_only_import_errors);
  constexpr std::array<Name, 4> rare{"ImportError", "ModuleNotFoundError", "KeyboardInterrupt", "SystemExit"};
  return type.is(syntax::ExpressionKind::name) && std::ranges::find(rare, type.name()) != rare.end();
}

Watch watch_of(const State& state, const syntax::Try& statement) {
  Watch watch = state.running.watch;
  for (const syntax::Handler& handler : statement.handlers) {
    if (ends_in_raise(handler.body)) continue;
    watch = std::max(watch, takes_only_import_errors(handler.type) ? Watch::import_errors : Watch::all_errors);
  }
  return watch;
}

/// Runs the body of a `try` or a `with`. What follows an unseen raise is in doubt up to its end, and no further.
BlockExit run_watched(State& state, Watch watch, const Guard& guard, Callback<Flow()> body) {
  const Context outside = state.context;
  const std::uint32_t unseen_raises = state.running.unseen_raises;
  BlockExit exit = run_to_exit([&] {
    const Override guarded(state.guard, &guard);
    const Override watching(state.running.watch, watch);
    return body();
  });
  exit.may_have_raised = state.running.unseen_raises != unseen_raises;
  if (state.running.watch < watch) state.running.unseen_raises = unseen_raises;
  if (exit.may_have_raised && state.context.is_guess == outside.is_guess) state.context = outside;
  return exit;
}

/// The body went well as far as we can see, but any handler may have run instead of the rest.
Flow finish_hopefully(State& state, const syntax::Try& statement, Flow flow) {
  bool may_go_on = false;
  for (const syntax::Handler& handler : statement.handlers) {
    if (ends_in_raise(handler.body)) continue;
    may_go_on |= explore_arm(state, [&] {
                   if (!handler.name.empty()) bind_name(state, *state.frame, handler.name, {});
                   return run_block(state, handler.body);
                 }) == Flow::next;
  }
  if (flow == Flow::next) {
    const Override context(state.context, hopeful(state));
    flow = run_block(state, statement.otherwise);
  }
  if (flow == Flow::leave_function) state.frame->result = state.frame->result.doubted();
  if (flow != Flow::next && may_go_on) state.frame->may_fall_through = true;
  account_for_jumps(state);
  return flow;
}

Flow run_handler(State& state, const syntax::Handler& handler, Value exception) {
  if (!handler.name.empty()) bind_name(state, *state.frame, handler.name, exception);
  const Override handling(state.handled, exception);
  const std::uint32_t failure = exception.instance()->failure;
  const bool is_in_doubt = failure != Instance::no_failure && state.context.certainty == Certainty::certain &&
                           state.world.load.failure(failure).certainty == Certainty::possible;
  if (!is_in_doubt && !exception.instance()->type->is_partial) return run_block(state, handler.body);
  const Override context(state.context, lowered(state, Certainty::likely));
  return run_block(state, handler.body);
}

Flow run_handled(State& state, const syntax::Try& statement) {
  const Guard guard{.outer = state.guard, .statement = &statement, .frame = state.frame};
  const BlockExit exit =
      run_watched(state, watch_of(state, statement), guard, [&] { return run_block(state, statement.body); });
  if (!exit.exception.bound() && exit.may_have_raised) return finish_hopefully(state, statement, exit.flow);
  if (!exit.exception.bound()) return exit.flow == Flow::next ? run_block(state, statement.otherwise) : exit.flow;
  const syntax::Handler* handler = find_handler(state, statement, *exit.exception.instance()->type);
  if (handler == nullptr) return exit.resume();
  const Flow flow = run_handler(state, *handler, exit.exception);
  if (!handler->name.empty()) bind_name(state, *state.frame, handler->name, Value::unbound());
  return flow;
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

Watch watch_of(const State& state, Value swallowed) {
  const Sequence* classes = swallowed.sequence();
  if (classes == nullptr) return Watch::none;
  const auto is_import_error = [&](Value type) {
    return type.is(Kind::type) && type.type()->derives_from(state.builtin_class("ImportError"));
  };
  return std::ranges::all_of(classes->items, is_import_error) ? Watch::import_errors : Watch::all_errors;
}

using WithBody = Callback<Flow(Value)>;

Flow run_managed(State& state, Value manager, WithBody body) {
  const Value entered = call_special(state, manager, "__enter__").otherwise({});
  const Guard guard{.outer = state.guard, .classes = swallowed_classes(state, manager)};
  const Watch watch = std::max(state.running.watch, watch_of(state, guard.classes));
  const BlockExit exit = run_watched(state, watch, guard, [&] { return body(entered); });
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
