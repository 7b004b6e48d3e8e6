#include "analyzer/pe/tables/sparse_stream.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include <LIEF/BinaryStream/BinaryStream.hpp>
#include <LIEF/PE/Binary.hpp>
#include <LIEF/PE/Parser.hpp>
#include <LIEF/PE/ResourceNode.hpp>
#include <LIEF/logging.hpp>

namespace dllscope::pe {
namespace {

/// LIEF allocates for each entry that it reads, and the entries of a damaged table can lead to each other without end.
constexpr std::uint64_t most_read_bytes = 8 * mib;
/// A version resource states its length in 16 bits, and manifests are smaller.
constexpr std::uint64_t largest_resource = 64 * kib;

struct StreamLimits {
  /// Reads past this offset fail.
  std::uint64_t end = 0;
  /// Reads fail once they add up to this.
  std::uint64_t read_bytes = 0;
  /// A larger copy stays empty. So do all, once they add up to the file's size.
  std::uint64_t largest_copy = 0;
};

class SparseStream : public LIEF::BinaryStream {
 public:
  /// LIEF expects no exception from a stream, so an error of the disk is left in `failure`.
  SparseStream(PagedFile& file, StreamLimits limits, std::string& failure)
      : file_(&file), limits_(limits), failure_(&failure) {
    // LIEF's messages name no file, and would go to standard error.
    static std::once_flag silenced;
    std::call_once(silenced, [] { LIEF::logging::disable(); });
  }

  [[nodiscard]] std::uint64_t size() const override { return file_->size(); }

  /// A field, or one character of a name.
  LIEF::ok_error_t peek_in(void* out, std::uint64_t offset, std::uint64_t count,
                           std::uint64_t /*address*/) const override {
    read_bytes_ += count;
    const bool is_read =
        read_bytes_ <= limits_.read_bytes && is_shown(offset, count) && fill(offset, {static_cast<char*>(out), count});
    if (!is_read) return make_error_code(lief_errors::read_error);
    return LIEF::ok();
  }

  /// A copy of a section, a resource or the overlay. An error would make LIEF skip what follows, so none is given.
  LIEF::ok_error_t peek_data(std::vector<std::uint8_t>& copy, std::uint64_t offset, std::uint64_t count,
                             std::uint64_t /*address*/) override {
    if (count > limits_.largest_copy || copied_bytes_ > size() || !is_shown(offset, count)) return LIEF::ok();
    copied_bytes_ += count;
    copy.resize(count);
    fill(offset, {reinterpret_cast<char*>(copy.data()), copy.size()});
    return LIEF::ok();
  }

  /// For streams that hold the whole file in memory.
  [[nodiscard]] LIEF::result<const void*> read_at(std::uint64_t /*offset*/, std::uint64_t /*count*/,
                                                  std::uint64_t /*address*/) const override {
    return make_error_code(lief_errors::not_supported);
  }

 private:
  [[nodiscard]] bool is_shown(std::uint64_t offset, std::uint64_t count) const {
    return offset <= limits_.end && count <= limits_.end - offset;
  }

  bool fill(std::uint64_t offset, std::span<char> out) const {
    if (out.size() == 1 && offset - page_start_ < page_.size()) {
      out[0] = page_[offset - page_start_];
      return true;
    }
    page_ = {};
    if (!failure_->empty()) return false;
    try {
      file_->read(offset, out);
      if (out.size() == 1) page_ = file_->peek(page_start_ = offset);
      return true;
    } catch (const ReadError& error) {
      *failure_ = error.what();
      return false;
    }
  }

  PagedFile* file_;
  StreamLimits limits_;
  std::string* failure_;
  mutable std::uint64_t read_bytes_ = 0;
  std::uint64_t copied_bytes_ = 0;
  /// Where the last character came from. Names are read a character at a time, and can add up to megabytes.
  mutable std::string_view page_;
  mutable std::uint64_t page_start_ = 0;
};

/// The COFF symbols follow, which LIEF would read one by one.
std::uint64_t end_of_sections(const Image& image) {
  std::uint64_t end = image.binary().headers_size;
  for (const Section& section : image.binary().sections) {
    end = std::max(end, std::uint64_t{section.file_offset} + section.file_size);
  }
  return std::min(end, image.file().size());
}

std::unique_ptr<LIEF::PE::Binary> parse_with_lief(PagedFile& file, std::uint64_t end) {
  const LIEF::PE::ParserConfig config{
      .parse_signature = false, .parse_exports = false, .parse_rsrc = false, .parse_reloc = false};
  // Sound tables are read about once, and the headers a few times.
  const StreamLimits limits{.end = end, .read_bytes = std::min(2 * end + 64 * kib, most_read_bytes)};
  std::string failure;
  auto parsed = LIEF::PE::Parser::parse(std::make_unique<SparseStream>(file, limits, failure), config);
  if (!failure.empty()) throw ReadError(failure);
  return parsed;
}

}  // namespace

std::unique_ptr<LIEF::PE::Binary> lief_headers(PagedFile& file, std::uint64_t end) {
  return parse_with_lief(file, end);
}

std::unique_ptr<LIEF::PE::Binary> lief_imports(const Image& image) {
  return parse_with_lief(image.file(), end_of_sections(image));
}

std::unique_ptr<LIEF::PE::ResourceNode> lief_resources(const Image& image, std::uint64_t address) {
  const StreamLimits limits{
      .end = image.file().size(), .read_bytes = most_read_bytes, .largest_copy = largest_resource};
  std::string failure;
  SparseStream stream(image.file(), limits, failure);
  stream.setpos(image.stored_from(address).start);
  auto tree = LIEF::PE::ResourceNode::parse(stream, address);
  if (!failure.empty()) throw ReadError(failure);
  return tree;
}

}  // namespace dllscope::pe
