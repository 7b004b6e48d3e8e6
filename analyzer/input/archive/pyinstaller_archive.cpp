// PyInstaller appends an archive to its launcher. A signature may follow, so the trailer has to be searched for.
// Numbers are big-endian, and one of the entries is a second archive, the PYZ, which holds the modules:
//
//   launcher | entries ... [ "PYZ\0" magic offset | modules | marshalled table ] ... | table | trailer | signature
#include "analyzer/input/archive/pyinstaller_archive.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/input/archive/inflater.hpp"
#include "analyzer/input/archive/marshal.hpp"
#include "analyzer/input/archive/zip.hpp"
#include "analyzer/input/limits.hpp"

namespace dllscope::input {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view trailer_magic = "MEI\014\013\012\013\016";
constexpr std::size_t trailer_size = 88;
constexpr std::size_t entry_header_size = 18;
/// Two bytes of header and four of checksum surround deflate's data.
constexpr std::uint64_t zlib_frame = 6;

[[noreturn]] void refuse_archive(std::string_view cause) {
  throw ReadError(fmt::format("its PyInstaller archive is damaged: {}", cause));
}

std::uint32_t big_endian_at(std::string_view bytes, std::size_t offset) {
  const auto swapped = number_at<std::uint32_t>(bytes, offset);
  return swapped << 24U | (swapped & 0xFF00U) << 8U | (swapped >> 8U & 0xFF00U) | swapped >> 24U;
}

std::string_view up_to_zero(std::string_view text) { return text.substr(0, text.find('\0')); }

std::optional<std::uint64_t> find_trailer(ByteSource& program) {
  const std::uint64_t start = program.size() - std::min(program.size(), mib);
  const std::string tail = read_available(program, start, mib);
  const std::size_t found = tail.rfind(trailer_magic);
  if (found == std::string::npos || tail.size() - found < trailer_size) return std::nullopt;
  const bool names_python = std::string_view(tail).substr(found + 24, 64).find("python") != std::string_view::npos;
  return names_python ? std::optional(start + found) : std::nullopt;
}

void check_zlib_header(std::string_view packed) {
  constexpr unsigned deflate = 8;
  if (packed.size() < 2 || (static_cast<unsigned char>(packed[0]) & 0x0FU) != deflate) {
    throw ReadError("its compressed data is damaged or encrypted");
  }
}

std::string inflate_whole(std::string_view packed) {
  check_zlib_header(packed.size() < zlib_frame ? "" : packed);
  const std::uint64_t most = std::min(limits::bytecode, (64 * kib) + (limits::zip_ratio * packed.size()));
  std::string bytes;
  std::size_t filled = 0;
  std::string_view rest = packed.substr(2, packed.size() - zlib_frame);
  for (Inflater inflater; !inflater.finished();) {
    if (filled >= most) throw ReadError(fmt::format("it unpacks to more than its limit of {}", format_size(most)));
    if (filled == bytes.size()) bytes.resize(std::min<std::uint64_t>(most, (2 * filled) + (4 * packed.size())));
    const Inflater::Step step = inflater.inflate(rest, std::span(bytes).subspan(filled));
    if (step.consumed == 0 && step.produced == 0 && !inflater.finished()) throw ReadError("it ends too early");
    rest.remove_prefix(step.consumed);
    filled += step.produced;
  }
  bytes.resize(filled);
  if (extend_adler32(1, bytes) != big_endian_at(packed, packed.size() - 4)) {
    throw ReadError("its bytes do not match the archive's checksum");
  }
  return bytes;
}

class StoredEntry final : public ByteSource {
 public:
  StoredEntry(std::unique_ptr<ByteSource> program, const FrozenEntry& entry)
      : program_(std::move(program)), offset_(entry.offset), size_(entry.packed_size) {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }

  void read(std::uint64_t offset, std::span<char> out) override {
    if (offset > size_ || out.size() > size_ - offset) throw ReadError("the file ends too early");
    program_->read(offset_ + offset, out);
  }

 private:
  std::unique_ptr<ByteSource> program_;
  std::uint64_t offset_;
  std::uint64_t size_;
};

class FrozenTables {
 public:
  explicit FrozenTables(ByteSource& program) : program_(&program) {}

  FrozenArchive read(std::uint64_t trailer_offset) && {
    const std::string trailer = read_available(*program_, trailer_offset, trailer_size);
    const std::uint64_t size = big_endian_at(trailer, 8);
    if (size > trailer_offset + trailer_size) refuse_archive("it is larger than the program");
    const FrozenEntry whole{.offset = trailer_offset + trailer_size - size, .packed_size = size};
    archive_.python_dll = up_to_zero(std::string_view(trailer).substr(24));
    const std::string table = read_table(part_of(whole, big_endian_at(trailer, 12), big_endian_at(trailer, 16)));
    for (std::string_view rest = table; !rest.empty();) {
      const std::uint32_t length = big_endian_at(rest, 0);
      if (length < entry_header_size || length > rest.size()) refuse_archive("an entry has an impossible length");
      add_row(rest.substr(0, length), whole);
      rest.remove_prefix(length);
    }
    if (archive_.bytecode_magic.empty()) refuse_archive("it holds no modules");
    return std::move(archive_);
  }

 private:
  using Kind = FrozenEntry::Kind;

  static FrozenEntry part_of(const FrozenEntry& whole, std::uint64_t offset, std::uint64_t size) {
    if (offset > whole.packed_size || size > whole.packed_size - offset) refuse_archive("an entry lies outside it");
    return {.offset = whole.offset + offset, .packed_size = size};
  }

