#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analyzer/cli/options.hpp"

namespace dllscope::cli {

struct Verb {
  std::string_view name;
  ExitStatus (*run)(const Options&);
  std::string_view operands;
  std::string_view summary;
  std::vector<Format> formats;
  std::string_view examples;
};

/// In the order of the help.
std::span<const Verb> verbs();

/// What the help says below the list of verbs.
std::string_view general_help();

}  // namespace dllscope::cli
