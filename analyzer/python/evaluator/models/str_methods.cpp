// The methods of `str` and `bytes`. Text is UTF-8 and counted in bytes, which is exact for ASCII.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\n\r\f\v";
constexpr std::string_view digits = "0123456789";
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr std::string_view small_letters = letters.substr(0, 26);
constexpr std::string_view capitals = letters.substr(26, 26);

Kind kind_of(const Call& call) { return call.self().is(Kind::bytes) ? Kind::bytes : Kind::str; }
/// For a part of the receiver, which needs no copy.
Value part(const Call& call, std::string_view text) { return Value::of_str(text, kind_of(call)); }

/// Something to search the receiver for. The search is charged at its worst.
std::string_view needle(Call& call, std::size_t position, Name keyword = {}) {
  const std::string_view text = call.text(position, keyword);
  call.state.spend_on_text(call.text(0).size() * (text.size() / 16));
  return text;
}

template <bool Left, bool Right>
Value strip(Call& call) {
  std::string_view text = call.text(0);
  const std::string_view unwanted = call.has(1) ? needle(call, 1) : blanks;
  if (Left) text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  if (Right) text = text.substr(0, text.find_last_not_of(unwanted) + 1);
  return part(call, text);
}

template <bool FromRight>
Value split_text(Call& call) {
  std::string_view rest = call.text(0);
  const bool by_blanks = !call.has(1, "sep");
  const std::string_view separator = by_blanks ? " " : needle(call, 1, "sep");
  if (separator.empty()) return {};
  std::vector<Value> pieces;
  for (std::int64_t splits = call.integer_or(-1, 2, "maxsplit");; --splits) {
    if (by_blanks && !FromRight) rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
    if (by_blanks && FromRight) rest = rest.substr(0, rest.find_last_not_of(blanks) + 1);
    const std::size_t at = by_blanks ? (FromRight ? rest.find_last_of(blanks) : rest.find_first_of(blanks))
                                     : (FromRight ? rest.rfind(separator) : rest.find(separator));
    if (at == npos || splits == 0) break;
    if (pieces.size() == limits::sequence_size) return call.state.too_large();
    pieces.push_back(part(call, FromRight ? rest.substr(at + separator.size()) : rest.substr(0, at)));
    rest = FromRight ? rest.substr(0, at) : rest.substr(at + separator.size());
  }
  if (!by_blanks || !rest.empty()) pieces.push_back(part(call, rest));
  if (FromRight) std::ranges::reverse(pieces);
  call.state.spend_on_items(pieces.size());
  return call.state.heap.sequence(Kind::list, pieces);
}

Value split_lines(Call& call) {
  std::vector<Value> lines;
  const bool keeps_ends = call.integer_or(0, 1, "keepends") != 0;
  for (std::string_view rest = call.text(0); !rest.empty() && lines.size() < limits::sequence_size;) {
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::size_t next = std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size());
    lines.push_back(part(call, rest.substr(0, keeps_ends ? next : end)));
    rest.remove_prefix(next);
  }
  call.state.spend_on_items(lines.size());
  return call.state.heap.sequence(Kind::list, lines);
}

template <bool FromRight>
Value partition(Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view separator = needle(call, 1);
  const std::size_t found = FromRight ? text.rfind(separator) : text.find(separator);
  const std::size_t at = found != npos ? found : FromRight ? 0 : text.size();
  const std::size_t size = found != npos ? separator.size() : 0;
  return call.state.heap.tuple(
      {part(call, text.substr(0, at)), part(call, text.substr(at, size)), part(call, text.substr(at + size))});
}

template <bool AtEnd>
Value has_affix(Call& call) {
  const std::string_view whole = call.text(0);
  const std::string_view text = whole.substr(std::min(static_cast<std::size_t>(call.integer_or(0, 2)), whole.size()));
  const Items choices = call[1].is(Kind::tuple) ? items_of(call.state, call[1]) : Items{{unwrapped(call[1])}};
  for (const Value choice : choices.values) {
    if (!choice.is_string()) return {};
    if (AtEnd ? text.ends_with(choice.text()) : text.starts_with(choice.text())) return Value::of_bool(true);
  }
  return Value::of_bool(false).doubted(choices.is_partial);
}

template <bool AtEnd>
Value remove_affix(Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view affix = call.text(1);
  if (!(AtEnd ? text.ends_with(affix) : text.starts_with(affix))) return call[0];
  return part(call, text.substr(AtEnd ? 0 : affix.size(), text.size() - affix.size()));
}

template <bool FromRight, bool Raises>
Value find(Call& call) {
  const std::int64_t start = call.integer_or(0, 2);
  const std::int64_t end = call.integer_or(INT64_MAX, 3);
  if (start < 0 || end < 0) return {};
  const std::string_view text = call.text(0).substr(0, static_cast<std::size_t>(end));
  const std::size_t at =
      FromRight ? text.rfind(needle(call, 1)) : text.find(needle(call, 1), static_cast<std::size_t>(start));
  if (at != npos && at >= static_cast<std::size_t>(start)) return Value::of_integer(static_cast<std::int64_t>(at));
  return Raises && !call.gives_unknown ? raise_error(call.state, "ValueError") : Value::of_integer(-1);
}

