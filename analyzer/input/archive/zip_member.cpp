// Deflate can only be decoded from its start, but a DLL is read out of order: its headers, then tables near its end,
// then names that lie far before those. So a deflated member keeps the blocks that it decoded last, and copies of the
// decoder along the way. A step back decodes again from the nearest copy:
//
//   |--------|--------|--------|-----      restart points, and the front
//                      ^^^^ x              decoded again to read x
#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/input/archive/inflater.hpp"
#include "analyzer/input/archive/zip.hpp"
#include "analyzer/input/byte_source.hpp"

namespace dllscope::input {
namespace {

constexpr std::uint64_t block_size = 128 * kib;
constexpr std::size_t cached_blocks = 32;
constexpr std::uint64_t most_restart_points = 64;
constexpr std::uint64_t fewest_blocks_between_restarts = 8;
constexpr std::uint64_t input_size = 64 * kib;

std::uint64_t data_offset(ByteSource& archive, const ZipMember& member) {
  if (member.is_zlib) return member.header_offset;
  std::string header(30, '\0');
  archive.read(member.header_offset, header);
  // The extra field here may differ in length from the one in the directory.
  const std::uint64_t offset = member.header_offset + header.size() + number_at<std::uint16_t>(header, 26) +
                               number_at<std::uint16_t>(header, 28);
  if (!header.starts_with("PK\3\4") || offset + member.compressed_size > member.end_offset) {
    throw ReadError("its header in the archive is damaged");
  }
  return offset;
}

class MemberSource : public ByteSource {
 public:
  MemberSource(std::unique_ptr<ByteSource> archive, const ZipMember& member)
      : archive_(std::move(archive)), member_(member), data_offset_(data_offset(*archive_, member)) {}

  [[nodiscard]] std::uint64_t size() const final { return member_.size; }

 protected:
  [[nodiscard]] std::uint64_t packed_size() const { return member_.compressed_size; }
  void read_packed(std::uint64_t offset, std::span<char> out) { archive_->read(data_offset_ + offset, out); }

  void check_range(std::uint64_t offset, std::span<char> out) const {
    if (offset > size() || out.size() > size() - offset) throw ReadError("the file ends too early");
  }
  [[nodiscard]] bool is_zlib() const { return member_.is_zlib; }

  void check_crc(std::uint32_t crc) const {
    if (crc != member_.crc32) throw ReadError("its bytes do not match the archive's checksum");
  }

 private:
  std::unique_ptr<ByteSource> archive_;
  ZipMember member_;
  std::uint64_t data_offset_;
};

class StoredSource final : public MemberSource {
 public:
  using MemberSource::MemberSource;

  void read(std::uint64_t offset, std::span<char> out) override {
    check_range(offset, out);
    read_packed(offset, out);
    if (offset != checked_) return;
    crc_ = extend_crc32(crc_, out);
    checked_ += out.size();
  }

  void verify() override {
    for (std::string chunk; checked_ < size();) {
      chunk.resize(std::min(block_size, size() - checked_));
      read(checked_, chunk);
    }
    check_crc(crc_);
  }

 private:
  std::uint64_t checked_ = 0;
  std::uint32_t crc_ = 0;
};

class DeflatedSource final : public MemberSource {
 public:
  using MemberSource::MemberSource;

  void read(std::uint64_t offset, std::span<char> out) override {
    check_range(offset, out);
    guarded([&] {
      while (!out.empty()) {
        const std::size_t count = block(offset / block_size).copy(out.data(), out.size(), offset % block_size);
        offset += count;
        out = out.subspan(count);
      }
    });
  }

  void verify() override {
    guarded([&] {
      for (std::string scratch; front_.next_block < block_count();) advance_front(scratch);
      char surplus = 0;
      if (inflate(front_, {&surplus, 1}) > 0) throw ReadError("it unpacks to more bytes than the archive says");
    });
    check_crc(crc_);
  }

 private:
  struct Cursor {
    Inflater inflater;
    std::uint64_t packed_offset = 0;
    std::uint64_t next_block = 0;
  };

  struct Block {
    std::uint64_t index = 0;
    std::uint64_t last_use = 0;
    std::string bytes;
  };

  [[nodiscard]] std::uint64_t block_count() const { return (size() + block_size - 1) / block_size; }
  [[nodiscard]] std::uint64_t restart_spacing() const {
    return std::max(fewest_blocks_between_restarts, block_count() / most_restart_points + 1);
  }

  /// A failure leaves the decoder in the middle of a block, so every later call must fail as well.
  template <typename Work>
  void guarded(Work work) {
    if (!failure_.empty()) throw ReadError(failure_);
    try {
      work();
    } catch (const ReadError& error) {
      failure_ = error.what();
      throw;
    }
  }

