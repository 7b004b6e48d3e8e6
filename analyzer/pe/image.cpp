#include "analyzer/pe/image.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace dllscope::pe {

std::uint32_t unpadded_size(const Section& section) {
  return section.virtual_size == 0 ? section.file_size : std::min(section.virtual_size, section.file_size);
}

const Section* Image::section_at(std::uint64_t address) const {
  // The reader of the headers has checked that the sections rise.
  const auto next = std::ranges::upper_bound(binary_->sections, address, {}, &Section::virtual_address);
  if (next == binary_->sections.begin()) return nullptr;
  const Section& section = *(next - 1);
  return address - section.virtual_address < std::max(section.virtual_size, section.file_size) ? &section : nullptr;
}

Extent Image::stored_from(std::uint64_t address) const {
  const Section* section = section_at(address);
  if (section == nullptr) {
    const std::uint64_t headers_size = std::min<std::uint64_t>(binary_->headers_size, file_->size());
    return address != 0 && address < headers_size ? Extent{address, headers_size - address} : Extent{};
  }
  const std::uint64_t offset = address - section->virtual_address;
  return offset < section->file_size ? Extent{section->file_offset + offset, section->file_size - offset} : Extent{};
}

Extent Image::locate(Extent range, std::string_view table) const {
  const Extent stored = stored_from(range.start);
  if (stored.size < range.size) throw ReadError(fmt::format("the {} lies outside the file's sections", table));
  return {stored.start, range.size};
}

std::string Image::read(Extent range, std::string_view table) const {
  return file_->read(locate(range, table).start, range.size);
}

std::string Image::read_available(Extent range) const {
  const Extent stored = stored_from(range.start);
  return file_->read(stored.start, std::min(stored.size, range.size));
}

std::uint32_t Image::pointer(std::uint64_t address) const {
  const std::uint64_t value = word(address);
  const std::uint64_t target = value - binary_->image_base;
  return value != 0 && target < binary_->mapped_size ? static_cast<std::uint32_t>(target) : 0;
}

bool Image::is_code(std::uint64_t address) const {
  const Section* section = section_at(address);
  return section != nullptr && section->executable;
}

bool Image::is_variable(std::uint64_t address) const {
  const Section* section = section_at(address);
  return section != nullptr && section->writable;
}

bool Image::append_string(std::uint64_t address, std::size_t longest, std::string& out) const {
  const Extent stored = stored_from(address);
  const std::uint64_t room = std::min<std::uint64_t>(stored.size, std::uint64_t{longest} + 1);
  for (std::uint64_t done = 0; done < room;) {
    const std::string_view piece = file_->peek(stored.start + done).substr(0, room - done);
    const std::size_t end = piece.find('\0');
    out += piece.substr(0, end);
    if (end != std::string_view::npos) return true;
    done += piece.size();
  }
  return false;
}

std::optional<std::string> Image::string(std::uint64_t address, std::size_t longest) const {
  std::string text;
  if (!append_string(address, longest, text)) return std::nullopt;
  return text;
}

}  // namespace dllscope::pe
