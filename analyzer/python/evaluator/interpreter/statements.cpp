#include "analyzer/python/evaluator/interpreter/statements.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "analyzer/python/evaluator/imports/import_statements.hpp"
#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/classes.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/names.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/interpreter/unseen_calls.hpp"

namespace dllscope::python {
namespace {

using syntax::Expression;
using syntax::ExpressionKind;
using syntax::StatementKind;

void run_assignment(State& state, const syntax::Assignment& statement) {
  const Value value = evaluate_expression(state, statement.value);
  for (const Expression& target : statement.targets) assign(state, target, value);
}

void run_augmented(State& state, const syntax::AugmentedAssignment& statement) {
  const Value old = evaluate_expression(state, statement.target);
  const Value operand = evaluate_expression(state, statement.value);
  assign(state, statement.target, apply_in_place(state, statement.operation, old, operand));
}

/// Reading an annotation can import, through a module's `__getattr__`.
Value evaluate_annotation(State& state, const Expression& annotation) {
  const bool is_read = annotation && state.frame->enclosure.unit->evaluates_annotations;
  return is_read ? evaluate_expression(state, annotation) : Value{};
}

/// A data class tells `ClassVar[int]` from a field by the name alone, even where annotations are not evaluated.
Value annotation_value(State& state, const Expression& annotation) {
  if (state.frame->enclosure.unit->evaluates_annotations) return evaluate_annotation(state, annotation);
  return state.heap.opaque((annotation.is(ExpressionKind::subscript) ? annotation[0] : annotation).text());
}

void run_annotated(State& state, const syntax::AnnotatedAssignment& statement) {
  if (statement.value) assign(state, statement.target, evaluate_expression(state, statement.value));
  if (state.frame->is_function || !statement.target.is(ExpressionKind::name)) return;
  Dict& names = *state.frame->locals;
  if (!names.get("__annotations__").is(Kind::dict)) names.set("__annotations__", state.heap.dict());
  Dict& annotations = *names.get("__annotations__").dict();
  annotations.set(statement.target.name(), annotation_value(state, statement.annotation));
}

Value define_function(State& state, const syntax::Function& definition) {
  const Value function = make_function(state, &definition, nullptr);
  for (const Expression& parameter : definition.parameters) evaluate_annotation(state, parameter[1]);
  evaluate_annotation(state, definition.returns);
  return function;
}

void run_definition(State& state, const syntax::Definition& definition) {
  std::vector<Value> decorators;
  for (const Expression& decorator : definition.decorators) decorators.push_back(evaluate_expression(state, decorator));
  Value value = definition.kind == StatementKind::function ? define_function(state, definition.as<syntax::Function>())
                                                           : define_class(state, definition.as<syntax::Class>());
  const Override decorating(state.running.is_decorating, true);
  for (const Value decorator : decorators | std::views::reverse) {
    // What an unknown decorator returns mostly behaves like what it was given.
    if (const Value decorated = call(state, decorator, {value}); decorated.known()) value = decorated;
  }
  bind_name(state, *state.frame, definition.name, value);
}

Flow run_return(State& state, syntax::Expressions values) {
  if (!state.frame->is_function) {
    state.world.load.diagnose(state.running.place, "'return' stands outside a function", true);
    return Flow::next;
  }
  const Value value = values.empty() ? Value::none() : evaluate_expression(state, values[0]);
  state.frame->result = either(state.frame->result, value);
  return Flow::leave_function;
}

Flow run_raise(State& state, syntax::Expressions values) {
  Value exception = values.empty() ? state.handled : evaluate_expression(state, values[0]);
  if (exception.is(Kind::type)) exception = call(state, exception);
  raise_exception(state, exception);
  // Nothing takes it. After a failed import the rest still shows what was meant to load; any other error is more
  // probably ours than the package's, and its function has no result that we know.
  const bool follows_failure = exception.is(Kind::instance) && exception.instance()->failure != Instance::no_failure;
  if (follows_failure || !state.frame->is_function) return Flow::next;
  state.frame->result = {};
  return Flow::leave_function;
}

/// Binds the targets of a statement that an edit defers to a placeholder, so that a later use of them is seen.
void skip_deferred(State& state, const syntax::Statement& statement) {
  const Value placeholder(Kind::lazy_binding, state.heap.make(LazyBinding{.place = state.running.place}));
  if (statement.kind == StatementKind::assignment) {
    for (const Expression& target : statement.as<syntax::Assignment>().targets) assign(state, target, placeholder);
  } else if (statement.kind == StatementKind::annotated_assignment) {
    assign(state, statement.as<syntax::AnnotatedAssignment>().target, placeholder);
  } else if (statement.kind == StatementKind::import || statement.kind == StatementKind::import_from) {
    skip_import(state, statement.as<syntax::Import>(), placeholder);
  }
}

void run_assertion(State& state, const Expression& condition) {
  const Truth holds = evaluate_condition(state, condition);
  if (holds == Truth::no) raise_error(state, "AssertionError");
  if (holds != Truth::yes) state.note_unseen_raise();
}

Flow run_simple(State& state, const syntax::Simple& statement) {
  switch (statement.kind) {
    case StatementKind::expression: {
      const Override dropping(state.frame->drops_result, true);
      evaluate_expression(state, statement.values[0]);
      break;
    }
    case StatementKind::return_value:
      return run_return(state, statement.values);
    case StatementKind::raise:
      return run_raise(state, statement.values);
    case StatementKind::assertion:
      run_assertion(state, statement.values[0]);
      break;
    case StatementKind::deletion:
      for (const Expression& target : statement.values) assign(state, target, Value::unbound());
      break;
    case StatementKind::type_alias:
      assign(state, statement.values[0], {});
      break;
    default:
      if (std::ranges::count(state.frame->declarations, &statement) == 0)
        state.frame->declarations.push_back(&statement);
  }
  return Flow::next;
}

Flow run_statement(State& state, const syntax::Statement& statement) {
  switch (statement.kind) {
    case StatementKind::pass:
    case StatementKind::invalid:
      break;
    case StatementKind::break_loop:
      return Flow::break_loop;
    case StatementKind::continue_loop:
      return Flow::continue_loop;
    case StatementKind::assignment:
      run_assignment(state, statement.as<syntax::Assignment>());
      break;
    case StatementKind::augmented_assignment:
      run_augmented(state, statement.as<syntax::AugmentedAssignment>());
      break;
    case StatementKind::annotated_assignment:
      run_annotated(state, statement.as<syntax::AnnotatedAssignment>());
      break;
    case StatementKind::import:
    case StatementKind::import_from:
      run_import(state, statement.as<syntax::Import>());
      break;
    case StatementKind::function:
    case StatementKind::class_definition:
      run_definition(state, statement.as<syntax::Definition>());
      break;
    case StatementKind::if_chain:
      return run_if(state, statement.as<syntax::If>());
    case StatementKind::while_loop:
      return run_while(state, statement.as<syntax::While>());
    case StatementKind::for_loop:
      return run_for(state, statement.as<syntax::For>());
    case StatementKind::match:
      return run_match(state, statement.as<syntax::Match>());
    case StatementKind::with:
      return run_with(state, statement.as<syntax::With>());
    case StatementKind::try_block:
      return run_try(state, statement.as<syntax::Try>());
    default:
      return run_simple(state, statement.as<syntax::Simple>());
  }
  return Flow::next;
}

/// Notes where the evaluation is. Returns whether an edit defers the statement.
bool arrive_at(State& state, const syntax::Statement& statement) {
  state.spend();
  const FileId file = state.frame->enclosure.unit->file;
  RunningModule& run = state.running;
  const bool has_allowance =
      file != no_file ? run.call_depth <= limits::depth_with_allowance : state.frame->caller == nullptr;
  if (has_allowance && run.loop == 0) run.progress_step = state.steps;
  if (file == no_file) return false;
  run.place = {file, statement.line};
  if (run.call_depth == 0) run.module_place = run.place;
  if (run.call_depth == 0 && run.loop == 0) run.has_missed = false;
  const std::vector<Place>& deferred = state.world.edits.deferred;
  return statement.kind < StatementKind::if_chain && std::ranges::find(deferred, run.place) != deferred.end();
}

/// The statements that a doubtful jump skips.
void explore_rest(State& state, syntax::Block rest) {
  const Function* function = state.frame->function;
  if (rest.empty() || (function != nullptr && !could_import(state, *function))) return;
  if (explore_arm(state, [&] { return run_block(state, rest); }) != Flow::next) state.frame->may_fall_through = false;
}

}  // namespace

Flow run_block(State& state, syntax::Block block) {
  if (state.is_stack_low()) {
    state.give_up("nests too deeply to follow");
    return Flow::next;
  }
  const std::uint32_t unseen_raises = state.running.unseen_raises;
  for (const syntax::Statement* const& statement : block) {
    if (state.running.unseen_raises != unseen_raises && state.context.certainty == Certainty::certain)
      state.context = hopeful(state);
    if (arrive_at(state, *statement)) {
      skip_deferred(state, *statement);
      if (statement->kind == StatementKind::return_value)
        return run_return(state, std::span(&syntax::absent_expression, 1));
    } else if (const Flow flow = run_statement(state, *statement); flow != Flow::next) {
      if (state.frame->may_fall_through) explore_rest(state, {&statement + 1, block.data() + block.size()});
      return flow;
    }
  }
  return Flow::next;
}

void run_body(State& state, syntax::Block block, CodeUnit* unit, Dict* globals, Dict* locals) {
  Frame frame{.enclosure = {unit, globals}, .locals = locals, .caller = state.frame};
  const Override in_frame(state.frame, &frame);
  const Override context(state.context, state.context);
  const Override place(state.running.place, state.running.place);
  if (run_block(state, block) != Flow::next) {
    state.world.load.diagnose(state.running.place, "'break' or 'continue' stands outside a loop", true);
  }
}

}  // namespace dllscope::python
