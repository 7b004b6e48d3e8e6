#include "analyzer/python/evaluator/interpreter/formatting.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"

namespace dllscope::python {
namespace {

using Text = std::optional<std::string>;
constexpr std::size_t npos = std::string_view::npos;

Text builtin_text(Value value) {
  if (value.is(Kind::str)) return std::string(value.text());
  if (value.is(Kind::none)) return "None";
  if (value.is(Kind::boolean)) return value.integer() != 0 ? "True" : "False";
  if (value.is(Kind::integer)) return std::to_string(value.integer());
  if (!value.is(Kind::floating)) return std::nullopt;
  const std::string digits = fmt::to_string(value.as_float());
  return digits.find_first_of(".en") == npos ? digits + ".0" : digits;
}

Text representation(Value value) {
  if (!value.is(Kind::str)) return builtin_text(value);
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '\''; };
  if (!std::ranges::all_of(value.text(), is_plain)) return std::nullopt;
  std::string quoted = "'";
  for (const char letter : value.text()) quoted.append(letter == '\\' ? 2 : 1, letter);
  return quoted + "'";
}

/// Whether fmt reads a specification as Python does: an alignment or a sign or zero, a width, and one of a few types.
bool means_the_same(Value value, std::string_view format) {
  const bool is_aligned = format.substr(0, 2).find_first_of("<>^") != npos;
  if (is_aligned) format.remove_prefix(format.substr(0, 2).find_last_of("<>^") + 1);
  if (!is_aligned && value.is_number() && format.starts_with('+')) format.remove_prefix(1);
  if (format.starts_with('0') && (is_aligned || !value.is_number())) return false;
  const std::string_view type = format.substr(std::min(format.find_first_not_of("0123456789"), format.size()));
  if (value.is(Kind::str)) return is_ascii(value.text()) && (type.empty() || type == "s");
  if (type.size() == 3 && type.front() == '.' && type.back() == 'f') return true;
  return value.is(Kind::integer) && (type.empty() || type == "d" || type == "x" || type == "X" || type == "b");
}

Text apply_format(Value value, std::string_view format) {
  constexpr std::size_t longest_format = 5;
  if (format.size() > longest_format || format.find_first_of("{}") != npos) return std::nullopt;
  if (value.is(Kind::boolean)) value = Value::of_integer(value.integer());
  if (!means_the_same(value, format)) return std::nullopt;
  const std::string pattern = fmt::format("{{:{}}}", format);
  try {
    if (value.is(Kind::str)) return fmt::format(fmt::runtime(pattern), value.text());
    if (value.is_integral() && !format.ends_with('f')) return fmt::format(fmt::runtime(pattern), value.integer());
    if (value.is_number()) return fmt::format(fmt::runtime(pattern), value.as_float());
  } catch (const fmt::format_error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

/// `specification` is what follows the `%` and the key, such as "02d".
Text percent_field(State& state, Value value, std::string_view specification) {
  const char conversion = specification.back();
  std::string format(specification.substr(0, specification.size() - 1));
  const bool is_textual = conversion == 's' || conversion == 'r';
  if (format.starts_with('-')) {
    format.front() = '<';
  } else if (is_textual && !format.empty()) {
    format.insert(0, 1, '>');
  }
  if (is_textual)
    return format_field(state, value, specification.substr(specification.size() - 1), format == "<" ? "" : format);
  if (std::string_view("dixXf").find(conversion) == npos) return std::nullopt;
  return apply_format(unwrapped(value), format + (conversion == 'i' ? 'd' : conversion));
}

/// Follows `.attribute` and `[key]`, any number of times.
Value follow_path(State& state, Value value, std::string_view path) {
  while (!path.empty()) {
    state.spend();
    const bool is_item = path.front() == '[';
    const std::string_view key = path.substr(1, path.find_first_of(is_item ? "]" : ".[", 1) - 1);
    path.remove_prefix(std::min(path.size(), key.size() + (is_item ? 2 : 1)));
    std::int64_t index = 0;
    const bool is_index = std::from_chars(key.data(), key.data() + key.size(), index).ec == std::errc{};
    value = is_item ? get_item(state, value, is_index ? Value::of_integer(index) : Value::of_str(key))
                    : get_attribute(state, value, key);
  }
  return value;
}

/// The argument that a field such as `0`, `name.attribute` or `0[1]` stands for.
Value brace_argument(State& state, std::string_view field, const Arguments& arguments, std::size_t& next) {
  const std::string_view key = field.substr(0, field.find_first_of(".["));
  std::size_t position = key.empty() ? next++ : npos;
  if (key.find_first_not_of("0123456789") == npos) std::from_chars(key.data(), key.data() + key.size(), position);
  Value value = position < arguments.positional.size() - 1 ? arguments.positional[position + 1] : Value{};
  for (const auto& [name, given] : arguments.keywords) value = name.text() == key ? given : value;
  return follow_path(state, value, field.substr(key.size()));
}

Text brace_field(State& state, std::string_view field, const Arguments& arguments, std::size_t& next) {
  const std::string_view head = field.substr(0, field.find(':'));
  const std::string_view key = head.substr(0, head.find('!'));
  const auto after = [](std::string_view whole, std::string_view start) {
    return whole.substr(std::min(whole.size(), start.size() + 1));
  };
  return format_field(state, brace_argument(state, key, arguments, next), after(head, key), after(field, head));
}

}  // namespace

Text to_text(State& state, Value value) {
  if (value.is(Kind::instance)) {
    const Value text = call_special(state, value, "__str__");
    // `str` has a `__str__` of its own. Any other class falls back on `__repr__`.
    if (!text.bound() && !unwrapped(value).is(Kind::str)) return format_field(state, value, "r", "");
    value = text.otherwise(value);
  }
  return builtin_text(unwrapped(value));
}

Text format_field(State& state, Value value, std::string_view conversion, std::string_view format) {
  if (value.is(Kind::instance) && conversion != "s") {
    const Value own = conversion.empty() ? call_special(state, value, "__format__", {state.text(format)})
                                         : call_special(state, value, "__repr__");
    if (own.bound() && (!own.is(Kind::str) || conversion == "a")) return std::nullopt;
    if (own.bound()) return format_field(state, own, "s", conversion.empty() ? "" : format);
  }
  if (conversion.empty() && !format.empty()) return apply_format(unwrapped(value), format);
  if (conversion.size() > 1 || conversion.find_first_not_of("sra") != npos) return std::nullopt;
  Text text = conversion.empty() || conversion == "s" ? to_text(state, value) : representation(unwrapped(value));
  return text && !format.empty() ? apply_format(Value::of_str(*text), format) : text;
}

Value format_with_percent(State& state, Value pattern, Value operand) {
  std::string_view rest = pattern.text();
  std::string text;
  std::size_t next = 0;
  bool is_doubtful = false;
  const Sequence* several = unwrapped(operand).is(Kind::tuple) ? unwrapped(operand).sequence() : nullptr;
  if (pattern.is(Kind::bytes) || guise_of(operand) != Guise::none) return {};
  for (std::size_t percent = rest.find('%'); percent != npos && text.size() <= limits::text_size;
       percent = rest.find('%')) {
    state.spend();
    text += rest.substr(0, percent);
    rest.remove_prefix(percent + 1);
    Value value = operand;
    if (const std::size_t close = rest.starts_with('(') ? rest.find(')') : npos; close != npos) {
      value = get_item(state, operand, Value::of_str(rest.substr(1, close - 1)));
      rest.remove_prefix(close + 1);
    } else if (!rest.starts_with('%')) {
      if (several != nullptr) value = next < several->items.size() ? several->items[next] : Value{};
      ++next;
    }
    is_doubtful = is_doubtful || value.doubtful();
    const std::size_t end = rest.find_first_not_of("0123456789.-+# ");
    if (end == npos) return {};
    const Text piece = rest[end] == '%' ? "%" : percent_field(state, value, rest.substr(0, end + 1));
    if (!piece) return {};
    text += *piece;
    rest.remove_prefix(end + 1);
  }
  // Python wants each operand used once.
  const bool is_used_up = several != nullptr ? next == several->items.size() && !several->is_partial
                                             : next == 1 || (next == 0 && unwrapped(operand).is(Kind::dict));
  return is_used_up ? state.text(text.append(rest)).doubted(is_doubtful) : Value{};
}

Value format_with_braces(State& state, std::string_view pattern, const Arguments& arguments) {
  std::string text;
  std::size_t next = 0;
  for (std::size_t brace = pattern.find_first_of("{}"); brace != npos && text.size() <= limits::text_size;
       brace = pattern.find_first_of("{}")) {
    state.spend();
    text += pattern.substr(0, brace);
    pattern.remove_prefix(brace);
    const bool is_doubled = pattern.size() > 1 && pattern[1] == pattern[0];
    const std::size_t end = is_doubled ? 1 : pattern.find('}', 1);
    if (end == npos || (!is_doubled && pattern[0] == '}')) return {};
    const Text piece =
        is_doubled ? std::string(1, pattern[0]) : brace_field(state, pattern.substr(1, end - 1), arguments, next);
    if (!piece) return {};
    text += *piece;
    pattern.remove_prefix(end + 1);
  }
  return state.text(text.append(pattern));
}

}  // namespace dllscope::python
