#include "analyzer/loader/cpython.hpp"

#include <algorithm>
#include <string>

#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "embedded/stable_abi.hpp"
#include "embedded/standard_dlls.hpp"

namespace dllscope::loader {
namespace {

PythonVersion python_in(std::string_view minor) { return {3, std::stoi(std::string(minor))}; }

StringMap<PythonVersion> read_stable_abi() {
  StringMap<PythonVersion> names;
  for (const TableRow& row : read_table(embedded::stable_abi(), 2)) {
    for (const std::string_view name : words(row[1])) names.emplace(name, python_in(row[0]));
  }
  return names;
}

const std::vector<TableRow>& standard_dll_rows() {
  static const std::vector<TableRow> rows = read_table(embedded::standard_dlls(), 4);
  return rows;
}

bool holds_for(const TableRow& row, PythonVersion python) {
  return python >= python_in(row[0]) && python <= python_in(row[1]);
}

}  // namespace

bool is_versioned_python_dll(std::string_view name) {
  constexpr std::string_view start = "python";
  if (!starts_with_ignoring_case(name, start)) return false;
  const std::size_t end = std::min(name.find_first_not_of("0123456789", start.size()), name.size());
  const std::string rest = fold_case(name.substr(end));
  return end >= start.size() + 2 && (rest == ".dll" || rest == "t.dll" || rest == "_d.dll" || rest == "t_d.dll");
}

bool is_stable_abi_dll(std::string_view name) {
  return equal_ignoring_case(name, "python3.dll") || equal_ignoring_case(name, "python3t.dll");
}

std::optional<PythonVersion> first_python_with(std::string_view symbol) {
  static const StringMap<PythonVersion> names = read_stable_abi();
  const auto found = names.find(symbol);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string_view> dlls_of_standard_module(std::string_view module, PythonVersion python) {
  for (const TableRow& row : standard_dll_rows()) {
    if (row[2].find(module) == std::string_view::npos || std::ranges::count(words(row[2]), module) == 0) continue;
    if (holds_for(row, python)) return words(row[3]);
  }
  return {};
}

bool is_in_dlls_folder(std::string_view name, PythonVersion python) {
  return std::ranges::any_of(standard_dll_rows(), [&](const TableRow& row) {
    return holds_for(row, python) && std::ranges::count(words(row[3]), name) != 0;
  });
}

}  // namespace dllscope::loader
