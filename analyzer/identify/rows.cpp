#include "analyzer/identify/rows.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "embedded/library_rows.hpp"

namespace dllscope::identify {
namespace {

constexpr std::string_view any_dotted_version = R"(^v?(\d+(?:\.\d+)+))";

/// Removes the first word of the text, and gives it.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text = trim(text.substr(word.size()));
  return word;
}

VersionSource read_version_source(std::string_view rest) {
  using enum VersionSource::Kind;
  const std::string_view place = take_word(rest);
  const auto with_regex = [&rest](VersionSource source) {
    source.regex = rest.empty() ? any_dotted_version : rest;
    return source;
  };
  if (place == "text") return with_regex({.kind = text});
  if (place == "resource") return with_regex({.kind = resource});
  if (place == "product") return with_regex({.kind = product_name});
  const std::string_view argument = take_word(rest);
  if (place == "export") return with_regex({.kind = exported_text, .symbol = argument});
  if (place == "number") return {.kind = exported_number, .symbol = argument, .radixes = words(rest)};
  if (place == "arguments") return {.kind = exported_arguments, .symbol = argument};
  if (place == "near") return with_regex({.kind = nearby, .reach = std::stoull(std::string(argument))});
  throw std::logic_error(fmt::format("'{}' is no place of a version", place));
}

void read_row(KnownLibrary& library, std::string_view value) {
  static const std::map<std::string_view, std::string_view KnownLibrary::*> texts{
      {"purl", &KnownLibrary::purl}, {"cpe", &KnownLibrary::cpe}, {"variant", &KnownLibrary::variant}};
  static const std::map<std::string_view, std::vector<std::string_view> KnownLibrary::*> lists{
      {"aliases", &KnownLibrary::aliases},
      {"files", &KnownLibrary::files},
      {"exports", &KnownLibrary::exports},
      {"hides", &KnownLibrary::hides},
      {"ports", &KnownLibrary::ports}};

  const std::string_view field = take_word(value);
  if (texts.contains(field)) {
    library.*texts.at(field) = value;
  } else if (lists.contains(field)) {
    for (const std::string_view word : words(value)) (library.*lists.at(field)).push_back(word);
  } else if (field == "text") {
    library.marks.push_back({.regex = RE2::QuoteMeta(value)});
  } else if (field == "pattern" || field == "banner") {
    library.marks.push_back({.regex = std::string(value), .shows_version = field == "banner"});
  } else if (field == "version") {
    library.versions.push_back(read_version_source(value));
  } else if (field == "untried") {
    library.untried = true;
  } else {
    throw std::logic_error(fmt::format("{} has the unknown field '{}'", library.name, field));
  }
}

}  // namespace

std::vector<KnownLibrary> read_rows(std::string_view text) {
  std::vector<KnownLibrary> libraries;
  for (const std::string_view whole_line : split(text, '\n')) {
    const std::string_view line = trim(whole_line);
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('[') && line.ends_with(']')) {
      libraries.push_back({.name = line.substr(1, line.size() - 2)});
    } else if (libraries.empty()) {
      throw std::logic_error(fmt::format("no library stands before the row: {}", line));
    } else {
      read_row(libraries.back(), line);
    }
  }
  return libraries;
}

std::span<const KnownLibrary> known_libraries() {
  static const std::vector<KnownLibrary> libraries = read_rows(embedded::library_rows());
  return libraries;
}

const KnownLibrary* find_known_library(std::string_view name) {
  static const StringMap<const KnownLibrary*> by_name = [] {
    StringMap<const KnownLibrary*> map;
    for (const KnownLibrary& library : known_libraries()) {
      map.emplace(comparable_name(library.name), &library);
      for (const std::string_view alias : library.aliases) map.emplace(comparable_name(alias), &library);
    }
    return map;
  }();
  const auto found = by_name.find(comparable_name(name));
  return found == by_name.end() ? nullptr : found->second;
}

std::string comparable_name(std::string_view name) {
  std::string plain = fold_case(name);
  std::erase_if(plain, [](char letter) { return std::string_view("-_. ").find(letter) != std::string_view::npos; });
  return plain.starts_with("lib") ? plain.substr(3) : plain;
}

}  // namespace dllscope::identify
