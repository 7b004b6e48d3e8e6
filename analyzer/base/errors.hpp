#pragma once

#include <stdexcept>

namespace dllscope {

/// The command line or the configuration is wrong. Ends the run with exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One file cannot be read or is damaged. The message gives the cause; whoever catches it names the file and goes on.
struct ReadError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace dllscope
