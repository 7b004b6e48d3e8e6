#pragma once

// Iteration pushes: a generator's `yield` calls the body of the loop that consumes it. That keeps Python's order of
// effects without coroutines. A generator that was stopped and is asked for more runs again, skipping what it gave.

#include <vector>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

enum class IterationEnd : std::uint8_t {
  complete,
  /// The consumer wanted no more.
  stopped,
  /// There may be further items.
  partial,
};

IterationEnd iterate(State& state, Value iterable, Consumer consume);

struct Items {
  std::vector<Value> values;
  bool is_partial = false;
};
Items items_of(State& state, Value iterable);
/// A new list, tuple or set of its items. Unknown if the iterable is.
Value collect(State& state, Kind kind, Value iterable);
Value make_set(State& state, const Items& items);

/// As `next`. Unbound at the end.
Value next_item(State& state, Value iterator);

/// `yield`, in the current frame.
void yield_item(State& state, Value item);
/// Runs a generator. Unlike `iterate`, it lets the generator see what the consumer raises, as a `with` statement needs.
void run_generator(State& state, const Generator& generator, Consumer consume);

/// Evaluates a comprehension, or makes the generator of a generator expression.
Value evaluate_comprehension(State& state, const syntax::Expression& comprehension);

}  // namespace dllscope::python
