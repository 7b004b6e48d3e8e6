// Says how much of a binary is code for GPUs, and for which. A library carries each kernel once for every architecture
// that it supports, so this can be most of the file. Neither format is documented; the layouts are those of released
// libraries.
//
// CUDA: `.nv_fatb` is a run of containers, with zeros between them. A container is a header and a run of entries, and
// an entry is a header and the code for one architecture.
//
// SYCL: `__CLANG_` holds the images, back to back. Their bounds and targets stand in descriptors among the ordinary
// data. The list in `.tgtimg` will not do: it names no targets, and gives a compressed image its uncompressed size.
#include "analyzer/pe/contents/gpu_code.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace dllscope::pe {
namespace {

// The names that end in `_field` are offsets in a header.
namespace cuda_container {
constexpr std::size_t signature_field = 0;
constexpr std::size_t header_size_field = 6;
constexpr std::size_t body_size_field = 8;
constexpr std::uint64_t least_header_size = 16;
constexpr std::uint32_t signature = 0xBA55ED50;
}  // namespace cuda_container

namespace cuda_entry {
constexpr std::size_t kind_field = 0;
constexpr std::size_t header_size_field = 4;
constexpr std::size_t code_size_field = 8;
constexpr std::size_t architecture_field = 28;
constexpr std::size_t flags_field = 40;
constexpr std::uint64_t least_header_size = 48;
constexpr std::uint16_t ptx_kind = 1;
/// The code runs on this one architecture and on no later one, as with "sm_90a".
constexpr std::uint64_t architecture_specific_flag = 0x100000;
}  // namespace cuda_entry

namespace sycl_descriptor {
constexpr std::size_t version_field = 0;
constexpr std::size_t offload_kind_field = 2;
constexpr std::size_t target_field = 8;
/// The pointers to the image's start and end. Version 3 dropped the two pointers to a manifest before them.
constexpr std::size_t bounds_field(std::uint16_t version) { return version < 3 ? 48 : 32; }
constexpr std::size_t least_size = 64;
constexpr char sycl_offload_kind = 4;
}  // namespace sycl_descriptor

constexpr std::size_t pointer_size = 8;
constexpr std::size_t longest_target = 64;

/// Far above the few dozen that exist. Keeps a file from choosing how much memory the totals take.
constexpr std::size_t most_architectures = 1000;

std::string cuda_architecture(std::string_view entry) {
  const bool is_ptx = number_at<std::uint16_t>(entry, cuda_entry::kind_field) == cuda_entry::ptx_kind;
  const auto flags = number_at<std::uint64_t>(entry, cuda_entry::flags_field);
  return fmt::format("{}_{}{}", is_ptx ? "compute" : "sm",
                     number_at<std::uint32_t>(entry, cuda_entry::architecture_field),
                     (flags & cuda_entry::architecture_specific_flag) != 0 ? "a" : "");
}

bool is_target_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char letter) { return letter > ' ' && letter <= '~'; });
}

}  // namespace

bool holds_cuda_code(const Section& section) { return section.name.starts_with(".nv_fatb"); }
bool holds_sycl_code(const Section& section) { return section.name.starts_with("__CLANG_"); }

void GpuCodeSearch::read_cuda_section(const Section& section) {
  const std::uint64_t end = std::uint64_t{section.file_offset} + unpadded_size(section);
  for (std::uint64_t offset = section.file_offset; offset + cuda_container::least_header_size <= end;) {
    const std::string_view rest = image_->file().peek(offset);
    if (const std::size_t zeros = std::min(rest.size(), rest.find_first_not_of('\0')); zeros > 0) {
      offset += zeros;
      continue;
    }
    const std::string header = image_->file().read(offset, cuda_container::least_header_size);
    const std::uint64_t body = offset + number_at<std::uint16_t>(header, cuda_container::header_size_field);
    const auto body_size = number_at<std::uint64_t>(header, cuda_container::body_size_field);
    if (number_at<std::uint32_t>(header, cuda_container::signature_field) != cuda_container::signature) return;
    if (body < offset + header.size() || body > end || body_size > end - body) return;
    offset = body + body_size;
    read_cuda_entries(section, body, offset);
  }
}

void GpuCodeSearch::read_cuda_entries(const Section& section, std::uint64_t start, std::uint64_t end) {
  while (end - start >= cuda_entry::least_header_size) {
    const std::string entry = image_->file().read(start, cuda_entry::least_header_size);
    const std::uint64_t header_size = number_at<std::uint32_t>(entry, cuda_entry::header_size_field);
    const auto code_size = number_at<std::uint64_t>(entry, cuda_entry::code_size_field);
    if (header_size < entry.size() || header_size > end - start || code_size > end - start - header_size) return;
    count(section, cuda_architecture(entry), header_size + code_size);
    start += header_size + code_size;
  }
}

void GpuCodeSearch::search_sycl_descriptors(const Chunk& chunk) {
  using namespace sycl_descriptor;
  for (std::size_t at = chunk.begin; at < chunk.end && at + least_size <= chunk.bytes.size(); at += pointer_size) {
    // No version has reached 256, so its second byte is zero.
    if (chunk.bytes[at + offload_kind_field] == sycl_offload_kind && chunk.bytes[at + version_field + 1] == 0) {
      read_sycl_descriptor(chunk.bytes.substr(at, least_size));
    }
  }
}

void GpuCodeSearch::read_sycl_descriptor(std::string_view descriptor) {
  const Binary& binary = image_->binary();
  const auto pointer = [&](std::size_t offset) {
    return number_at<std::uint64_t>(descriptor, offset) - binary.image_base;
  };
  const auto version = number_at<std::uint16_t>(descriptor, sycl_descriptor::version_field);
  const std::uint64_t start = pointer(sycl_descriptor::bounds_field(version));
  const std::uint64_t end = pointer(sycl_descriptor::bounds_field(version) + pointer_size);
  if (version == 0 || start >= end || end > binary.mapped_size) return;
  const Section* section = image_->section_at(start);
  if (section == nullptr || !holds_sycl_code(*section) || end - start > image_->stored_from(start).size) return;
  std::optional<std::string> target = image_->string(pointer(sycl_descriptor::target_field), longest_target);
  if (target && is_target_name(*target)) sycl_images_.try_emplace(start, SyclImage{section, end, std::move(*target)});
}

void GpuCodeSearch::count(const Section& section, const std::string& architecture, std::uint64_t size) {
  const auto position = static_cast<std::uint32_t>(&section - image_->binary().sections.data());
  const std::pair key(position, architecture);
  if (totals_.size() == most_architectures && !totals_.contains(key)) return;
  GpuCode& total = totals_.try_emplace(key, GpuCode{.section = position, .architecture = architecture}).first->second;
  ++total.images;
  total.size += size;
}

std::vector<GpuCode> GpuCodeSearch::finish() {
  std::uint64_t counted_to = 0;
  for (const auto& [start, image] : std::exchange(sycl_images_, {})) {
    if (start < counted_to) continue;
    count(*image.section, image.target, image.end - start);
    counted_to = image.end;
  }
  std::vector<GpuCode> totals;
  for (const auto& [key, total] : totals_) totals.push_back(total);
  return totals;
}

}  // namespace dllscope::pe
