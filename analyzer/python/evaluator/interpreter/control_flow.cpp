// `if`, `while`, `for` and `match`. Where the condition is known they work as in Python. Otherwise branches.hpp runs
// the arms, and a loop whose end cannot be seen takes one more turn, which stands for all the rest.

#include <algorithm>
#include <utility>

#include "analyzer/python/evaluator/imports/import_statements.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"
#include "analyzer/python/evaluator/interpreter/names.hpp"
#include "analyzer/python/evaluator/interpreter/statements.hpp"

namespace dllscope::python {
namespace {

using syntax::StatementKind;

bool has_import(syntax::Block block) {
  return std::ranges::any_of(block, [](const syntax::Statement* statement) {
    if (statement->kind == StatementKind::with) return has_import(statement->as<syntax::With>().body);
    if (statement->kind == StatementKind::try_block) return has_import(statement->as<syntax::Try>().body);
    return statement->kind == StatementKind::import || statement->kind == StatementKind::import_from;
  });
}

/// A package that works does not take an arm that must fail, whatever we guess.
bool must_fail(State& state, syntax::Block block) {
  return ends_in_raise(block) || std::ranges::any_of(block, [&](const syntax::Statement* statement) {
           const bool is_import =
               statement->kind == StatementKind::import || statement->kind == StatementKind::import_from;
           return is_import && imports_absent_module(state, statement->as<syntax::Import>());
         });
}

Flow run_branches(State& state, std::span<const syntax::Branch> branches, syntax::Block otherwise) {
  for (; !branches.empty() && !state.is_stack_low(); branches = branches.subspan(1)) {
    const syntax::Block body = branches.front().body;
    const Truth condition = evaluate_condition(state, branches.front().condition);
    if (condition == Truth::no) continue;
    if (condition == Truth::yes) return run_block(state, body);
    // Where a handler waits, failing is a way of working.
    if (condition == Truth::unknown || !would_throw(state, "ImportError")) {
      if (ends_in_raise(body) || (branches.size() == 1 && ends_in_raise(otherwise)))
        state.note_unseen_raise(state.frame->enclosure.unit->is_model ? Watch::all_errors : Watch::import_errors);
      if (must_fail(state, body)) continue;
      if (branches.size() == 1 && must_fail(state, otherwise)) {
        const Override context(state.context, has_import(body) ? lowered(state, Certainty::likely) : state.context);
        return run_block(state, body);
      }
    }
    return branch(state, condition, {[&] { return run_block(state, body); }, has_import(body)},
                  {[&] { return run_branches(state, branches.subspan(1), otherwise); }, has_import(otherwise)});
  }
  return run_block(state, otherwise);
}

/// Keeps track of the jumps of one loop, also those that paths not followed may have made.
class Loop {
 public:
  explicit Loop(State& state)
      : state_(state),
        frame_(*state.frame),
        context_(state.context),
        earlier_jump_(std::exchange(frame_.possible_jump, Flow::next)),
        identity_(state.running.loop, state.running.loop != 0 || frame_.enclosure.unit->is_model
                                          ? state.running.loop
                                          : state.heap.next_serial()) {}

  /// Runs one turn, and says whether there is another.
  bool turn(Callback<Flow()> body) {
    const Override context(state_.context, state_.context);
    account_for_jumps(state_);
    flow_ = body();
    if (frame_.possible_jump == Flow::continue_loop) frame_.possible_jump = Flow::next;
    if (flow_ <= Flow::continue_loop) frame_.may_fall_through = false;
    return flow_ <= Flow::continue_loop;
  }

  [[nodiscard]] bool may_have_ended() const { return frame_.possible_jump != Flow::next; }

