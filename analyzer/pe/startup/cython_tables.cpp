// Nothing marks where a string table starts or ends. So each reader takes whatever has the right shape, and its caller
// keeps the result if it holds a string that every module has.
#include "analyzer/pe/startup/cython_tables.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string_view>

#include "analyzer/pe/contents/chunks.hpp"
#include "analyzer/pe/startup/decompress.hpp"
#include "analyzer/pe/startup/module_names.hpp"

namespace dllscope::pe {
namespace {

constexpr std::size_t most_strings = 200'000;
constexpr std::size_t largest_blob = 8 * mib;

/// Every module has it, so it tells the table from other data.
constexpr std::string_view universal_string = "__name__";

void keep_if_importable(StringVariables& strings, std::uint64_t variable, std::string_view text) {
  // `from . import a` names the module "".
  if (text.empty() || is_module_name(text)) strings.try_emplace(static_cast<std::uint32_t>(variable), text);
}

/// A record of 0.29 or 3.0. The size counts the NUL.
void read_record(const Image& image, StringVariables& strings, std::uint64_t variable, std::uint64_t text,
                 std::uint64_t size) {
  const std::uint32_t mapped_size = image.binary().mapped_size;
  if (size == 0 || size > longest_module_name || variable >= mapped_size || text >= mapped_size) return;
  const std::optional<std::string> found = image.string(text, size);
  if (found && found->size() + 1 == size) keep_if_importable(strings, variable, *found);
}

Traced stack_value(const Trace& trace, std::uint64_t place) {
  const auto found = trace.stack.find(static_cast<std::int64_t>(place));
  return found == trace.stack.end() ? Traced{} : found->second.value;
}

/// The four bytes at `place`, in the image or on the stack.
std::optional<std::uint32_t> length_at(const Image& image, const Trace& trace, Traced::Kind memory,
                                       std::uint64_t place) {
  if (memory == Traced::address)
    return image.stored_from(place).size >= 4 ? std::optional(image.number<std::uint32_t>(place)) : std::nullopt;
  for (const std::uint64_t skipped : {0, 4}) {
    const auto found = trace.stack.find(static_cast<std::int64_t>(place - skipped));
    if (found == trace.stack.end() || found->second.size <= skipped) continue;
    const Traced value = found->second.value;
    if (value.is(Traced::integer))
      return static_cast<std::uint32_t>(static_cast<std::uint64_t>(value.number) >> (8 * skipped));
    if (value.is(Traced::variable)) return image.number<std::uint32_t>(value.number + skipped);
  }
  return std::nullopt;
}

StringVariables split_blob(std::string_view blob, std::span<const std::uint32_t> lengths, std::uint64_t first_variable,
                           std::size_t word) {
  StringVariables strings;
  bool follows_nul = false;
  for (std::size_t position = 0; position < lengths.size() && lengths[position] <= blob.size(); ++position) {
    // A cut can fall by chance on a C string such as "__name__ must be set", among data that is no blob.
    if (follows_nul && blob.starts_with(universal_string)) return {};
    follows_nul = blob.substr(0, lengths[position]).ends_with('\0');
    keep_if_importable(strings, first_variable + word * position, blob.substr(0, lengths[position]));
    blob.remove_prefix(lengths[position]);
  }
  return strings;
}

}  // namespace

bool is_string_table(const StringVariables& strings) {
  return std::ranges::any_of(strings, [](const auto& entry) { return entry.second == universal_string; });
}

StringVariables read_static_records(const Image& image, DataKind data) {
  const bool writable = data == DataKind::writable;
  StringVariables strings;
  const std::uint64_t base = image.binary().image_base;
  const std::size_t word = image.pointer_size();
  const auto search = [&](const Chunk& chunk) {
    for (std::size_t at = chunk.begin; at < chunk.end && at + 3 * word <= chunk.bytes.size(); at += word) {
      const auto field = [&](std::size_t number) -> std::uint64_t {
        if (word == 4) return number_at<std::uint32_t>(chunk.bytes, at + word * number);
        return number_at<std::uint64_t>(chunk.bytes, at + word * number);
      };
      if (strings.size() < most_strings) read_record(image, strings, field(0) - base, field(1) - base, field(2));
    }
  };
  for (const Section& section : image.binary().sections) {
    if (section.writable == writable && is_data_section(section)) for_each_chunk(image, section, search);
  }
  return strings;
}

StringVariables read_stack_records(const Image& image, const Trace& trace) {
  StringVariables strings;
  const std::uint64_t word = image.pointer_size();
  for (const auto& [place, cell] : trace.stack) {
    const Traced text = stack_value(trace, static_cast<std::uint64_t>(place) + word);
    if (!cell.value.is(Traced::address) || !text.is(Traced::address)) continue;
    const std::optional<std::uint32_t> size =
        length_at(image, trace, Traced::stack, static_cast<std::uint64_t>(place) + 2 * word);
    read_record(image, strings, cell.value.number, text.number, size.value_or(0));
  }
  return strings;
}

StringVariables read_ordered_records(const Image& image, const Trace& trace, Trace::Store store) {
  const std::uint64_t word = image.pointer_size();
  const std::uint64_t record_size = word + 8;
  const Traced text = trace.calls[store.call].arguments[0];
  if (!text.is(Traced::address)) return {};
  // The code read the first record's text, or else knew that and read the size after it.
  std::uint64_t table = 0;
  for (const std::uint64_t offset : {std::uint64_t{0}, word}) {
    for (const Traced place : trace.reads) {
      if (table == 0 && place.is(Traced::address) && image.pointer(place.number - offset) == text.number)
        table = place.number - offset;
    }
  }
  if (table == 0) return {};
  StringVariables strings;
  for (std::uint64_t position = 0; position < most_strings; ++position) {
    const std::uint32_t next_text = image.pointer(table + record_size * position);
    if (next_text == 0) break;
    if (const auto found = image.string(next_text, longest_module_name))
      keep_if_importable(strings, store.variable + word * position, *found);
  }
  return strings;
}

std::vector<std::uint32_t> read_lengths(const Image& image, const Trace& trace, Traced first) {
  std::vector<std::uint32_t> lengths;
  std::uint64_t total = 0;
  for (std::uint64_t place = first.number; lengths.size() < most_strings; place += 4) {
    const std::optional<std::uint32_t> length = length_at(image, trace, first.kind, place);
    total += length.value_or(0);
    // Texts are unique, so two empty ones are past the end.
    if (!length || total > largest_blob || (*length == 0 && !lengths.empty() && lengths.back() == 0)) break;
    lengths.push_back(*length);
  }
  return lengths;
}

StringVariables unpack_blob(const Image& image, std::uint32_t start, std::span<const std::uint32_t> lengths,
                            std::uint64_t first_variable) {
  const std::size_t size = std::accumulate(lengths.begin(), lengths.end(), std::size_t{0});
  // Compressed data can be a little longer than the texts, and holds the bytes objects too.
  const std::string data = image.read_available({start, 2 * size + 64 * kib});
  for (const std::string& blob : {decompress_standard(data, size), decompress_lzss(data, size), data}) {
    if (blob.find(universal_string) == std::string::npos) continue;
    if (StringVariables strings = split_blob(blob, lengths, first_variable, image.pointer_size());
        is_string_table(strings))
      return strings;
  }
  return {};
}

}  // namespace dllscope::pe
