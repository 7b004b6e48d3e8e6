// A zip file is read from its end. The offsets below are those of PKWARE's APPNOTE.TXT, sections 4.3.12 to 4.3.16:
//
//   [local header, data]...  [directory entry]...  [Zip64 end record, its locator]  end record, comment
#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/input/archive/zip.hpp"
#include "analyzer/input/byte_source.hpp"
#include "analyzer/input/limits.hpp"

namespace dllscope::input {
namespace {

constexpr std::string_view entry_signature = "PK\1\2";
constexpr std::string_view end_signature = "PK\5\6";
constexpr std::string_view zip64_end_signature = "PK\6\6";
constexpr std::string_view zip64_locator_signature = "PK\6\7";
constexpr std::size_t local_header_size = 30;
constexpr std::size_t entry_size = 46;
constexpr std::size_t end_size = 22;
constexpr std::size_t zip64_end_size = 56;
constexpr std::size_t zip64_locator_size = 20;
constexpr std::size_t longest_comment = 0xFFFF;
constexpr std::uint16_t deflate_method = 8;
constexpr std::uint16_t encrypted_flags = 0x41;
constexpr std::uint16_t patched_data_flag = 0x20;
constexpr std::uint8_t newest_version_needed = 63;
/// Deflate cannot pack better: its shortest code of two bits stands for 258 bytes.
constexpr std::uint64_t best_deflate_ratio = 1032;

constexpr auto u16 = number_at<std::uint16_t>;
constexpr auto u32 = number_at<std::uint32_t>;
constexpr auto u64 = number_at<std::uint64_t>;

struct Directory {
  std::uint64_t entries = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;
};

[[noreturn]] void damaged() { throw ReadError("its zip directory is damaged"); }

std::string read_range(ByteSource& archive, std::uint64_t offset, std::uint64_t size) {
  if (offset > archive.size() || size > archive.size() - offset) damaged();
  std::string bytes(size, '\0');
  archive.read(offset, bytes);
  return bytes;
}

/// The last signature whose record and comment fit in the file. An earlier one may be that of a stored zip file.
std::size_t find_end_record(std::string_view tail) {
  for (std::size_t at = tail.size(); at > 0 && (at = tail.rfind(end_signature, at - 1)) != std::string_view::npos;) {
    if (tail.size() - at >= end_size && tail.size() - at - end_size >= u16(tail, at + 20)) return at;
  }
  throw ReadError("not a zip file, or cut short: it does not end with a zip directory");
}

Directory locate_directory(ByteSource& archive) {
  const std::uint64_t tail_size =
      std::min<std::uint64_t>(archive.size(), zip64_locator_size + end_size + longest_comment);
  const std::string tail = read_range(archive, archive.size() - tail_size, tail_size);
  const std::size_t end = find_end_record(tail);
  Directory directory{.entries = u16(tail, end + 10), .size = u32(tail, end + 12), .offset = u32(tail, end + 16)};
  std::uint64_t directory_end = archive.size() - tail_size + end;
  if (end >= zip64_locator_size && tail.compare(end - zip64_locator_size, 4, zip64_locator_signature) == 0) {
    directory_end = u64(tail, end - zip64_locator_size + 8);
    const std::string record = read_range(archive, directory_end, zip64_end_size);
    if (!record.starts_with(zip64_end_signature)) damaged();
    directory = {.entries = u64(record, 32), .size = u64(record, 40), .offset = u64(record, 48)};
  }
  if (directory.size > directory_end || directory.offset != directory_end - directory.size) damaged();
  if (directory.size > limits::zip_directory) {
    throw ReadError(
        fmt::format("its zip directory is larger than the limit of {}", format_size(limits::zip_directory)));
  }
  return directory;
}

/// A field too large for 32 bits holds all ones, and its value stands in the extra field with tag 1.
void widen_to_zip64(ZipMember& member, std::string_view extra) {
  while (extra.size() >= 4 && u16(extra, 0) != 1)
    extra.remove_prefix(std::min<std::size_t>(extra.size(), 4 + u16(extra, 2)));
  std::size_t next = 4;
  for (std::uint64_t* field : {&member.size, &member.compressed_size, &member.header_offset}) {
    if (*field != 0xFFFFFFFF || extra.size() < 4) continue;
    *field = u64(extra.substr(0, 4 + u16(extra, 2)), next);
    next += sizeof *field;
  }
}

ZipEntry take_entry(std::string_view& rest) {
  if (rest.size() < entry_size || !rest.starts_with(entry_signature)) damaged();
  const std::size_t name_size = u16(rest, 28);
  const std::size_t extra_size = u16(rest, 30);
  const std::size_t whole_size = entry_size + name_size + extra_size + u16(rest, 32);
  if (rest.size() < whole_size) damaged();
  ZipEntry entry{.name = std::string(rest.substr(entry_size, name_size)),
                 .member = {.size = u32(rest, 24),
                            .compressed_size = u32(rest, 20),
                            .header_offset = u32(rest, 42),
                            .crc32 = u32(rest, 16),
                            .method = u16(rest, 10),
                            .encrypted = (u16(rest, 8) & encrypted_flags) != 0,
                            .exotic = (u16(rest, 8) & patched_data_flag) != 0 ||
                                      number_at<std::uint8_t>(rest, 6) > newest_version_needed}};
  widen_to_zip64(entry.member, rest.substr(entry_size + name_size, extra_size));
  rest.remove_prefix(whole_size);
  return entry;
}

/// Members that share their data let a small archive unpack to any size.
void refuse_overlaps(std::vector<ZipEntry>& entries, std::uint64_t directory_offset) {
  std::vector<ZipEntry*> from_last;
  for (ZipEntry& entry : entries) from_last.push_back(&entry);
  std::ranges::stable_sort(from_last, std::greater<>{},
                           [](const ZipEntry* entry) { return entry->member.header_offset; });
  std::uint64_t end = directory_offset;
  for (ZipEntry* entry : from_last) {
    ZipMember& member = entry->member;
    const std::uint64_t room = end - std::min(end, member.header_offset);
    if (room < local_header_size || member.compressed_size > room - local_header_size) {
      throw ReadError(fmt::format("its member {} overlaps what follows it", entry->name));
    }
    member.end_offset = std::exchange(end, member.header_offset);
  }
}

void refuse_bomb(const std::vector<ZipEntry>& entries, std::uint64_t archive_size) {
  std::uint64_t allowance = std::max(limits::unpacked_at_any_ratio, archive_size * limits::zip_ratio);
  for (const ZipEntry& entry : entries) {
    if (entry.member.size > allowance) {
      throw ReadError(fmt::format("refused as a zip bomb: it unpacks to more than {} and {} times its size, the limit",
                                  format_size(limits::unpacked_at_any_ratio), limits::zip_ratio));
    }
    allowance -= entry.member.size;
  }
}

}  // namespace

std::string ZipMember::obstacle() const {
  if (encrypted) return "it is encrypted";
  if (exotic) return "it needs a feature of zip that installers lack";
  if (!is_stored() && method != deflate_method) {
    return fmt::format("it is packed with zip method {}, and only stored and deflated members can be read", method);
  }
  const bool possible = is_stored() ? size == compressed_size : size / best_deflate_ratio <= compressed_size;
  return possible ? "" : "its size in the zip directory cannot be true";
}

std::string name_in_header(ByteSource& archive, const ZipMember& member) {
  const std::string header = read_range(archive, member.header_offset, local_header_size);
  if (!header.starts_with("PK\3\4")) throw ReadError("its header in the archive is damaged");
  return read_range(archive, member.header_offset + local_header_size, u16(header, 26));
}

std::vector<ZipEntry> read_zip_directory(ByteSource& archive) {
  const Directory directory = locate_directory(archive);
  const std::string bytes = read_range(archive, directory.offset, directory.size);
  std::vector<ZipEntry> entries;
  for (std::string_view rest = bytes; !rest.empty();) {
    if (entries.size() == limits::files) {
      throw ReadError(fmt::format("holds more than the limit of {}", format_count(limits::files, "file")));
    }
    entries.push_back(take_entry(rest));
  }
  // Writers without Zip64 let a count past 16 bits stick or wrap around.
  if (entries.size() != directory.entries && entries.size() <= 0xFFFF) damaged();
  refuse_overlaps(entries, directory.offset);
  refuse_bomb(entries, archive.size());
  return entries;
}

}  // namespace dllscope::input
