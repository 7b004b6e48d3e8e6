#include "analyzer/input/metadata/fields.hpp"

#include <algorithm>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/tree/file_list.hpp"

namespace dllscope::input {
namespace {

constexpr std::size_t most_fields = 100'000;

void add_field(Fields& fields, std::string_view line, char separator) {
  const std::size_t end = line.find(separator);
  if (end == std::string_view::npos || fields.entries.size() == most_fields) return;
  fields.entries.emplace_back(trim(line.substr(0, end)), trim(line.substr(end + 1)));
}

}  // namespace

std::string Fields::first(std::string_view name) const {
  const auto found =
      std::ranges::find_if(entries, [&](const auto& entry) { return equal_ignoring_case(entry.first, name); });
  return found == entries.end() ? std::string{} : found->second;
}

std::vector<std::string> Fields::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : entries) {
    if (equal_ignoring_case(key, name)) values.push_back(value);
  }
  return values;
}

Fields parse_headers(std::string_view text) {
  Fields fields;
  // An empty line starts the description.
  for (std::string_view line = take_line(text); !line.empty(); line = take_line(text)) {
    if (line[0] != ' ' && line[0] != '\t') {
      add_field(fields, line, ':');
    } else if (!fields.entries.empty()) {
      fields.entries.back().second += line;
    }
  }
  return fields;
}

Fields parse_settings(std::string_view text) {
  Fields fields;
  while (!text.empty()) add_field(fields, take_line(text), '=');
  return fields;
}

std::string_view take_line(std::string_view& rest) {
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  const std::string_view line(rest.begin(), std::ranges::find_if(rest, ends_line));
  rest.remove_prefix(line.size());
  if (rest.starts_with('\r')) rest.remove_prefix(1);
  if (rest.starts_with('\n')) rest.remove_prefix(1);
  return line;
}

std::string read_metadata(const Part& part, std::string_view path, std::vector<Diagnostic>& diagnostics) {
  const FileId file = find_file(part.inventory, path);
  if (file == no_file) return {};
  try {
    return decode_text(part.storage->read(file));
  } catch (const ReadError& error) {
    // A folder's binaries can be analysed without it. In a package it shows that the archive is damaged.
    diagnostics.push_back({.path = part.inventory.files[file].path,
                           .message = error.what(),
                           .incomplete = part.inventory.is_of_packages()});
    return {};
  }
}

}  // namespace dllscope::input