Value count(Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view wanted = needle(call, 1);
  if (wanted.empty()) return {};
  std::int64_t found = 0;
  for (std::size_t at = text.find(wanted); at != npos; at = text.find(wanted, at + wanted.size())) ++found;
  return Value::of_integer(found);
}

Value replace(Call& call) {
  std::string_view rest = call.text(0);
  const std::string_view old = needle(call, 1);
  const std::string_view replacement = call.text(2);
  if (old.empty()) return {};
  if (rest.find(old) == npos) return call.self();
  std::string result;
  for (std::int64_t left = call.integer_or(-1, 3); left != 0 && result.size() <= limits::text_size; --left) {
    const std::size_t at = rest.find(old);
    if (at == npos) break;
    result.append(rest.substr(0, at)).append(replacement);
    rest.remove_prefix(at + old.size());
  }
  return call.state.text(result.append(rest), kind_of(call));
}

Value join_items(Call& call) {
  const std::string_view separator = call.text(0);
  const Items items = items_of(call.state, call[1]);
  std::string result;
  for (const Value& item : items.values) {
    if (!unwrapped(item).is_string()) return {};
    if (&item != items.values.data()) result += separator;
    result += unwrapped(item).text();
    if (result.size() > limits::text_size) break;
  }
  // The items that were seen are the best guess at all of them.
  return items.is_partial && items.values.empty() ? Value{}
                                                  : call.state.text(result, kind_of(call)).doubted(items.is_partial);
}

/// Turns the letters of one alphabet into those of the other.
void translate(std::span<char> text, std::string_view from, std::string_view to) {
  for (char& letter : text) {
    if (letter >= from.front() && letter <= from.back()) letter = to[static_cast<std::size_t>(letter - from.front())];
  }
}

/// The first `Capitals` letters become capitals, and the rest small.
template <std::size_t Capitals>
Value recase(Call& call) {
  std::string text(call.text(0));
  translate(text, capitals, small_letters);
  translate(std::span(text).first(std::min(Capitals, text.size())), small_letters, capitals);
  return call.state.text(text, kind_of(call));
}

Value title(Call& call) {
  std::string text(call.text(0));
  translate(text, capitals, small_letters);
  bool in_word = false;
  for (char& letter : text) {
    const bool is_letter = small_letters.find(letter) != npos;
    if (!in_word) translate({&letter, 1}, small_letters, capitals);
    in_word = is_letter;
  }
  return call.state.text(text, kind_of(call));
}

Value consists_of(Call& call, std::string_view alphabet) {
  const std::string_view text = call.text(0);
  return Value::of_bool(!text.empty() && text.find_first_not_of(alphabet) == npos);
}

Value has_only_case(Call& call, std::string_view wanted, std::string_view other) {
  return Value::of_bool(call.text(0).find_first_of(wanted) != npos && call.text(0).find_first_of(other) == npos);
}

Value is_identifier(Call& call) {
  return call.text(0).find_first_of(digits) == 0 ? Value::of_bool(false) : consists_of(call, letters);
}

Value decode(Call& call) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string_view text = call.text(0);
  return Value::of_str(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

}  // namespace

std::span<const BuiltinFunction> str_methods() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"strip", strip<true, true>},
      {"lstrip", strip<true, false>},
      {"rstrip", strip<false, true>},
      {"split", split_text<false>},
      {"rsplit", split_text<true>},
      {"splitlines", split_lines},
      {"partition", partition<false>},
      {"rpartition", partition<true>},
      {"startswith", has_affix<false>},
      {"endswith", has_affix<true>},
      {"removeprefix", remove_affix<false>},
      {"removesuffix", remove_affix<true>},
      {"find", find<false, false>},
      {"rfind", find<true, false>},
      {"index", find<false, true>},
      {"rindex", find<true, true>},
      {"count", count},
      {"replace", replace},
      {"join", join_items},
      {"lower", recase<0>},
      {"casefold", recase<0>},
      {"capitalize", recase<1>},
      {"title", title},
      {"upper", recase<npos>},
      {"isdigit", [](Call& call) { return consists_of(call, digits); }},
      {"isdecimal", [](Call& call) { return consists_of(call, digits); }},
      {"isnumeric", [](Call& call) { return consists_of(call, digits); }},
      {"isspace", [](Call& call) { return consists_of(call, blanks); }},
      {"isalpha", [](Call& call) { return consists_of(call, letters.substr(0, 52)); }},
      {"isalnum", [](Call& call) { return consists_of(call, letters.substr(0, 62)); }},
      {"isupper", [](Call& call) { return has_only_case(call, capitals, small_letters); }},
      {"islower", [](Call& call) { return has_only_case(call, small_letters, capitals); }},
      {"isidentifier", is_identifier},
      {"format", [](Call& call) { return format_with_braces(call.state, call.text(0), call.arguments); }},
      {"encode", [](Call& call) { return Value::of_str(call.text(0), Kind::bytes); }},
      {"decode", decode},
  });
  return table;
}

}  // namespace dllscope::python
