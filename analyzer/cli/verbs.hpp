#pragma once

#include "analyzer/cli/options.hpp"

// One function a verb, each in its own file under verbs/. They throw UsageError.
namespace dllscope::cli {

ExitStatus run_scan(const Options& options);
ExitStatus run_why(const Options& options);
ExitStatus run_tree(const Options& options);
ExitStatus run_size(const Options& options);
ExitStatus run_duplicates(const Options& options);
ExitStatus run_lazy(const Options& options);
ExitStatus run_check(const Options& options);
ExitStatus run_diff(const Options& options);
ExitStatus run_rules(const Options& options);

}  // namespace dllscope::cli
