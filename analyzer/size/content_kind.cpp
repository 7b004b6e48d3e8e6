// A suffix is only a hint: static and import libraries are both named .lib, and a .pdb may be a protein structure.
#include <algorithm>
#include <string>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/byte_source.hpp"
#include "analyzer/size/ledger.hpp"

namespace dllscope::size {
namespace {

/// An archive's first member lists the symbols that it defines: a big-endian count, that many offsets, then the names.
/// Only import libraries define import addresses (PE format, "Archive (Library) File Format").
ContentKind library_kind(input::ByteSource& source) {
  constexpr std::size_t count_offset = 68;
  constexpr std::size_t word_size = 4;
  constexpr std::size_t sample_size = 8192;
  const std::string start = input::read_available(source, 0, count_offset + word_size);
  if (!start.starts_with("!<arch>\n")) return ContentKind::other;
  if (start.size() < count_offset + word_size || start[8] != '/') return ContentKind::static_library;
  std::uint64_t symbols = 0;
  for (const char byte : start.substr(count_offset)) symbols = symbols << 8U | static_cast<unsigned char>(byte);
  const std::string sample = input::read_available(source, start.size() + symbols * word_size, sample_size);
  const std::vector<std::string_view> names = split(sample, '\0');
  const bool imports = std::ranges::any_of(
      std::span(names).first(std::min<std::uint64_t>(symbols, names.size())),
      [](std::string_view name) { return name.starts_with("__imp_") || name.starts_with("__IMPORT_DESCRIPTOR_"); });
  return imports ? ContentKind::import_library : ContentKind::static_library;
}

ContentKind database_kind(input::ByteSource& source) {
  const std::string start = input::read_available(source, 0, 32);
  // The second is .NET's portable format.
  return start.starts_with("Microsoft C/C++ ") || start.starts_with("BSJB") ? ContentKind::pdb : ContentKind::other;
}

}  // namespace

ContentKind content_kind(const input::Environment& environment, FileId file) {
  const std::string suffix = fold_case(file_suffix(environment.inventory().files[file].path));
  if (suffix == ".py" || suffix == ".pyc" || suffix == ".pyi" || suffix == ".pyw") return ContentKind::python;
  if (suffix == ".lib" || suffix == ".a") return library_kind(*environment.open(file));
  if (suffix == ".pdb") return database_kind(*environment.open(file));
  return ContentKind::other;
}

}  // namespace dllscope::size