  std::string read_table(const FrozenEntry& table) {
    if (table.packed_size > limits::zip_directory) {
      throw ReadError(fmt::format("its table of contents passes the limit of {}", format_size(limits::zip_directory)));
    }
    count(table);
    return read_available(*program_, table.offset, table.packed_size);
  }

  void count(const FrozenEntry& entry) {
    packed_ += entry.packed_size;
    unpacked_ += entry.size;
    if (packed_ > program_->size()) refuse_archive("its entries overlap");
    if (unpacked_ > std::max(limits::unpacked_at_any_ratio, limits::zip_ratio * program_->size())) {
      throw ReadError(fmt::format("it unpacks to more than {} times its size", limits::zip_ratio));
    }
  }

  void add(FrozenEntry entry, Kind kind, std::string_view name) {
    if (name.size() > limits::path_length) refuse_archive("a name is too long");
    if (archive_.entries.size() == limits::files) {
      throw ReadError(fmt::format("holds more than the limit of {}", format_count(limits::files, "file")));
    }
    count(entry);
    entry.kind = kind;
    entry.name = name;
    archive_.entries.push_back(std::move(entry));
  }

  void add_row(std::string_view row, const FrozenEntry& whole) {
    constexpr std::string_view folder_option = "pyi-contents-directory ";
    FrozenEntry entry = part_of(whole, big_endian_at(row, 4), big_endian_at(row, 8));
    entry.is_compressed = row[16] != 0;
    entry.size = entry.is_compressed ? big_endian_at(row, 12) : entry.packed_size;
    const std::string_view name = up_to_zero(row.substr(entry_header_size));
    const char type = row[17];
    if (type == 'o' && name.starts_with(folder_option)) archive_.contents_folder = name.substr(folder_option.size());
    if (type == 'd') archive_.borrows_files = true;
    if (type == 'z') add_modules(entry);
    if (type == 's') add(entry, Kind::script, name);
    if (type == 'm' || type == 'M') add(entry, type == 'm' ? Kind::module : Kind::package, name);
    if (type == 'b' || type == 'x' || type == 'Z') add(entry, Kind::file, name);
  }

  void add_modules(const FrozenEntry& pyz) {
    const std::string header = read_available(*program_, pyz.offset, 12);
    if (pyz.is_compressed || !header.starts_with("PYZ\0"sv)) refuse_archive("its modules have no header");
    const std::uint64_t start = big_endian_at(header, 8);
    archive_.bytecode_magic = header.substr(4, 4);
    const std::string bytes = read_table(part_of(pyz, start, pyz.packed_size - start));
    const std::vector<Marshalled> values = read_marshalled(bytes, {});
    for (const std::uint32_t row : values.back().items) {
      const std::vector<std::uint32_t>& pair = values[row].items;
      if (pair.size() != 2 || values[pair[1]].items.size() != 3) refuse_archive("its table of modules is not a list");
      const auto number = [&](std::size_t at) {
        return static_cast<std::uint32_t>(values[values[pair[1]].items[at]].integer);
      };
      FrozenEntry entry = part_of(pyz, number(1), number(2));
      entry.is_compressed = true;
      // 2 marks data, which old versions kept here.
      const Kind kind = number(0) == 0 ? Kind::module : number(0) == 1 ? Kind::package : Kind::namespace_package;
      if (number(0) != 2) add(entry, kind, values[pair[0]].text);
    }
  }

  ByteSource* program_;
  FrozenArchive archive_;
  std::uint64_t packed_ = 0;
  std::uint64_t unpacked_ = 0;
};

}  // namespace

bool is_made_by_pyinstaller(ByteSource& program) {
  if (read_available(program, 0, 2) != "MZ") return false;
  if (find_trailer(program)) return true;
  // These stand in the launcher's own messages.
  const std::string start = read_available(program, 0, 512 * kib);
  return start.find("_MEIPASS") != std::string::npos && start.find("pyi-") != std::string::npos &&
         start.find("PyInstaller") != std::string::npos;
}

FrozenArchive read_frozen_archive(ByteSource& program) {
  const std::optional<std::uint64_t> trailer = find_trailer(program);
  if (!trailer) {
    throw ReadError("it is PyInstaller's launcher without an archive: it was cut short, or keeps that in a .pkg file");
  }
  return FrozenTables(program).read(*trailer);
}

std::unique_ptr<ByteSource> open_frozen_file(std::unique_ptr<ByteSource> program, const FrozenEntry& entry) {
  if (!entry.is_compressed) return std::make_unique<StoredEntry>(std::move(program), entry);
  check_zlib_header(entry.packed_size < zlib_frame ? "" : read_available(*program, entry.offset, 2));
  const std::string checksum = read_available(*program, entry.offset + entry.packed_size - 4, 4);
  return open_zip_member(std::move(program), {.size = entry.size,
                                              .compressed_size = entry.packed_size - zlib_frame,
                                              .header_offset = entry.offset + 2,
                                              .crc32 = big_endian_at(checksum, 0),
                                              .method = 8,
                                              .is_zlib = true});
}

std::string read_frozen_code(ByteSource& program, const FrozenEntry& entry) {
  if (entry.packed_size > limits::bytecode) {
    throw ReadError(fmt::format("larger than {}, the limit for bytecode", format_size(limits::bytecode)));
  }
  std::string packed = read_available(program, entry.offset, entry.packed_size);
  if (entry.is_compressed) return inflate_whole(packed);
  return packed;
}

}  // namespace dllscope::input
