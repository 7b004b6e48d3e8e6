#include "analyzer/python/evaluator/interpreter/iteration.hpp"

#include <optional>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"
#include "analyzer/python/evaluator/interpreter/names.hpp"

namespace dllscope::python {
namespace {

using syntax::Expression;
using syntax::ExpressionKind;

/// Unwinds the generator that yields to this consumer.
struct StopGenerator {
  const Consumer* consumer;
};

IterationEnd iterate_sequence(State& state, const Sequence& sequence, bool is_doubtful, Consumer consume) {
  // By position, since the consumer may append.
  for (std::size_t position = 0; position < sequence.items.size(); ++position) {  // NOLINT(modernize-loop-convert)
    state.spend();
    if (!consume(sequence.items[position].doubted(is_doubtful || sequence.is_partial))) return IterationEnd::stopped;
  }
  return sequence.is_partial ? IterationEnd::partial : IterationEnd::complete;
}

IterationEnd iterate_string(State& state, Value string, Consumer consume) {
  const std::string_view text = string.text();
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    state.spend();
    const auto continues_letter = [&] { return (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U; };
    for (++end; string.is(Kind::str) && end < text.size() && continues_letter();) ++end;
    const Value item = string.is(Kind::bytes) ? Value::of_integer(static_cast<unsigned char>(text[start]))
                                              : Value::of_str(text.substr(start, end - start));
    if (!consume(item)) return IterationEnd::stopped;
  }
  return IterationEnd::complete;
}

IterationEnd iterate_keys(State& state, const Dict& dict, Consumer consume) {
  bool stopped = false;
  state.spend(dict.size());
  state.for_each(dict,
                 [&](Value key, Value /*value*/) { stopped = stopped || !consume(key.doubted(dict.is_shuffled)); });
  return stopped ? IterationEnd::stopped : dict.is_partial ? IterationEnd::partial : IterationEnd::complete;
}

IterationEnd iterate_object(State& state, Value object, Consumer consume) {
  const Value iterator = call_special(state, object, "__iter__");
  if (!iterator.bound()) return IterationEnd::partial;
  if (!iterator.is(Kind::instance))
    return iterator.is(Kind::type) ? IterationEnd::partial : iterate(state, iterator, consume);
  while (!state.is_out_of_allowance()) {
    const Value item = next_item(state, iterator);
    if (!item.bound()) return IterationEnd::complete;
    if (!item.known()) break;
    if (!consume(item)) return IterationEnd::stopped;
  }
  return IterationEnd::partial;
}

/// Runs the `for` and `if` clauses of a comprehension.
class Comprehension {
 public:
  Comprehension(State& state, const Expression& expression, const Enclosure& enclosure)
      : state_(state), expression_(expression), frame_{.enclosure = enclosure, .caller = state.frame} {
    frame_.host = state.frame->host != nullptr ? state.frame->host : state.frame;
    frame_.enclosure.scope = state.heap.scope(enclosure.scope);
    frame_.locals = &frame_.enclosure.scope->names;
    frame_.first_argument = state.frame->first_argument;
  }

  /// `produce` evaluates the item, and says whether more are wanted.
  IterationEnd run(Value first_iterable, Callback<bool()> produce) {
    const Override in_frame(state_.frame, &frame_);
    const bool is_model = frame_.enclosure.unit->is_model;
    const Override loop(state_.running.loop,
                        state_.running.loop != 0 || is_model ? state_.running.loop : state_.heap.next_serial());
    const Place place = state_.running.place;
    run_clause(1, first_iterable, produce);
    if (!stopped_ && is_partial_ && state_.is_out_of_allowance()) state_.report_unfinished_loop(place, turns_);
    state_.heap.recycle(frame_.enclosure.scope);
    return stopped_ ? IterationEnd::stopped : is_partial_ ? IterationEnd::partial : IterationEnd::complete;
  }

 private:
  void run_clause(std::size_t position, Value iterable, Callback<bool()> produce) {
    const std::size_t turns = turns_;
    const std::uint64_t effects = state_.effects;
    const IterationEnd ending = iterate(state_, iterable, [&](Value item) {
      ++turns_;
      assign(state_, expression_[position][0], item);
      run_item(position, produce);
      return !stopped_ && !state_.is_out_of_allowance();
    });
    is_partial_ = is_partial_ || ending != IterationEnd::complete;
    if (ending != IterationEnd::complete && !stopped_ && (turns_ == turns || state_.effects != effects)) {
      explore_unseen_items(position);
    }
  }

