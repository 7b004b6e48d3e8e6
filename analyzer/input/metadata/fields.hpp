#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// Named values, in the order of their file. Names match in any letter case.
struct Fields {
  std::vector<std::pair<std::string, std::string>> entries;

  /// Empty if there is none.
  [[nodiscard]] std::string first(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
};

/// The `Name: value` lines that open METADATA, PKG-INFO and WHEEL.
Fields parse_headers(std::string_view text);
/// The `name = value` lines of pyvenv.cfg.
Fields parse_settings(std::string_view text);

/// Takes the next line off `rest`, whichever way it ends.
std::string_view take_line(std::string_view& rest);

/// The decoded text of a file, or nothing if it is absent. One that cannot be read adds a diagnostic.
std::string read_metadata(const Part& part, std::string_view path, std::vector<Diagnostic>& diagnostics);

}  // namespace dllscope::input
