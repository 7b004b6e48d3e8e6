// The three kinds of linker map, by a typical line of each:
//
//   MSVC, and lld-link /map     0001:00000040  adler32  0000000180001040 f  zlib:adler32.obj
//   lld-link /lldmap            00001040 000002a0    16         adler32.obj:(.text$mn)
//   GNU ld                       .text  0x0000000180001040  0x2a0 /lib/libz.a(adler32.o)
//
// The first lists symbols without sizes, so each reaches to the next. Without a time stamp, a map is held
// against the binary by where their sections lie.

#include "analyzer/size/parts/read_map.hpp"

#include <algorithm>
#include <charconv>
#include <functional>

#include <fmt/format.h>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/size/parts/limits.hpp"

namespace dllscope::size {
namespace {

using Words = std::vector<std::string_view>;

std::optional<std::uint64_t> hex_number(std::string_view word) {
  if (word.starts_with("0x")) word.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, 16);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

/// The line from that word on, since a path may hold spaces.
std::string_view rest_from(std::string_view word, std::string_view line) {
  return trim(line.substr(word.data() - line.data()));
}

/// "libz.a(adler32.o)", or an object alone.
Contributor archive_and_member(std::string_view text) {
  const std::size_t open = text.rfind('(');
  if (!text.ends_with(')') || open == std::string_view::npos) return {"", std::string(text)};
  return {std::string(text.substr(0, open)), std::string(text.substr(open + 1, text.size() - open - 2))};
}

/// "zlib:adler32.obj", or an object alone.
Contributor library_and_object(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return {"", std::string(text)};
  return {std::string(text.substr(0, colon)) + ".lib", std::string(text.substr(colon + 1))};
}

class MapReader {
 public:
  MapReader(const Binary& binary, std::uint32_t time_stamp) : binary_(&binary), time_stamp_(time_stamp) {}

  void read_line(std::string_view line) {
    const Words parts = words(line);
    if (parts.empty()) return;
    if (read_ == nullptr) return choose_dialect(parts);
    (this->*read_)(line, parts);
  }

  std::optional<Contributions> finish() {
    if (read_ == nullptr) throw ReadError("it is no linker map of MSVC, lld or GNU ld");
    if (fits_ && result_.ranges.empty()) throw ReadError("the map lists nothing; it may be cut short");
    if (!fits_ || (read_ == &MapReader::read_msvc_line && !has_time_stamp_ && !groups_fill_code())) return std::nullopt;
    if (read_ == &MapReader::read_msvc_line) size_symbols();
    if (!is_whole()) throw ReadError("the map is cut short");
    return std::move(result_);
  }

 private:
  void choose_dialect(const Words& parts) {
    if (parts.size() >= 3 && parts[0] == "Timestamp") {
      read_ = &MapReader::read_msvc_line;
      // lld writes 0 for a reproducible build.
      has_time_stamp_ = hex_number(parts[2]) != 0;
      fits_ = !has_time_stamp_ || hex_number(parts[2]) == time_stamp_;
    } else if (parts.size() >= 4 && parts[0] == "Address" && parts[1] == "Size" && parts[2] == "Align") {
      read_ = &MapReader::read_lld_line;
    } else if (parts == Words{"Linker", "script", "and", "memory", "map"}) {
      read_ = &MapReader::read_gnu_line;
    }
  }

  void read_msvc_line(std::string_view line, const Words& parts) {
    has_entry_line_ = has_entry_line_ || parts[0] == "entry";
    if (parts.size() < 4 || parts[0].size() < 6 || parts[0][4] != ':') return;
    const std::optional<std::uint64_t> section = hex_number(parts[0].substr(0, 4));
    const std::optional<std::uint64_t> offset = hex_number(parts[0].substr(5));
    if (!section || !offset || *section == 0 || *section > binary_->sections.size()) return;
    const std::uint64_t address = binary_->sections[*section - 1].virtual_address + *offset;
    if (parts[1].ends_with('H') && !hex_number(parts[2])) {
      // The table of input sections, such as .text$mn. No symbol reaches past the end of its own.
      group_ends_.push_back(address + hex_number(parts[1].substr(0, parts[1].size() - 1)).value_or(0));
      return;
    }
    const auto origin =
        std::find_if(parts.begin() + 3, parts.end(), [](std::string_view word) { return word != "f" && word != "i"; });
    if (origin != parts.end()) add(address, 0, rest_from(*origin, line), library_and_object);
  }

