#include "analyzer/pe/code/function_table.hpp"

#include <algorithm>

namespace dllscope::pe {
namespace {

constexpr std::size_t row_size = 12;
constexpr std::size_t block_size = 256 * row_size;
constexpr std::size_t most_rows_of_a_function = 1024;

}  // namespace

FunctionTable::FunctionTable(const Image& image)
    : image_(&image),
      size_(std::min(image.binary().function_table.size, image.stored_from(image.binary().function_table.start).size) /
            row_size),
      blocks_(size_ * row_size / block_size + 1) {}

FunctionTable::RuntimeFunction FunctionTable::row(std::size_t position) {
  const std::size_t offset = position * row_size % block_size;
  std::string& block = blocks_[position * row_size / block_size];
  if (block.empty())
    block = image_->read_available({image_->binary().function_table.start + position * row_size - offset, block_size});
  const auto field = [&](std::size_t number) { return number_at<std::uint32_t>(block, offset + 4 * number); };
  return {field(0), field(1), field(2)};
}

bool FunctionTable::continues_a_function(const RuntimeFunction& row) const {
  // The low bit marks a row that points at another row. The flags lie above three bits of version.
  constexpr std::uint8_t unw_flag_chaininfo = 4U << 3U;
  return (row.unwind_info_address & 1U) != 0 ||
         (image_->number<std::uint8_t>(row.unwind_info_address) & unw_flag_chaininfo) != 0;
}

std::optional<Extent> FunctionTable::find(std::uint32_t address) {
  std::size_t next = 0;  // Becomes the first row that starts after `address`.
  for (std::size_t last = size_; next < last;) {
    const std::size_t middle = next + (last - next) / 2;
    if (row(middle).begin_address <= address) {
      next = middle + 1;
    } else {
      last = middle;
    }
  }
  if (next == 0 || row(next - 1).end_address <= address) return std::nullopt;

  RuntimeFunction found = row(next - 1);
  for (const std::size_t last = std::min(size_, next + most_rows_of_a_function);
       found.begin_address == address && next < last; ++next) {
    const RuntimeFunction following = row(next);
    if (following.begin_address != found.end_address || following.end_address < found.end_address ||
        !continues_a_function(following))
      break;
    found.end_address = following.end_address;
  }
  return Extent{found.begin_address, found.end_address - found.begin_address};
}

}  // namespace dllscope::pe
