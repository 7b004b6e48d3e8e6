// The table is large and a run asks for little of it, so only the starts of its rows are found beforehand.

#include "analyzer/python/evaluator/models/standard_names.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include <fmt/format.h>

#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "embedded/standard_names.hpp"

namespace dllscope::python {
namespace {

struct NamesRow {
  std::string_view owner;
  int first_minor = 0;
  int last_minor = 0;
  std::string_view names;

  [[nodiscard]] bool holds_for(PythonVersion version) const {
    return version.minor >= first_minor && version.minor <= last_minor;
  }
};

std::span<const NamesRow> rows_of(std::string_view owner) {
  static const std::vector<NamesRow> rows = [] {
    std::vector<NamesRow> read;
    for (const TableRow& cells : read_table(embedded::standard_names(), 4)) {
      NamesRow& row = read.emplace_back(NamesRow{.owner = cells[0], .names = cells[3]});
      std::from_chars(cells[1].data(), cells[1].data() + cells[1].size(), row.first_minor);
      std::from_chars(cells[2].data(), cells[2].data() + cells[2].size(), row.last_minor);
    }
    return read;
  }();
  const auto found = std::ranges::equal_range(rows, owner, {}, &NamesRow::owner);
  return {found.begin(), found.end()};
}

bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || text[at - 1] == ' ') && (end == text.size() || text[end] == ' ')) return true;
  }
  return false;
}

bool has_rows(std::string_view owner, PythonVersion version) {
  return std::ranges::any_of(rows_of(owner), [&](const NamesRow& row) { return row.holds_for(version); });
}

/// Every module may have these, and the table leaves them out.
bool is_of_import_system(std::string_view name) {
  return name.starts_with("__") &&
         has_word("__all__ __builtins__ __cached__ __doc__ __file__ __loader__ __name__ __package__ __path__ __spec__",
                  name);
}

}  // namespace

bool is_standard_module(std::string_view name, PythonVersion version) {
  if (name.starts_with('(') || name.find(':') != std::string_view::npos) return false;
  const std::span<const NamesRow> package = rows_of(name.substr(0, name.find('.')));
  // Those that are frozen into the interpreter have no rows of their own.
  return has_rows(name, version) || has_standard_name("(at start)", name, version) == Truth::yes ||
         (!package.empty() && package.front().names == "*" && package.front().holds_for(version));
}

Truth has_standard_name(std::string_view owner, std::string_view name, PythonVersion version) {
  bool is_listed = false;
  for (const NamesRow& row : rows_of(owner)) {
    if (!row.holds_for(version) || row.names == "*") continue;
    if (has_word(row.names, name)) return Truth::yes;
    is_listed = true;
  }
  if (!is_listed || is_of_import_system(name)) return Truth::unknown;
  // A package has a submodule as an attribute once anything has imported it.
  if (has_rows(fmt::format("{}.{}", owner, name), version)) return Truth::yes;
  return has_rows("(asked)", version) ? Truth::no : Truth::probably_not;
}

std::vector<std::string_view> standard_names(std::string_view owner, PythonVersion version) {
  std::vector<std::string_view> names;
  for (const NamesRow& row : rows_of(owner)) {
    if (!row.holds_for(version) || row.names == "*") continue;
    for (const std::string_view name : words(row.names)) names.push_back(name);
  }
  return names;
}

}  // namespace dllscope::python