  /// One more turn stands for all the items that were not seen.
  void explore_unseen_items(std::size_t position) {
    if (!has_call(expression_)) return;
    const Override stopped(stopped_, false);
    const Override handed(state_.running.handed_over, std::optional(state_.context.certainty));
    explore(state_, [&] {
      assign(state_, expression_[position][0], {});
      run_item(position, [&] { return evaluate_item(); });
    });
  }

  bool evaluate_item() {
    const Expression& item = expression_[0];
    for (const Expression& part : item.is(ExpressionKind::pair) ? item.operands() : syntax::Expressions(&item, 1))
      evaluate_expression(state_, part);
    return true;
  }

  void run_item(std::size_t position, Callback<bool()> produce) {
    Truth passes = Truth::yes;
    for (const Expression& condition : expression_[position].operands().subspan(2)) {
      if (passes > Truth::probably_not) passes = std::min(passes, evaluate_condition(state_, condition));
    }
    is_partial_ = is_partial_ || passes == Truth::unknown || passes == Truth::probably_not;
    if (passes == Truth::probably_not && !expression_[position + 1] && has_call(expression_[0]))
      explore(state_, [&] { evaluate_item(); });
    if (passes <= Truth::probably_not) return;
    const Override context(state_.context, passes == Truth::yes ? state_.context : lowered(state_, Certainty::likely));
    if (const Expression& next = expression_[position + 1]) {
      run_clause(position + 1, evaluate_expression(state_, next[1]), produce);
    } else {
      stopped_ = !produce();
    }
  }

