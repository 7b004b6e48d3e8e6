#include "analyzer/base/table.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"

namespace dllscope {

std::vector<TableRow> read_table(std::string_view text, std::size_t columns) {
  std::vector<TableRow> rows;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).empty() || line.starts_with('#')) continue;
    TableRow& row = rows.emplace_back(split(line, '|'));
    if (row.size() != columns) throw std::logic_error(fmt::format("expected {} cells in the row: {}", columns, line));
    std::ranges::transform(row, row.begin(), trim);
  }
  return rows;
}

std::vector<std::string_view> words(std::string_view cell) {
  std::vector<std::string_view> pieces = split(cell, ' ');
  std::erase(pieces, std::string_view{});
  return pieces;
}

}  // namespace dllscope
