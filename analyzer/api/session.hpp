#pragma once

#include <optional>

#include "analyzer/cli/options.hpp"
#include "analyzer/lazy/make_plan.hpp"
#include "analyzer/model/report.hpp"

namespace dllscope::cli {

/// What a verb wants beyond the tables, the loads and the ledger. It asks up front, so that each file is read once.
struct Needs {
  bool duplicates = false;
  /// Which copy of a duplicate each import maps, and each order of two imports.
  bool import_orders = false;
  bool gpu_code = false;
  /// What all sources and all binaries' strings refer to.
  bool survey = false;
  /// Implies the survey.
  bool reach = false;
  /// Hashes of all files, to compare with RECORD.
  bool digests = false;
  /// Those that the other facts allow.
  bool rules = false;
  std::optional<lazy::Depth> plans;

  static Needs everything() { return {true, true, true, true, true, true, true, lazy::Depth::measure}; }
};

/// Opens the paths, and analyses each environment that they form. Throws UsageError.
Report analyze(const Options& options, const Needs& needs);

/// The same for an environment that is open already.
Analysis analyze(const input::Environment& environment, const Options& options, const Needs& needs);

/// `incomplete` or `done`.
ExitStatus exit_status(const Report& report);

}  // namespace dllscope::cli