  State& state_;
  const Expression& expression_;
  Frame frame_;
  std::size_t turns_ = 0;
  bool stopped_ = false;
  bool is_partial_ = false;
};

IterationEnd iterate_function(State& state, const Generator& generator, Consumer consume) {
  // The consumer runs among its own handlers, not the generator's.
  Frame* const frame = state.frame;
  const Guard* const guard = state.guard;
  const RunningModule run = state.running;
  const Context context = state.context;
  std::optional<Raised> raised;
  IterationEnd ending = IterationEnd::complete;
  run_generator(state, generator, [&](Value item) {
    if (state.context.journals_older_than != context.journals_older_than || !item.bound())
      ending = IterationEnd::partial;
    if (state.context.discards_older_than != context.discards_older_than || !item.bound()) return true;
    const Override in_frame(state.frame, frame);
    const Override guarded(state.guard, guard);
    const Override depth(state.running.call_depth, run.call_depth);
    const Override place(state.running.place, run.place);
    try {
      if (consume(item)) return true;
    } catch (const Raised& exception) {
      raised = exception;
    }
    ending = IterationEnd::stopped;
    return false;
  });
  if (raised) throw Raised{*raised};
  return ending == IterationEnd::complete && state.is_out_of_allowance() ? IterationEnd::partial : ending;
}

IterationEnd iterate_generator(State& state, Generator& generator, Consumer consume) {
  if (generator.is_running) return IterationEnd::partial;
  const Override running(generator.is_running, true);
  // One that only maps or filters an iterator goes on where that iterator stands, and so has nothing to skip.
  const bool resumes =
      generator.expression != nullptr && generator.source.is(Kind::generator) && !(*generator.expression)[2];
  std::size_t seen = resumes ? generator.position : 0;
  Frame* const frame = state.frame;
  const auto take = [&](Value item) {
    if (seen++ < generator.position) return true;
    const Override in_frame(state.frame, frame);
    return consume(item);
  };
  IterationEnd ending = IterationEnd::complete;
  if (generator.function != nullptr) {
    ending = iterate_function(state, generator, take);
  } else if (const Expression* expression = generator.expression) {
    ending = Comprehension(state, *expression, generator.enclosure).run(generator.source, [&] {
      return take(evaluate_expression(state, (*expression)[0]));
    });
  } else {
    ending = iterate(state, generator.source, take);
  }
  if (state.context.discards_older_than == 0) generator.position = std::max(generator.position, seen);
  return ending;
}

}  // namespace

IterationEnd iterate(State& state, Value iterable, Consumer consume) {
  if (state.is_stack_low()) return IterationEnd::partial;
  if (const Sequence* sequence = iterable.sequence())
    return iterate_sequence(state, *sequence, iterable.doubtful(), consume);
  if (const Dict* dict = iterable.dict_or_set()) return iterate_keys(state, *dict, consume);
  if (iterable.is_string()) return iterate_string(state, iterable, consume);
  if (Generator* generator = iterable.generator()) return iterate_generator(state, *generator, consume);
  return iterable.is(Kind::instance) || iterable.is(Kind::type) ? iterate_object(state, iterable, consume)
                                                                : IterationEnd::partial;
}

Items items_of(State& state, Value iterable) {
  if (const Sequence* sequence = iterable.sequence()) {
    state.spend_on_items(sequence->items.size());
    return {{sequence->items.begin(), sequence->items.end()}, sequence->is_partial};
  }
  Items items;
  const IterationEnd ending = iterate(state, iterable, [&](Value item) {
    items.values.push_back(item);
    return items.values.size() < limits::sequence_size;
  });
  items.is_partial = ending != IterationEnd::complete;
  return items;
}

Value make_set(State& state, const Items& items) {
  Dict* set = state.heap.dict();
  set->is_partial = items.is_partial;
  for (const Value item : items.values) store_item(state, *set, item, Value::none());
  return {Kind::set, set};
}

Value collect(State& state, Kind kind, Value iterable) {
  if (!iterable.known()) return {};
  const Items items = items_of(state, iterable);
  return kind == Kind::set ? make_set(state, items) : state.heap.sequence(kind, items.values, items.is_partial);
}

Value next_item(State& state, Value iterator) {
  if (iterator.is(Kind::instance)) {
    return catching(state, state.builtin_class("StopIteration"),
                    [&] { return call_special(state, iterator, "__next__").otherwise({}); });
  }
  Value first = Value::unbound();
  const IterationEnd ending = iterate(state, iterator, [&](Value item) {
    first = item;
    return false;
  });
  return ending == IterationEnd::partial ? first.otherwise({}) : first;
}

void yield_item(State& state, Value item) {
  const Consumer* consumer = state.frame->consumer;
  if (consumer != nullptr && !(*consumer)(item)) throw StopGenerator{consumer};
}

void run_generator(State& state, const Generator& generator, Consumer consume) {
  const Scope& arguments = *generator.enclosure.scope;
  Scope* scope = state.heap.scope(arguments.parent);
  arguments.names.for_each([&](Value name, Value value) { scope->names.set_item(name, value); });
  try {
    run_function(state, *generator.function, scope, generator.first_argument, &consume);
    state.heap.recycle(scope);
  } catch (const StopGenerator& stop) {
    if (stop.consumer != &consume) throw;
  }
}

Value evaluate_comprehension(State& state, const Expression& comprehension) {
  const Enclosure& enclosure = state.frame->enclosure;
  const Value iterable = evaluate_expression(state, comprehension[1][1]);
  if (!iterable.known()) {
    Comprehension(state, comprehension, enclosure).run(iterable, [] { return true; });
    return {};
  }
  if (comprehension.is(ExpressionKind::generator)) {
    capture(enclosure.scope);
    return {Kind::generator,
            state.heap.make(Generator{.expression = &comprehension, .enclosure = enclosure, .source = iterable})};
  }
  Dict* dict = comprehension.is(ExpressionKind::dict_comprehension) ? state.heap.dict() : nullptr;
  Items items;
  const IterationEnd ending = Comprehension(state, comprehension, enclosure).run(iterable, [&] {
    if (dict != nullptr) {
      add_dict_entry(state, *dict, comprehension[0]);
    } else {
      add_items(state, items, comprehension[0]);
    }
    return true;
  });
  items.is_partial = items.is_partial || ending != IterationEnd::complete;
  if (dict != nullptr) {
    dict->is_partial = dict->is_partial || items.is_partial;
    return dict;
  }
  if (comprehension.is(ExpressionKind::set_comprehension)) return make_set(state, items);
  return state.heap.sequence(Kind::list, items.values, items.is_partial);
}

}  // namespace dllscope::python
