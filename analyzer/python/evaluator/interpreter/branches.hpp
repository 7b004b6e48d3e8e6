#pragma once

// Conditions that the files do not decide. Given
//
//   if ask_the_driver(): backend = "gpu"
//   else:                backend = "cpu"
//
// both arms run from the same state, a journal undoing the first before the second, and `backend` ends up unknown.
// If one answer is to be expected, its arm runs for good and what it writes is doubtful; the other arm runs only to
// list what it might import.

#include <optional>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

struct Arm {
  Callback<Flow()> run;
  /// Whether it holds an import statement.
  bool imports = false;
};

/// Runs what may follow from the condition.
Flow branch(State& state, Truth condition, const Arm& if_true, const Arm& if_false);
/// Runs something that may as well not happen.
Flow perhaps(State& state, Callback<Flow()> action);

/// Runs something that is not expected to happen, to list what it might import. Its changes are undone, and what it
/// would have changed is doubtful. Returns how it ended, or nothing if it raised.
std::optional<Flow> explore_arm(State& state, Callback<Flow()> action);
void explore(State& state, Callback<void()> action);
/// The same for a call that stands for others like it, so that a table to which it adds a key may get any.
void explore_sample(State& state, Callback<void()> action);
/// As `either`. Where one function stands for two, a call of it also explores the other.
Value merge(State& state, Value first, Value second);

/// The current context, made `likely` since it hangs on things going well, and not on a guess.
Context hopeful(State& state);
/// The current context, made no surer than `certainty`.
Context lowered(State& state, Certainty certainty);
/// Lowers the context if a path that was not followed may have jumped past this point.
void account_for_jumps(State& state);

// Scanned code changes containers through these. An unbound value removes the key.
void store(State& state, Dict& dict, Name name, Value value);
void store_item(State& state, Dict& dict, Value key, Value value);
/// Something was stored under an unknown key, which may be any of those that hold a flag, a number or a text.
void doubt_settings(State& state, Dict& dict);
/// The list itself, or a stand-in if the change is to be thrown away.
Sequence& writable(State& state, Sequence& list);

}  // namespace dllscope::python
