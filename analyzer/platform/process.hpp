#pragma once

#include <optional>
#include <span>
#include <string>

namespace dllscope::platform {

struct Outcome {
  bool succeeded = false;
  /// Its standard output and standard error, as they came.
  std::string output;
};

/// The program of that name in one of `folders`, or else on PATH. The current folder is not searched.
std::optional<std::string> find_program(const std::string& name, std::span<const std::string> folders);

/// Runs the program at a path without a shell and without input, and waits for it. Throws std::system_error.
Outcome run_program(const std::string& path, std::span<const std::string> arguments);

}  // namespace dllscope::platform
