#include "tests/input/zip_writer.hpp"

#include <memory>
#include <stdexcept>

#include <isa-l/igzip_lib.h>

#include "analyzer/input/archive/inflater.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::testing {
namespace {

std::string u16(std::uint64_t value) { return little_endian(value, 2); }
std::string u32(std::uint64_t value) { return little_endian(value, 4); }
std::string u64(std::uint64_t value) { return little_endian(value, 8); }

std::string deflate(std::string plain) {
  std::string packed(2 * plain.size() + 1024, '\0');
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->next_in = reinterpret_cast<std::uint8_t*>(plain.data());
  stream->avail_in = static_cast<std::uint32_t>(plain.size());
  stream->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
  stream->avail_out = static_cast<std::uint32_t>(packed.size());
  stream->end_of_stream = 1;
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::runtime_error("cannot deflate");
  return packed.substr(0, stream->total_out);
}

std::string end_records(std::uint64_t count, std::uint64_t size, std::uint64_t offset, const ZipOptions& options) {
  const std::string comment = u16(options.comment.size()) + options.comment;
  if (!options.zip64) return "PK\5\6" + u32(0) + u16(count) + u16(count) + u32(size) + u32(offset) + comment;
  const std::string record =
      "PK\6\6" + u64(44) + u16(45) + u16(45) + u64(0) + u64(count) + u64(count) + u64(size) + u64(offset);
  const std::string locator = "PK\6\7" + u32(0) + u64(offset + size) + u32(1);
  return record + locator + "PK\5\6" + u32(0) + std::string(12, '\xFF') + comment;
}

}  // namespace

std::string build_zip(const std::vector<MemberSpec>& members, const ZipOptions& options) {
  const std::string padding = u16(0xCAFE) + u16(2) + u16(0);
  const auto narrow = [&](std::uint64_t value) { return u32(options.zip64 ? 0xFFFFFFFF : value); };
  std::string archive;
  std::string directory;
  for (const MemberSpec& member : members) {
    const std::string packed = member.method == 8 ? deflate(member.contents) : member.contents;
    const std::uint64_t size = member.size.value_or(member.contents.size());
    const std::uint64_t offset = member.offset.value_or(archive.size());
    const std::string common = u16(20) + u16(member.flags) + u16(member.method) + u32(0) +
                               u32(member.crc32.value_or(input::extend_crc32(0, member.contents))) +
                               narrow(packed.size()) + narrow(size) + u16(member.name.size());
    const std::string extra =
        options.zip64 ? padding + u16(1) + u16(24) + u64(size) + u64(packed.size()) + u64(offset) : "";
    archive += "PK\3\4" + common + u16(padding.size()) + member.name + padding + packed;
    directory +=
        "PK\1\2" + u16(20) + common + u16(extra.size()) + std::string(10, '\0') + narrow(offset) + member.name + extra;
  }
  return archive + directory + end_records(members.size(), directory.size(), archive.size(), options);
}

}  // namespace dllscope::testing
