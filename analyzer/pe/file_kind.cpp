#include "analyzer/pe/file_kind.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/byte_source.hpp"
#include "analyzer/pe/paged_file.hpp"
#include "embedded/other_suffixes.hpp"

namespace dllscope::pe {
namespace {

using namespace std::string_view_literals;

constexpr std::uint64_t smallest_binary = 512;

StringSet read_other_suffixes() {
  StringSet suffixes;
  for (const TableRow& row : read_table(embedded::other_suffixes(), 2)) {
    for (const std::string_view suffix : words(row[1])) suffixes.emplace(suffix);
  }
  return suffixes;
}

bool belongs_to_another_system(std::string_view start) {
  // ELF, Mach-O (32 bits, 64 bits, universal), and the "._name" files in which macOS keeps attributes.
  constexpr std::array signatures{"\177ELF"sv, "\xCE\xFA\xED\xFE"sv, "\xCF\xFA\xED\xFE"sv, "\xCA\xFE\xBA\xBE"sv,
                                  "\0\5\26\7"sv};
  return std::ranges::any_of(signatures, [start](std::string_view signature) { return start.starts_with(signature); });
}

bool is_16_bit(std::string_view start, std::string_view signature) {
  // A DOS program keeps its relocations where later formats keep the offset of their header.
  const auto relocations = number_at<std::uint16_t>(start, dos_header::e_lfarlc);
  return signature.starts_with("NE") || signature.starts_with("LE") || (relocations >= 0x1C && relocations < 0x40);
}

const char* describe_impostor(std::string_view start) {
  if (start.empty()) return "the file is empty";
  if (start.find_first_not_of('\0') == std::string_view::npos) return "the file starts with zeros, not a PE header";
  if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
  if (start.starts_with("version https://git-lfs")) return "it is a Git LFS pointer; `git lfs pull` fetches the binary";
  if (trim(start).starts_with('<')) return "it is an HTML or XML page, not a binary";
  return "it is not a PE file: it does not start with \"MZ\"";
}

}  // namespace

Expectation expectation_of(const File& file, InputKind input) {
  static const StringSet other_suffixes = read_other_suffixes();
  const std::string suffix = fold_case(file_suffix(file.path));
  if (suffix == ".dll" || suffix == ".pyd" || suffix == ".exe") return Expectation::binary;
  // The user named the file, so its suffix does not count.
  if (input == InputKind::binary) return Expectation::unknown;
  return file.size < smallest_binary || other_suffixes.contains(suffix) ? Expectation::no_binary : Expectation::unknown;
}

bool is_windows_binary(input::ByteSource& source, Expectation expectation) {
  const bool promised = expectation == Expectation::binary;
  const std::string start = input::read_available(source, 0, dos_header::size);
  if (!start.starts_with("MZ")) {
    if (!promised || belongs_to_another_system(start)) return false;
    throw ReadError(describe_impostor(start));
  }
  if (start.size() < dos_header::size) return promised;
  const std::string signature = input::read_available(source, number_at<std::uint32_t>(start, dos_header::e_lfanew), 4);
  return signature == "PE\0\0"sv || (promised && !is_16_bit(start, signature));
}

}  // namespace dllscope::pe
