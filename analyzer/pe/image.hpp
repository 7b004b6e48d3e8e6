#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "analyzer/model/binary.hpp"
#include "analyzer/pe/paged_file.hpp"

namespace dllscope::pe {

/// The bytes that the file stores of a section, without those that only fill it up to the file's alignment.
std::uint32_t unpadded_size(const Section& section);

/// A binary's bytes by address, relative to the image base. Only bytes that the file stores have an address here.
/// All reads throw ReadError if the file cannot be read.
class Image {
 public:
  /// Both arguments must outlive it. It uses the binary's headers and sections alone.
  Image(PagedFile& file, const Binary& binary) : file_(&file), binary_(&binary) {}

  [[nodiscard]] PagedFile& file() const { return *file_; }
  [[nodiscard]] const Binary& binary() const { return *binary_; }

  /// Null if there is none. Quick even with a thousand sections.
  [[nodiscard]] const Section* section_at(std::uint64_t address) const;
  /// The range of the file from `address` to the end of its section. Empty if the file stores nothing there.
  [[nodiscard]] Extent stored_from(std::uint64_t address) const;
  /// The range of the file that holds a table. Throws a ReadError that names it if the file lacks any of it.
  [[nodiscard]] Extent locate(Extent range, std::string_view table) const;
  /// The bytes of a table, with the same check.
  [[nodiscard]] std::string read(Extent range, std::string_view table) const;
  /// As many of the bytes as the file stores.
  [[nodiscard]] std::string read_available(Extent range) const;

  /// 0 if the file stores nothing there.
  template <std::unsigned_integral Number>
  [[nodiscard]] Number number(std::uint64_t address) const {
    const std::string bytes = read_available({address, sizeof(Number)});
    return bytes.size() == sizeof(Number) ? number_at<Number>(bytes, 0) : 0;
  }
  [[nodiscard]] std::uint8_t pointer_size() const { return binary_->machine == Machine::x86 ? 4 : 8; }
  /// A number of the size of a pointer.
  [[nodiscard]] std::uint64_t word(std::uint64_t address) const {
    return pointer_size() == 4 ? number<std::uint32_t>(address) : number<std::uint64_t>(address);
  }
  /// Where the pointer at `address` points. 0 unless that is inside the image.
  [[nodiscard]] std::uint32_t pointer(std::uint64_t address) const;
  [[nodiscard]] bool is_code(std::uint64_t address) const;
  [[nodiscard]] bool is_variable(std::uint64_t address) const;

  /// Appends the NUL-terminated string at `address`. False if it does not end within its section and `longest` bytes.
  bool append_string(std::uint64_t address, std::size_t longest, std::string& out) const;
  [[nodiscard]] std::optional<std::string> string(std::uint64_t address, std::size_t longest) const;

 private:
  PagedFile* file_;
  const Binary* binary_;
};

}  // namespace dllscope::pe