  Flow finish(syntax::Block otherwise) {
    const bool may_have_broken = frame_.possible_jump == Flow::break_loop;
    frame_.possible_jump = std::max(earlier_jump_, may_have_broken ? Flow::next : frame_.possible_jump);
    state_.context = context_;
    if (flow_ != Flow::leave_function) frame_.may_fall_through = false;
    account_for_jumps(state_);
    if (flow_ > Flow::continue_loop) return flow_ == Flow::leave_function ? flow_ : Flow::next;
    if (!may_have_broken || otherwise.empty()) return run_block(state_, otherwise);
    return perhaps(state_, [&] { return run_block(state_, otherwise); });
  }

 private:
  State& state_;
  Frame& frame_;
  Context context_;
  Flow earlier_jump_;
  Flow flow_ = Flow::next;
  Override<Serial> identity_;
};

Flow run_cases(State& state, std::span<const syntax::Case> cases, Value subject) {
  for (; !cases.empty() && !state.is_stack_low(); cases = cases.subspan(1)) {
    const syntax::Case& first = cases.front();
    Truth matches = match_pattern(state, first.pattern, subject);
    if (matches != Truth::no && first.guard) matches = std::min(matches, evaluate_condition(state, first.guard));
    if (matches == Truth::no) continue;
    return branch(state, matches, {[&] { return run_block(state, first.body); }, has_import(first.body)},
                  {[&] { return run_cases(state, cases.subspan(1), subject); }});
  }
  return Flow::next;
}

}  // namespace

Flow run_if(State& state, const syntax::If& statement) {
  return run_branches(state, statement.branches, statement.otherwise);
}

Flow run_while(State& state, const syntax::While& statement) {
  const Place place = state.running.place;
  const std::uint64_t first_step = state.steps;
  const auto body = [&] { return run_block(state, statement.body); };
  Loop loop(state);
  for (bool goes_on = true; goes_on && !loop.may_have_ended();) {
    state.spend();
    const Truth condition = evaluate_condition(state, statement.condition);
    if (condition < Truth::unknown) break;
    if (condition == Truth::unknown || state.is_out_of_allowance()) {
      // A loop that an exception would end does not end once its calls are passed over.
      const bool is_to_blame = state.steps - first_step > limits::statement_allowance / 2 &&
                               (state.running.call_depth <= 1 || state.guard == state.running.outer_guard);
      state.running.place = place;
      if (condition == Truth::yes && is_to_blame) state.give_up("loops for too long to follow");
      loop.turn([&] { return perhaps(state, body); });
      break;
    }
    goes_on = loop.turn(body);
  }
  return loop.finish(statement.otherwise);
}

Flow run_for(State& state, const syntax::For& statement) {
  const Place place = state.running.place;
  const Value iterable = evaluate_expression(state, statement.iterable);
  const auto body = [&](Value item) {
    assign(state, statement.target, item);
    return run_block(state, statement.body);
  };
  Loop loop(state);
  bool is_cut = false;
  std::size_t turns = 0;
  const std::uint64_t effects = state.effects;
  const IterationEnd ending = iterate(state, iterable, [&](Value item) {
    ++turns;
    is_cut = state.is_out_of_allowance();
    return !is_cut && loop.turn([&] { return body(item); });
  });
  if (is_cut || ending == IterationEnd::partial) {
    state.report_unfinished_loop(place, turns);
    state.note_unseen_raise();
  }
  // One more turn stands for all the items that were not seen.
  if (is_cut || (ending == IterationEnd::partial && (turns == 0 || iterable.dict_or_set() != nullptr))) {
    const Override handed(state.running.handed_over, state.running.handed_over.value_or(state.context.certainty));
    loop.turn([&] { return perhaps(state, [&] { return body({}); }); });
  } else if (state.effects != effects && (ending == IterationEnd::partial || state.frame->may_fall_through)) {
    const Override handed(state.running.handed_over, state.running.handed_over.value_or(state.context.certainty));
    // The turns that were seen imported or loaded, and so would the others.
    explore_arm(state, [&] { return body({}); });
  }
  return loop.finish(statement.otherwise);
}

Flow run_match(State& state, const syntax::Match& statement) {
  return run_cases(state, statement.cases, evaluate_expression(state, statement.subject));
}

}  // namespace dllscope::python
