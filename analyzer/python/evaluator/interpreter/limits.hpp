#pragma once

#include <cstddef>
#include <cstdint>

#include "analyzer/base/units.hpp"

// The bounds of one evaluation. A step is a statement, a call, a turn of a loop, or work on a few items.
namespace dllscope::python::limits {

/// Past any of these the evaluation ends, and its result is incomplete.
inline constexpr std::uint64_t total_steps = 30'000'000;
/// Nodes of expressions, entries of dictionaries passed, and moves of regular expressions.
inline constexpr std::uint64_t total_operations = 200'000'000;
/// With the sources and their syntax trees.
inline constexpr std::size_t total_memory = 384 * mib;

/// The same holds for the count of edges and failures, of imports that wait, and of changes that may have to be undone.
inline constexpr std::size_t records = 1'000'000;

/// A statement that has taken this many steps without importing or loading anything is hurried to its end.
inline constexpr std::uint64_t statement_allowance = 20'000;
/// The same for code that is only run to see what it might import.
inline constexpr std::uint64_t exploring_allowance = 4'000;
/// Statements get an allowance of their own down to this depth of calls.
inline constexpr int depth_with_allowance = 2;
/// A function is passed over once it has had this many calls and steps, and never imported or loaded anything.
inline constexpr std::uint32_t fruitless_calls = 16;
inline constexpr std::uint64_t fruitless_steps = 4'000;

inline constexpr int call_depth = 48;
/// A deeper import runs once the statement has ended.
inline constexpr int import_depth = 120;
/// How much of the C++ stack the evaluation may use.
inline constexpr std::size_t stack_bytes = 640 * kib;

inline constexpr std::size_t text_size = 8 * mib;
inline constexpr std::size_t sequence_size = 500'000;
/// Of a longer range, only this many items are seen.
inline constexpr std::size_t range_size = 2'048;
inline constexpr std::size_t ancestors = 128;

}  // namespace dllscope::python::limits