  const std::string& block(std::uint64_t index) {
    auto found = std::ranges::find(blocks_, index, &Block::index);
    Block* wanted = found == blocks_.end() ? &decode_up_to(index) : &*found;
    wanted->last_use = ++clock_;
    return wanted->bytes;
  }

  Block& decode_up_to(std::uint64_t index) {
    // Blocks far ahead of the one wanted would only push useful ones out of the cache.
    constexpr std::uint64_t kept_before = cached_blocks / 2;
    const bool behind = index < front_.next_block;
    Cursor& cursor = behind ? rewind_for(index) : front_;
    while (true) {
      const std::uint64_t current = cursor.next_block;
      Block* slot = index - current < kept_before ? &slot_for(current) : nullptr;
      std::string& bytes = slot == nullptr ? skipped_ : slot->bytes;
      behind ? decode_block(cursor, bytes) : advance_front(bytes);
      if (current == index && slot != nullptr) return *slot;
    }
  }

  Block& slot_for(std::uint64_t index) {
    auto slot = std::ranges::find(blocks_, index, &Block::index);
    if (slot == blocks_.end()) {
      slot = blocks_.size() < cached_blocks ? blocks_.emplace(blocks_.end())
                                            : std::ranges::min_element(blocks_, {}, &Block::last_use);
    }
    slot->index = index;
    slot->last_use = ++clock_;
    return *slot;
  }

  Cursor& rewind_for(std::uint64_t index) {
    const std::uint64_t point = index / restart_spacing();
    if (!rewound_ || rewound_->next_block > index || rewound_->next_block < point * restart_spacing()) {
      rewound_ = point == 0 ? Cursor{} : restart_points_[point - 1];
    }
    // Tables that send a reader to and fro could otherwise take hours.
    constexpr std::uint64_t most_passes = 8;
    blocks_repeated_ += index + 1 - rewound_->next_block;
    if (blocks_repeated_ > most_passes * block_count() + 4 * gib / block_size) {
      throw ReadError("its parts are too scattered to read in the archive; unpack it first");
    }
    return *rewound_;
  }

  void advance_front(std::string& bytes) {
    if (front_.next_block > 0 && front_.next_block % restart_spacing() == 0) restart_points_.push_back(front_);
    decode_block(front_, bytes);
    crc_ = is_zlib() ? extend_adler32(crc_, bytes) : extend_crc32(crc_, bytes);
  }

  void decode_block(Cursor& cursor, std::string& bytes) {
    bytes.resize(std::min(block_size, size() - cursor.next_block * block_size));
    if (inflate(cursor, bytes) < bytes.size()) throw ReadError("it unpacks to fewer bytes than the archive says");
    ++cursor.next_block;
  }

  /// Fills `out` as far as the stream goes.
  std::size_t inflate(Cursor& cursor, std::span<char> out) {
    std::size_t filled = 0;
    while (filled < out.size() && !cursor.inflater.finished()) {
      const Inflater::Step step = cursor.inflater.inflate(input_from(cursor.packed_offset), out.subspan(filled));
      if (step.consumed == 0 && step.produced == 0) break;
      cursor.packed_offset += step.consumed;
      filled += step.produced;
    }
    return filled;
  }

  std::span<const char> input_from(std::uint64_t offset) {
    if (offset < input_offset_ || offset >= input_offset_ + input_.size()) {
      input_offset_ = offset;
      input_.resize(std::min(input_size, packed_size() - offset));
      read_packed(offset, input_);
    }
    return std::span(input_).subspan(offset - input_offset_);
  }

  /// As far as the stream has ever been decoded. `crc_` covers all before it.
  Cursor front_;
  std::uint32_t crc_ = is_zlib() ? 1 : 0;
  std::optional<Cursor> rewound_;
  std::deque<Cursor> restart_points_;
  std::uint64_t blocks_repeated_ = 0;
  std::vector<Block> blocks_;
  std::string skipped_;
  std::uint64_t clock_ = 0;
  std::string input_;
  std::uint64_t input_offset_ = 0;
  std::string failure_;
};

}  // namespace

std::unique_ptr<ByteSource> open_zip_member(std::unique_ptr<ByteSource> archive, const ZipMember& member) {
  if (const std::string obstacle = member.obstacle(); !obstacle.empty()) throw ReadError(obstacle);
  if (member.is_stored()) return std::make_unique<StoredSource>(std::move(archive), member);
  return std::make_unique<DeflatedSource>(std::move(archive), member);
}

}  // namespace dllscope::input
