#include "analyzer/input/metadata/record.hpp"

#include <algorithm>
#include <charconv>

#include "analyzer/base/text.hpp"
#include "analyzer/input/limits.hpp"
#include "analyzer/input/metadata/fields.hpp"

namespace dllscope::input {
namespace {

/// Takes one cell and its comma off `line`. Windows allows no line break in a name, so a cell never spans lines.
std::string take_cell(std::string_view& line) {
  std::string cell;
  // Between quotes a comma is text, and a doubled quote stands for one.
  for (bool first = true; line.starts_with('"'); first = false) {
    const std::size_t closing = std::min(line.find('"', 1), line.size());
    if (!first) cell += '"';
    cell += line.substr(1, closing - 1);
    line.remove_prefix(std::min(closing + 1, line.size()));
  }
  const std::string_view plain = line.substr(0, line.find(','));
  line.remove_prefix(std::min(plain.size() + 1, line.size()));
  return cell += plain;
}

std::string parse_hash(std::string_view cell) {
  constexpr std::string_view prefix = "sha256=";
  if (!cell.starts_with(prefix)) return {};
  cell.remove_prefix(prefix.size());
  // Some build scripts write the padded, standard base64.
  std::string hash(cell.substr(0, cell.find('=')));
  std::ranges::replace(hash, '+', '-');
  std::ranges::replace(hash, '/', '_');
  return hash;
}

std::optional<std::uint64_t> parse_size(std::string_view cell) {
  std::uint64_t size = 0;
  if (std::from_chars(cell.data(), cell.data() + cell.size(), size).ec != std::errc{}) return std::nullopt;
  return size;
}

}  // namespace

bool for_each_record_row(std::string_view text, const std::function<void(RecordRow)>& visit) {
  for (std::size_t rows = 0; !text.empty();) {
    std::string_view line = trim(take_line(text));
    if (line.empty()) continue;
    if (++rows > limits::files) return false;
    visit({.path = take_cell(line),
           .sha256 = parse_hash(trim(take_cell(line))),
           .size = parse_size(trim(take_cell(line)))});
  }
  return true;
}

}  // namespace dllscope::input
