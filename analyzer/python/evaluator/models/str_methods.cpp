// The methods of `str` and `bytes` that search, cut and join.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/base/utf8.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"
#include "analyzer/python/runtime/letters.hpp"

namespace dllscope::python {
namespace {

constexpr std::size_t npos = std::string_view::npos;

Kind kind_of(const Call& call) { return call.self().is(Kind::bytes) ? Kind::bytes : Kind::str; }

/// For a part of the receiver, which needs no copy.
Value part(const Call& call, std::string_view text) { return Value::of_str(text, kind_of(call)); }

/// Something to search the receiver for. The search is charged at its worst.
std::string_view needle(Call& call, std::size_t position, Name keyword = {}) {
  const std::string_view text = call.text_like_self(position, keyword);
  call.state.spend_on_text(call.text(0).size() * (text.size() / 16));
  return text;
}

/// Gives up on a `str` with a letter that Python also counts among those that a method looks for.
void exclude_letters(Call& call, bool (*is_excluded)(char32_t)) {
  for (std::string_view rest = call.text(0); !rest.empty() && kind_of(call) == Kind::str;) {
    const bool is_common = rest.front() >= ' ' && rest.front() <= '~';
    const Character letter = is_common ? Character{} : first_character(rest);
    call.gives_unknown = call.gives_unknown || is_excluded(letter.code);
    rest.remove_prefix(letter.size);
  }
}

bool is_rare_line_end(char32_t code) {
  return code == '\v' || code == '\f' || (code >= 0x1C && code <= 0x1E) || code == 0x85 || code == 0x2028 ||
         code == 0x2029;
}

bool is_rare_blank(char32_t code) {
  return (code > '\r' && is_rare_line_end(code)) || code == 0x1F || code == 0xA0 || code == 0x1680 ||
         (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x205F || code == 0x3000;
}

std::string_view blanks_for(Call& call) {
  exclude_letters(call, is_rare_blank);
  return " \t\n\r\f\v";
}

template <bool Left, bool Right>
Value strip(Call& call) {
  std::string_view text = call.text(0);
  const std::string_view unwanted = call.has(1) ? needle(call, 1) : blanks_for(call);
  if (!is_ascii(unwanted) && kind_of(call) == Kind::str) return {};
  if (Left) text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  if (Right) text = text.substr(0, text.find_last_not_of(unwanted) + 1);
  return part(call, text);
}

template <bool FromRight>
Value split_text(Call& call) {
  std::string_view rest = call.text(0);
  const bool by_blanks = !call.has(1, "sep");
  const std::string_view blanks = by_blanks ? blanks_for(call) : "";
  const std::string_view separator = by_blanks ? " " : needle(call, 1, "sep");
  if (separator.empty()) return {};
  std::vector<Value> pieces;
  for (std::int64_t splits = std::max<std::int64_t>(call.integer_or(-1, 2, "maxsplit"), -1);; --splits) {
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
  exclude_letters(call, is_rare_line_end);
  std::string_view rest = call.text(0);
  while (!rest.empty() && lines.size() < limits::sequence_size) {
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::size_t next = std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size());
    lines.push_back(part(call, rest.substr(0, keeps_ends ? next : end)));
    rest.remove_prefix(next);
  }
  call.state.spend_on_items(lines.size());
  return call.state.heap.sequence(Kind::list, lines, !rest.empty());
}

template <bool FromRight>
Value partition(Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view separator = needle(call, 1);
  if (separator.empty()) return {};
  const std::size_t found = FromRight ? text.rfind(separator) : text.find(separator);
  const std::size_t at = found != npos ? found : FromRight ? 0 : text.size();
  const std::size_t size = found != npos ? separator.size() : 0;
  return call.state.heap.tuple(
      {part(call, text.substr(0, at)), part(call, text.substr(at, size)), part(call, text.substr(at + size))});
}

/// The part of the receiver between the `start` and `end` that follow a method's first argument.
struct Window {
  std::string_view text;
  std::size_t first_letter = 0;
};

/// Nothing if it would start after its end. Then not even an empty text is found in it.
std::optional<Window> window_of(Call& call) {
  const std::string_view whole = call.text(0);
  if (call.size() <= 2) return Window{whole};
  const auto length = static_cast<std::int64_t>(letter_count(whole, kind_of(call)));
  const auto position = [&](std::int64_t bound) {
    return static_cast<std::size_t>(bound < 0 ? std::max<std::int64_t>(bound + length, 0) : bound);
  };
  const std::size_t start = position(call.integer_or(0, 2));
  const std::size_t end = position(std::min(call.integer_or(length, 3), length));
  if (start > end) return std::nullopt;
  const std::string_view head = whole.substr(0, letter_offset(whole, kind_of(call), end));
  return Window{head.substr(letter_offset(whole, kind_of(call), start)), start};
}

template <bool AtEnd>
Value has_affix(Call& call) {
  const std::optional<Window> window = window_of(call);
  const Value given = unwrapped(call[1]);
  const Items choices = given.is(Kind::tuple) ? items_of(call.state, given) : Items{{given}};
  bool is_doubtful = false;
  for (const Value choice : choices.values) {
    if (!choice.is(kind_of(call))) return {};
    if (window && (AtEnd ? window->text.ends_with(choice.text()) : window->text.starts_with(choice.text())))
      return Value::of_bool(true).doubted(choice.doubtful());
    is_doubtful = is_doubtful || choice.doubtful();
  }
  return Value::of_bool(false).doubted(is_doubtful || choices.is_partial);
}

template <bool AtEnd>
Value remove_affix(Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view affix = call.text_like_self(1);
  if (!(AtEnd ? text.ends_with(affix) : text.starts_with(affix))) return part(call, text);
  return part(call, text.substr(AtEnd ? 0 : affix.size(), text.size() - affix.size()));
}

template <bool FromRight, bool Raises>
Value find(Call& call) {
  const std::optional<Window> window = window_of(call);
  const std::string_view wanted = needle(call, 1);
  const std::size_t at = !window ? npos : FromRight ? window->text.rfind(wanted) : window->text.find(wanted);
  if (window && at != npos) {
    const std::size_t letter = window->first_letter + letter_count(window->text.substr(0, at), kind_of(call));
    return Value::of_integer(static_cast<std::int64_t>(letter));
  }
  return Raises && call.is_understood() ? raise_error(call.state, "ValueError") : Value::of_integer(-1);
}

Value count(Call& call) {
  const std::string_view text = window_of(call).value_or(Window{}).text;
  const std::string_view wanted = needle(call, 1);
  if (wanted.empty()) return {};
  std::int64_t found = 0;
  for (std::size_t at = text.find(wanted); at != npos; at = text.find(wanted, at + wanted.size())) ++found;
  return Value::of_integer(found);
}

Value replace(Call& call) {
  std::string_view rest = call.text(0);
  const std::string_view old = needle(call, 1);
  const std::string_view replacement = call.text_like_self(2);
  std::int64_t left = call.size() > 3 ? std::max<std::int64_t>(call.integer(3), -1) : -1;
  if (old.empty()) return {};
  if (rest.find(old) == npos) return call.self();
  std::string result;
  for (; left != 0 && result.size() <= limits::text_size; --left) {
    const std::size_t at = rest.find(old);
    if (at == npos) break;
    result.append(rest.substr(0, at)).append(replacement);
    rest.remove_prefix(at + old.size());
  }
  return call.string_like_self(result.append(rest));
}

Value join_items(Call& call) {
  const std::string_view separator = call.text(0);
  const Items items = items_of(call.state, call[1]);
  if (items.is_partial && items.values.empty()) return {};
  std::string result;
  for (const Value& item : items.values) {
    if (!unwrapped(item).is(kind_of(call))) return {};
    if (&item != items.values.data()) result += separator;
    result += unwrapped(item).text();
    if (result.size() > limits::text_size) break;
  }
  // The items that were seen are the best guess at all of them.
  return call.string_like_self(result).doubted(items.is_partial || std::ranges::any_of(items.values, &Value::doubtful));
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
  });
  return table;
}

}  // namespace dllscope::python
