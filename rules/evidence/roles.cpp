#include "rules/evidence/roles.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "embedded/library_roles.hpp"

namespace dllscope::rules {
namespace {

/// In the order of the enumeration.
constexpr auto role_names = std::to_array<std::string_view>(
    {"openmp",         "exclusive-openmp", "mkl-openmp", "studio-only",      "debug-runtime",
     "cxx-runtime",    "mutex-runtime",    "mkl",        "mkl-sequential",   "mkl-intel-thread",
     "mkl-tbb-thread", "openblas",         "tbb",        "optional-windows", "computed-name",
     "plugin-folder",  "side-folder",      "side-file",  "x86-folder",       "x64-folder",
     "arm64-folder"});

using PatternsByRole = std::array<std::vector<std::string_view>, role_names.size()>;

PatternsByRole read_roles() {
  PatternsByRole patterns;
  for (const TableRow& row : read_table(embedded::library_roles(), 3)) {
    std::vector<std::string_view>& of_role = patterns.at(std::ranges::find(role_names, row[0]) - role_names.begin());
    for (const std::string_view pattern : words(row[1])) of_role.push_back(pattern);
  }
  return patterns;
}

}  // namespace

bool plain_name_has_role(std::string_view name, Role role) {
  static const PatternsByRole patterns = read_roles();
  return std::ranges::any_of(patterns[static_cast<std::size_t>(role)], [name](std::string_view pattern) {
    // Every import is asked about, and the first letter rules out nearly all.
    return name.starts_with(pattern.front()) && matches_wildcard(pattern, name);
  });
}

bool has_role(std::string_view path, Role role) { return plain_name_has_role(plain_dll_name(path), role); }

bool lies_in(std::string_view path, Role role) {
  const std::string folders = fold_case(parent_folder(path));
  return std::ranges::any_of(split(folders, '/'),
                             [role](std::string_view folder) { return plain_name_has_role(folder, role); });
}

bool is_pyd(std::string_view path) { return ends_with_ignoring_case(path, ".pyd"); }

bool exports_module(const Binary& binary) { return !binary.exports.module_entries().empty(); }

bool only_forwards(const Binary& binary) { return binary.exports.only_forwards(); }

}  // namespace dllscope::rules
