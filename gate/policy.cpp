#include "gate/policy.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/path_pattern.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope::gate {
namespace {

struct Quantity {
  double number = 0;
  /// In lower case.
  std::string unit;
};

/// By a stream, since macOS 13 has no `from_chars` for it.
std::optional<double> parse_double(std::string_view text) {
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double number = 0;
  return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

std::optional<Quantity> read_quantity(std::string_view text) {
  text = trim(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  const std::optional<double> number = parse_double(digits);
  if (!number) return std::nullopt;
  return Quantity{*number, fold_case(trim(text.substr(digits.size())))};
}

std::optional<double> bytes_in(std::string_view unit) {
  if (unit.empty() || unit == "b" || unit == "bytes") return 1;
  const std::size_t power = std::string_view("kmgt").find(unit.front());
  const std::string_view rest = unit.substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "i" || rest == "ib"))
    return std::nullopt;
  return std::pow(rest.starts_with('i') ? 1024.0 : 1000.0, static_cast<double>(power + 1));
}

}  // namespace

std::string SettingPlace::describe() const { return line == 0 ? name : fmt::format("{}:{}", name, line); }

bool names_tag(std::string_view pattern, std::span<const std::string> tags) {
  return pattern.empty() || std::ranges::any_of(tags, [&](const std::string& tag) {
           return matches_wildcard(fmt::format("*-{}-*", pattern), fmt::format("-{}-", tag));
         });
}

bool names_dll(const std::string& pattern, std::string_view path) {
  const std::string plain = plain_dll_name(path);
  return PathPattern(pattern).names(path) || matches_wildcard(pattern, plain) ||
         matches_wildcard(pattern, std::string_view(plain).substr(0, plain.find('.')));
}

std::uint64_t parse_size(std::string_view text) {
  constexpr double largest = 1e18;
  const std::optional<Quantity> quantity = read_quantity(text);
  const std::optional<double> unit = quantity ? bytes_in(quantity->unit) : std::nullopt;
  if (!unit || quantity->number * *unit > largest) {
    throw UsageError(fmt::format("'{}' is no size. Write it as 100MB, 1.5GiB or a number of bytes.", text));
  }
  return static_cast<std::uint64_t>(std::llround(quantity->number * *unit));
}

GrowthLimit parse_growth(std::string_view text, SettingPlace source) {
  const std::optional<Quantity> quantity = read_quantity(text);
  if (!quantity) throw UsageError(fmt::format("'{}' is no limit of growth. Write it as 5MB or 10%.", text));
  if (quantity->unit == "%") return {quantity->number, true, std::move(source)};
  return {static_cast<double>(parse_size(text)), false, std::move(source)};
}

Severity parse_severity(std::string_view text) {
  if (const std::optional<Severity> severity = severity_named(fold_case(text))) return *severity;
  throw UsageError(fmt::format("'{}' is no severity. Choose from error, warning, note.", text));
}

std::optional<Severity> parse_fail_on(std::string_view text) {
  const std::optional<Severity> severity = severity_named(fold_case(text));
  if (severity || equal_ignoring_case(text, "never")) return severity;
  throw UsageError(fmt::format("'{}' is no level to fail on. Choose from error, warning, note, never.", text));
}

}  // namespace dllscope::gate
