#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/input/metadata/record.hpp"
#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// A distribution's word that a file is its own.
struct Claim {
  FileId file = no_file;
  std::string sha256;
  std::optional<std::uint64_t> size;
};

/// What one dist-info folder, egg-info or conda record says.
struct Manifest {
  /// The environment path that it was read from.
  std::string path;
  Distribution distribution;
  std::vector<Claim> claims;
  /// DLLs that it lists above the scanned folder.
  std::size_t dlls_outside = 0;
  /// Also those past the limit, which the distribution does not list.
  std::size_t absent_count = 0;
  std::vector<Diagnostic> diagnostics;

  /// Visits the rows of its list of files. One that is past the limit adds a diagnostic.
  void for_each_row(std::string_view text, const std::function<void(RecordRow)>& visit);
  /// Adds a claim if the file is there, and else an absent file.
  void claim(const Inventory& inventory, const std::string& file_path, RecordRow row);
  /// Empties a name or a version that is past the limit, with a diagnostic.
  void drop_overlong_names();
};

/// The environment paths of the dist-info and egg-info entries of a site folder.
std::vector<std::string> metadata_folders(const Inventory& inventory, std::string_view site);

/// Reads a dist-info or egg-info, but not its list of files.
Manifest read_description(const Part& part, const std::string& folder);

/// From "numpy (>=1.20) ; python_version < '3.12'". Empty if it names nothing.
std::optional<Requirement> parse_requirement(std::string_view line);

/// Every combination in a tag such as "py2.py3-none-any". Empty if it is none.
std::vector<WheelTag> expand_tag(std::string_view tag);

}  // namespace dllscope::input
