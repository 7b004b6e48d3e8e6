// The formats are those of Microsoft's pages "x64 exception handling" and "ARM64 exception handling". A function that
// saves registers on only some of its paths has several rows, of which all but the first are marked.
#include "analyzer/pe/code/function_table.hpp"

#include <algorithm>

namespace dllscope::pe {
namespace {

constexpr std::size_t rows_in_a_block = 256;
constexpr std::size_t most_rows_of_a_function = 1024;

/// The two low bits of an ARM64 row's second field.
enum Arm64Flag : std::uint8_t { has_xdata = 0, packed_fragment = 2 };

/// Whether the unwind codes of an ARM64 row's prologue end in `end_c`, which chains them to those of the row before.
bool has_chained_scope(const Image& image, std::uint32_t xdata) {
  constexpr std::uint8_t end = 0xE4;
  constexpr std::uint8_t end_c = 0xE5;
  const auto header = image.number<std::uint32_t>(xdata);
  const bool is_extended = header >> 22U == 0;
  const bool has_packed_epilog = (header >> 21U & 1U) != 0;
  const std::uint64_t epilog_count = is_extended ? image.number<std::uint16_t>(xdata + 4) : header >> 22U & 31U;
  const std::uint64_t first_code =
      std::uint64_t{xdata} + (is_extended ? 8 : 4) + (has_packed_epilog ? 0 : 4 * epilog_count);
  const std::string codes = image.read_available({first_code, 64});
  for (std::size_t at = 0; at < codes.size();) {
    const auto code = static_cast<std::uint8_t>(codes[at]);
    if (code == end || code == end_c) return code == end_c;
    at += code == 0xE0 ? 4 : code == 0xE7 ? 3 : code >= 0xC0 && code <= 0xE2 && code != 0xE1 ? 2 : 1;
  }
  return false;
}

}  // namespace

FunctionTable::FunctionTable(const Image& image)
    : image_(&image), is_arm64_(image.binary().machine == Machine::arm64), row_size_(is_arm64_ ? 8 : 12) {
  const Extent table = image.binary().function_table;
  if (image.binary().machine != Machine::x86)
    rows_ = std::min(table.size, image.stored_from(table.start).size) / row_size_;
  blocks_.resize(rows_ / rows_in_a_block + 1);
}

std::uint32_t FunctionTable::field(std::size_t row, std::size_t number) {
  const std::size_t row_in_block = row % rows_in_a_block;
  std::string& block = blocks_[row / rows_in_a_block];
  if (block.empty()) {
    block = image_->read_available(
        {image_->binary().function_table.start + (row - row_in_block) * row_size_, rows_in_a_block * row_size_});
  }
  return number_at<std::uint32_t>(block, row_in_block * row_size_ + 4 * number);
}

std::uint64_t FunctionTable::end_address(std::size_t row) {
  const std::uint32_t second = field(row, 1);
  if (!is_arm64_) return second;
  // FunctionLength counts instructions. It has 18 bits in .xdata, and 11 in a packed row.
  const std::uint64_t length =
      (second & 3U) == has_xdata ? image_->number<std::uint32_t>(second) & 0x3FFFFU : second >> 2U & 0x7FFU;
  return field(row, 0) + 4 * length;
}

bool FunctionTable::continues_a_function(std::size_t row) {
  const std::uint32_t unwind = field(row, is_arm64_ ? 1 : 2);
  if (is_arm64_)
    return (unwind & 3U) == has_xdata ? has_chained_scope(*image_, unwind) : (unwind & 3U) == packed_fragment;
  // The low bit marks a row that points at another row. The flags lie above three bits of version.
  constexpr std::uint8_t unw_flag_chaininfo = 4U << 3U;
  return (unwind & 1U) != 0 || (image_->number<std::uint8_t>(unwind) & unw_flag_chaininfo) != 0;
}

std::optional<Extent> FunctionTable::find(std::uint32_t address) {
  std::size_t next = 0;  // Becomes the first row that starts after `address`.
  for (std::size_t last = rows_; next < last;) {
    const std::size_t middle = next + (last - next) / 2;
    if (field(middle, 0) <= address) {
      next = middle + 1;
    } else {
      last = middle;
    }
  }
  if (next == 0 || end_address(next - 1) <= address) return std::nullopt;

  const std::uint32_t begin = field(next - 1, 0);
  std::uint64_t end = end_address(next - 1);
  for (const std::size_t last = std::min(rows_, next + most_rows_of_a_function); begin == address && next < last;
       ++next) {
    if (field(next, 0) != end || end_address(next) < end || !continues_a_function(next)) break;
    end = end_address(next);
  }
  return Extent{begin, end - begin};
}

}  // namespace dllscope::pe
