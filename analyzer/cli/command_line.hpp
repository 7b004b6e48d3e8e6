#pragma once

#include <string>
#include <variant>
#include <vector>

#include "analyzer/cli/options.hpp"

namespace dllscope::cli {

/// The help or the version, which is all that the user asked for.
struct Answer {
  std::string text;
};

/// `arguments` leaves out the program's name. Throws UsageError.
std::variant<Options, Answer> parse_command_line(std::vector<std::string> arguments);

}  // namespace dllscope::cli
