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

Ending iterate_sequence(State& state, const Sequence& sequence, Consumer consume) {
  // By position, since the consumer may append.
  for (std::size_t position = 0; position < sequence.items.size(); ++position) {  // NOLINT(modernize-loop-convert)
    state.spend();
    if (!consume(sequence.items[position])) return Ending::stopped;
  }
  return sequence.open ? Ending::open : Ending::complete;
}

Ending iterate_string(State& state, Value string, Consumer consume) {
  const std::string_view text = string.text();
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    state.spend();
    const auto continues_letter = [&] { return (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U; };
    for (++end; string.is(Kind::text) && end < text.size() && continues_letter();) ++end;
    const Value item = string.is(Kind::bytes) ? Value::of_integer(static_cast<unsigned char>(text[start]))
                                              : Value::of_text(text.substr(start, end - start));
    if (!consume(item)) return Ending::stopped;
  }
  return Ending::complete;
}

Ending iterate_keys(State& state, const Dict& dict, Consumer consume) {
  bool stopped = false;
  state.spend(dict.size());
  state.for_each(dict, [&](Value key, Value /*value*/) { stopped = stopped || !consume(key); });
  return stopped ? Ending::stopped : dict.open ? Ending::open : Ending::complete;
}

Ending iterate_object(State& state, Value object, Consumer consume) {
  const Value iterator = call_special(state, object, "__iter__");
  if (!iterator.bound()) return Ending::open;
  if (!iterator.is(Kind::instance)) return iterator.is(Kind::type) ? Ending::open : iterate(state, iterator, consume);
  while (!state.is_idle()) {
    const Value item = next_item(state, iterator);
    if (!item.bound()) return Ending::complete;
    if (!item.known()) break;
    if (!consume(item)) return Ending::stopped;
  }
  return Ending::open;
}

/// Runs the `for` and `if` clauses of a comprehension.
class Comprehension {
 public:
  Comprehension(State& state, const Expression& expression, const Surroundings& surroundings)
      : state_(state), expression_(expression), frame_{.surroundings = surroundings, .caller = state.frame} {
    frame_.host = state.frame->host != nullptr ? state.frame->host : state.frame;
    frame_.surroundings.scope = state.heap.scope(surroundings.scope);
    frame_.locals = &frame_.surroundings.scope->names;
    frame_.first_argument = state.frame->first_argument;
  }

  /// `produce` evaluates the item, and says whether more are wanted.
  Ending run(Value first_iterable, Callback<bool()> produce) {
    const Override in_frame(state_.frame, &frame_);
    const bool is_model = frame_.surroundings.unit->is_model;
    const Override loop(state_.run.loop,
                        state_.run.loop != 0 || is_model ? state_.run.loop : state_.heap.next_serial());
    const Place place = state_.run.place;
    run_clause(1, first_iterable, produce);
    if (!stopped_ && open_ && state_.is_idle()) state_.report_unfinished_loop(place, turns_);
    state_.heap.recycle(frame_.surroundings.scope);
    return stopped_ ? Ending::stopped : open_ ? Ending::open : Ending::complete;
  }

 private:
  void run_clause(std::size_t position, Value iterable, Callback<bool()> produce) {
    const Ending ending = iterate(state_, iterable, [&](Value item) {
      ++turns_;
      assign(state_, expression_[position][0], item);
      run_item(position, produce);
      return !stopped_ && !state_.is_idle();
    });
    open_ = open_ || ending != Ending::complete;
  }

  void run_item(std::size_t position, Callback<bool()> produce) {
    Truth passes = Truth::yes;
    for (const Expression& condition : expression_[position].operands().subspan(2)) {
      if (passes > Truth::probably_not) passes = std::min(passes, evaluate_condition(state_, condition));
    }
    open_ = open_ || passes == Truth::unknown || passes == Truth::probably_not;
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
  bool open_ = false;
};

Ending iterate_function(State& state, const Generator& generator, Consumer consume) {
  // The consumer runs among its own handlers, not the generator's.
  Frame* const frame = state.frame;
  const Guard* const guard = state.guard;
  const Run run = state.run;
  const Context context = state.context;
  std::optional<Raised> raised;
  Ending ending = Ending::complete;
  run_generator(state, generator, [&](Value item) {
    if (state.context.journal_before != context.journal_before || !item.bound()) ending = Ending::open;
    if (state.context.discard_before != context.discard_before || !item.bound()) return true;
    const Override in_frame(state.frame, frame);
    const Override guarded(state.guard, guard);
    const Override depth(state.run.call_depth, run.call_depth);
    const Override place(state.run.place, run.place);
    try {
      if (consume(item)) return true;
    } catch (const Raised& exception) {
      raised = exception;
    }
    ending = Ending::stopped;
    return false;
  });
  if (raised) throw Raised{*raised};
  return ending == Ending::complete && state.is_idle() ? Ending::open : ending;
}

Ending iterate_generator(State& state, Generator& generator, Consumer consume) {
  if (generator.is_running) return Ending::open;
  const Override running(generator.is_running, true);
  std::size_t seen = 0;
  Frame* const frame = state.frame;
  const auto take = [&](Value item) {
    if (seen++ < generator.position) return true;
    const Override in_frame(state.frame, frame);
    return consume(item);
  };
  Ending ending = Ending::complete;
  if (generator.function != nullptr) {
    ending = iterate_function(state, generator, take);
  } else if (const Expression* expression = generator.expression) {
    ending = Comprehension(state, *expression, generator.surroundings).run(generator.source, [&] {
      return take(evaluate_expression(state, (*expression)[0]));
    });
  } else {
    ending = iterate(state, generator.source, take);
  }
  if (state.context.discard_before == 0) generator.position = std::max(generator.position, seen);
  return ending;
}

}  // namespace