  void read_lld_line(std::string_view line, const Words& parts) {
    if (parts.size() < 4) return;
    const std::optional<std::uint64_t> address = hex_number(parts[0]);
    const std::optional<std::uint64_t> size = hex_number(parts[1]);
    if (!address || !size || *size == 0) return;
    const std::string_view rest = rest_from(parts[3], line);
    const std::size_t end = rest.rfind(":(");
    if (end == std::string_view::npos) return check_section(rest, *address, *size);
    add(*address, *size, rest.substr(0, end), archive_and_member);
  }

  /// The line of an output section starts at the margin. A long name stands on a line of its own.
  void read_gnu_line(std::string_view line, const Words& parts) {
    const std::size_t first = parts[0].starts_with("0x") ? 0 : 1;
    if (parts.size() < first + 2 || !parts[first + 1].starts_with("0x") || parts[0] == "*fill*") return;
    const std::optional<std::uint64_t> address = hex_number(parts[first]);
    const std::optional<std::uint64_t> size = hex_number(parts[first + 1]);
    if (!address || !size || *size == 0) return;
    if (!line.starts_with(' ')) return check_section(parts[0], *address - binary_->image_base, *size);
    if (parts.size() == first + 2) return;
    add(*address - binary_->image_base, *size, rest_from(parts[first + 2], line), archive_and_member);
  }

  /// The code is what a rebuild changes, and what stripping leaves alone.
  void check_section(std::string_view name, std::uint64_t address, std::uint64_t size) {
    const auto section = std::ranges::find(binary_->sections, name, &Section::name);
    if (section == binary_->sections.end()) return;
    sections_seen_ += section->discardable ? 0 : 1;
    if (!section->executable) return;
    // GNU ld gives the size that the section has in the file.
    fits_ =
        fits_ && address == section->virtual_address && (size == section->virtual_size || size == section->file_size);
  }

  void add(std::uint64_t address, std::uint64_t size, std::string_view origin, Contributor (*parse)(std::string_view)) {
    if (address >= binary_->mapped_size || size > binary_->mapped_size) return;
    auto found = positions_.find(origin);
    if (found == positions_.end()) {
      if (positions_.size() == limits::contributors) {
        throw ReadError(
            fmt::format("it names more than the limit of {}", format_count(limits::contributors, "object")));
      }
      found = positions_.emplace(origin, static_cast<std::uint32_t>(positions_.size())).first;
      result_.contributors.push_back(parse(origin));
    }
    result_.ranges.push_back({static_cast<std::uint32_t>(address), static_cast<std::uint32_t>(size), found->second});
  }

  [[nodiscard]] bool groups_fill_code() const {
    return std::ranges::all_of(binary_->sections, [&](const Section& section) {
      return !section.executable || std::ranges::count(group_ends_, section.virtual_address + section.virtual_size) > 0;
    });
  }

  void size_symbols() {
    std::vector<Contributions::Range>& ranges = result_.ranges;
    std::ranges::stable_sort(ranges, {}, &Contributions::Range::address);
    std::ranges::sort(group_ends_);
    for (std::size_t at = 0; at < ranges.size(); ++at) {
      const auto group_end = std::ranges::upper_bound(group_ends_, ranges[at].address);
      if (group_end == group_ends_.end()) continue;
      const std::uint64_t next = at + 1 < ranges.size() ? ranges[at + 1].address : binary_->mapped_size;
      ranges[at].size = static_cast<std::uint32_t>(std::min(next, *group_end) - ranges[at].address);
    }
  }

  [[nodiscard]] bool is_whole() const {
    if (read_ == &MapReader::read_msvc_line) return has_entry_line_;
    // A tool that signs or patches the file may have added a section.
    const auto linked = std::ranges::count_if(
        binary_->sections, [](const Section& section) { return !section.discardable && section.name != ".rsrc"; });
    return sections_seen_ + 1 >= linked;
  }

  const Binary* binary_;
  std::uint32_t time_stamp_;
  void (MapReader::*read_)(std::string_view, const Words&) = nullptr;
  bool fits_ = true;
  bool has_time_stamp_ = false;
  bool has_entry_line_ = false;
  std::ptrdiff_t sections_seen_ = 0;
  std::vector<std::uint64_t> group_ends_;
  StringMap<std::uint32_t> positions_;
  Contributions result_;
};

}  // namespace

std::optional<Contributions> read_map(input::ByteSource& source, const Binary& binary, std::uint32_t time_stamp) {
  if (source.size() > limits::map_bytes) {
    throw ReadError(fmt::format("it is larger than the limit of {}", format_size(limits::map_bytes)));
  }
  const std::string text = decode_text(input::read_available(source, 0, source.size()));
  MapReader reader(binary, time_stamp);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    reader.read_line(line.substr(0, std::min(line.find('\r'), limits::map_line)));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return reader.finish();
}

}  // namespace dllscope::size
