#pragma once

#include <string_view>
#include <vector>

namespace dllscope {

using TableRow = std::vector<std::string_view>;

/// Reads a data table that is compiled into the program: one row a line, cells parted by `|`, comments after `#` at
/// the start of a line. Throws std::logic_error for a row that has not `columns` cells.
std::vector<TableRow> read_table(std::string_view text, std::size_t columns);

/// The words of a cell.
std::vector<std::string_view> words(std::string_view cell);

}  // namespace dllscope