Ending iterate(State& state, Value iterable, Consumer consume) {
  if (state.is_stack_low()) return Ending::open;
  if (const Sequence* sequence = iterable.sequence()) return iterate_sequence(state, *sequence, consume);
  if (const Dict* dict = iterable.dict_or_set()) return iterate_keys(state, *dict, consume);
  if (iterable.is_string()) return iterate_string(state, iterable, consume);
  if (Generator* generator = iterable.generator()) return iterate_generator(state, *generator, consume);
  return iterable.is(Kind::instance) || iterable.is(Kind::type) ? iterate_object(state, iterable, consume)
                                                                : Ending::open;
}

Items items_of(State& state, Value iterable) {
  if (const Sequence* sequence = iterable.sequence()) {
    state.spend_on_items(sequence->items.size());
    return {{sequence->items.begin(), sequence->items.end()}, sequence->open};
  }
  Items items;
  const Ending ending = iterate(state, iterable, [&](Value item) {
    items.values.push_back(item);
    return items.values.size() < limits::sequence_size;
  });
  items.open = ending != Ending::complete;
  return items;
}

Value make_set(State& state, const Items& items) {
  Dict* set = state.heap.dict();
  set->open = items.open;
  for (const Value item : items.values) store_item(state, *set, item, Value::none());
  return {Kind::set, set};
}

Value collect(State& state, Kind kind, Value iterable) {
  if (!iterable.known()) return {};
  const Items items = items_of(state, iterable);
  return kind == Kind::set ? make_set(state, items) : state.heap.sequence(kind, items.values, items.open);
}

Value next_item(State& state, Value iterator) {
  if (iterator.is(Kind::instance)) {
    return catching(state, state.builtin_class("StopIteration"),
                    [&] { return call_special(state, iterator, "__next__").otherwise({}); });
  }
  Value first = Value::unbound();
  const Ending ending = iterate(state, iterator, [&](Value item) {
    first = item;
    return false;
  });
  return ending == Ending::open ? first.otherwise({}) : first;
}

void yield_item(State& state, Value item) {
  const Consumer* consumer = state.frame->consumer;
  if (consumer != nullptr && !(*consumer)(item)) throw StopGenerator{consumer};
}

void run_generator(State& state, const Generator& generator, Consumer consume) {
  const Scope& arguments = *generator.surroundings.scope;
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
  const Surroundings& surroundings = state.frame->surroundings;
  const Value iterable = evaluate_expression(state, comprehension[1][1]);
  if (!iterable.known()) return {};
  if (comprehension.is(ExpressionKind::generator)) {
    capture(surroundings.scope);
    return {Kind::generator,
            state.heap.make(Generator{.expression = &comprehension, .surroundings = surroundings, .source = iterable})};
  }
  Dict* dict = comprehension.is(ExpressionKind::dict_comprehension) ? state.heap.dict() : nullptr;
  Items items;
  const Ending ending = Comprehension(state, comprehension, surroundings).run(iterable, [&] {
    if (dict != nullptr) {
      add_dict_entry(state, *dict, comprehension[0]);
    } else {
      add_items(state, items, comprehension[0]);
    }
    return true;
  });
  items.open = items.open || ending != Ending::complete;
  if (dict != nullptr) {
    dict->open = dict->open || items.open;
    return dict;
  }
  if (comprehension.is(ExpressionKind::set_comprehension)) return make_set(state, items);
  return state.heap.sequence(Kind::list, items.values, items.open);
}

}  // namespace dllscope::python
