#pragma once

#include <cstdint>
#include <string_view>

#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

// A failure is recorded as caught. It becomes fatal when an exception that stems from it finds no handler.
namespace dllscope::python {

// These raise, and return if nothing takes the exception.
/// ModuleNotFoundError. `remark` is added to the message in the report.
void fail_import(State& state, const Trigger& trigger, std::string_view module, std::string_view remark = {});
/// ImportError, for `from package import member` where that is neither a name nor a submodule.
void fail_member(State& state, const Trigger& trigger, std::string_view module, std::string_view remark);
/// Python refuses a file that it has found.
void fail_file(State& state, const Trigger& trigger, FileId file, Name type, std::string_view message);
/// SyntaxError, if CPython would not compile the source of the module that is running.
void check_syntax(State& state, FileId file, const syntax::Module& module);

/// Records that Windows refuses a load, and returns the failure's position. `error` is what Python would raise.
std::uint32_t record_refusal(State& state, const Trigger& trigger, loader::Attempt attempt, std::string_view error);
/// The exception that stands for a recorded failure.
Instance* exception_for(State& state, Name type, std::uint32_t failure);

bool is_load_failure(const State& state, const Instance& exception);
/// Whether we trust the exception enough to let it end the import of a module.
bool can_end_module(const State& state, const Instance& exception);
void report_uncaught(State& state, const Instance& exception);

}  // namespace dllscope::python
