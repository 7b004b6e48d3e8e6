#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "analyzer/input/environment.hpp"
#include "analyzer/input/target/compatibility.hpp"

namespace dllscope::input {

inline constexpr std::string_view site_packages = "Lib/site-packages";

/// What one folder or one wheel holds. An environment is made of one part or of several.
struct Part {
  /// Of its target, only the layout and the evidence are filled in.
  Inventory inventory;
  std::shared_ptr<const Storage> storage;
  Compatibility runs_on;
  /// The real host path of the folder. Empty for a wheel.
  std::string root;
  /// Why this package is of no use for Windows, or nothing.
  std::string why_foreign;
};

}  // namespace dllscope::input
