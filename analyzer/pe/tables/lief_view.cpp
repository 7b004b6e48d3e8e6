#include "analyzer/pe/tables/lief_view.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <LIEF/BinaryStream/BinaryStream.hpp>
#include <LIEF/PE/Binary.hpp>
#include <LIEF/PE/Parser.hpp>
#include <LIEF/logging.hpp>

#include "analyzer/pe/limits.hpp"

namespace dllscope::pe {
namespace {

constexpr std::size_t dos_header_size = 64;

void store(std::string& bytes, std::size_t offset, std::uint64_t value, std::size_t size = 4) {
  for (std::size_t byte = 0; byte < size; ++byte) bytes[offset + byte] = static_cast<char>(value >> (8 * byte));
}

/// Joins the parts in the one layout that LIEF expects, without the COFF symbols, which it would read one by one.
std::string join_headers(const Headers& headers) {
  std::string bytes = "MZ";
  bytes.resize(dos_header_size);
  store(bytes, 0x3C, dos_header_size);
  bytes += headers.fixed_part;
  store(bytes, dos_header_size + 6, headers.section_table.size() / section_header_size, 2);
  store(bytes, dos_header_size + 12, 0, 8);
  store(bytes, dos_header_size + 20, headers.wide ? 240 : 224, 2);
  for (const Extent directory : headers.directories) {
    bytes.append(8, '\0');
    store(bytes, bytes.size() - 8, directory.start | directory.size << 32U, 8);
  }
  return bytes + headers.section_table;
}

/// The joined headers, and after them the image, so that an offset equals an address.
class View : public LIEF::BinaryStream {
 public:
  /// `window` is the one range that LIEF gets when it copies a section. LIEF goes on after a read that fails, so
  /// the first cause is left in `failure`, and all later reads fail too.
  View(const Headers& headers, const Image* image, Extent window, std::string& failure)
      : headers_(join_headers(headers)), image_(image), window_(window), failure_(&failure) {}

  [[nodiscard]] std::uint64_t size() const override { return std::uint64_t{1} << 33U; }

  LIEF::ok_error_t peek_data(std::vector<std::uint8_t>& container, std::uint64_t offset, std::uint64_t size,
                             std::uint64_t /*address*/) override {
    if (size == 0 || offset != window_.start || size != window_.size) return LIEF::ok();
    container.resize(size);
    return peek_in(container.data(), offset, size, 0);
  }

  LIEF::ok_error_t peek_in(void* out, std::uint64_t offset, std::uint64_t size,
                           std::uint64_t /*address*/) const override {
    try {
      if (failure_->empty()) fill(offset, {static_cast<char*>(out), size});
    } catch (const ReadError& error) {
      *failure_ = error.what();
    }
    if (!failure_->empty()) return make_error_code(lief_errors::read_error);
    return LIEF::ok();
  }

  [[nodiscard]] LIEF::result<const void*> read_at(std::uint64_t /*offset*/, std::uint64_t /*size*/,
                                                  std::uint64_t /*address*/) const override {
    return make_error_code(lief_errors::not_supported);
  }

 private:
  void fill(std::uint64_t offset, std::span<char> out) const {
    constexpr std::string_view placeholder{"name\0", 5};
    if (out.size() == 1) {  // Only strings are read a byte at a time.
      out[0] = placeholder[letters_++ % placeholder.size()];
    } else if (offset <= headers_.size() && out.size() <= headers_.size() - offset) {
      headers_.copy(out.data(), out.size(), offset);
    } else if (image_ == nullptr) {
      throw ReadError("the headers end too early");
    } else if (++reads_ > 4 * most_imported_symbols) {  // A symbol takes up to three reads.
      throw past_limit(most_imported_symbols, "imported symbols");
    } else {
      const Extent range{relative_address(image_->binary(), offset), out.size()};
      image_->file().read(image_->locate(range, "import table").start, out);
    }
  }

  std::string headers_;
  const Image* image_;
  Extent window_;
  std::string* failure_;
  mutable std::uint64_t letters_ = 0;
  mutable std::uint64_t reads_ = 0;
};

std::unique_ptr<LIEF::PE::Binary> parse(const Headers& headers, const Image* image = nullptr, Extent window = {}) {
  // Its messages name no file, and would go to standard error.
  static std::once_flag silenced;
  std::call_once(silenced, [] { LIEF::logging::disable(); });

  std::string failure;
  auto parsed = LIEF::PE::Parser::parse(std::make_unique<View>(headers, image, window, failure));
  if (!failure.empty()) throw ReadError(failure);
  if (!parsed) throw ReadError("the headers cannot be decoded");
  return parsed;
}

/// Windows reads descriptors up to one without a name, whatever size the directory states.
Extent measure_descriptors(const Image& image, std::uint64_t start, std::size_t size, std::size_t name_field) {
  if (start == 0) return {};
  for (std::uint64_t count = 0; count <= most_imported_dlls; ++count) {
    const std::string descriptor = image.read({start + count * size, name_field + 4}, "import table");
    if (number_at<std::uint32_t>(descriptor, name_field) == 0)
      return count == 0 ? Extent{} : Extent{start, count * size};
  }
  throw past_limit(most_imported_dlls, "imported DLLs");
}

}  // namespace

std::uint64_t relative_address(const Binary& binary, std::uint64_t address) {
  return address >= binary.mapped_size && address >= binary.image_base ? address - binary.image_base : address;
}

std::unique_ptr<LIEF::PE::Binary> parse_headers(const Headers& headers) {
  return parse({.fixed_part = headers.fixed_part, .section_table = headers.section_table, .wide = headers.wide});
}

std::unique_ptr<LIEF::PE::Binary> parse_import_tables(const Headers& headers, const Image& image) {
  const Extent imports = measure_descriptors(image, headers[Directory::imports].start, import_descriptor_size, 12);
  const Extent delayed = measure_descriptors(image, headers[Directory::delay_imports].start, delay_descriptor_size, 4);
  Headers shown{.fixed_part = headers.fixed_part, .wide = headers.wide};
  shown.directories[static_cast<std::size_t>(Directory::imports)] = imports;
  shown.directories[static_cast<std::size_t>(Directory::delay_imports)] = delayed;
  // With both alignments at 1, LIEF rounds no address.
  store(shown.fixed_part, 56, 1);
  store(shown.fixed_part, 60, 1);
  // LIEF takes the delay descriptors from its copy of a section, so they get a section of their own.
  shown.section_table.resize(section_header_size);
  store(shown.section_table, 8, delayed.size | delayed.start << 32U, 8);
  store(shown.section_table, 16, delayed.size | delayed.start << 32U, 8);
  return parse(shown, &image, delayed);
}

}  // namespace dllscope::pe
