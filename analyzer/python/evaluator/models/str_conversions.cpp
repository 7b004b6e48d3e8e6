// The methods of `str` and `bytes` that classify, change or encode letters. Most know the letters of ASCII alone.

#include <algorithm>
#include <array>
#include <string>

#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr std::string_view small_letters = word_letters.substr(0, 26);
constexpr std::string_view capitals = word_letters.substr(26, 26);
constexpr std::string_view decimal_digits = word_letters.substr(52, 10);

/// The receiver. The call gives unknown if it has other letters.
std::string_view ascii_text(Call& call) {
  const std::string_view text = call.text(0);
  call.gives_unknown = call.gives_unknown || !is_ascii(text);
  return text;
}

bool has_any_of(std::string_view text, std::string_view letters) {
  return text.find_first_of(letters) != std::string_view::npos;
}

/// Turns the letters of one alphabet into those of the other.
void change_case(std::span<char> text, std::string_view from, std::string_view to) {
  for (char& letter : text) {
    if (letter >= from.front() && letter <= from.back()) letter = to[static_cast<std::size_t>(letter - from.front())];
  }
}

/// The first `Capitals` letters become capitals, and the rest small.
template <std::size_t Capitals>
Value recase(Call& call) {
  std::string text(ascii_text(call));
  change_case(text, capitals, small_letters);
  change_case(std::span(text).first(std::min(Capitals, text.size())), small_letters, capitals);
  return call.string_like_self(text);
}

/// Paths are compared in small letters. Beyond ASCII, Windows' small letter is Python's for nearly every capital.
Value lower(Call& call) {
  const std::string_view text = call.text(0);
  return is_ascii(text) || call.self().is(Kind::bytes) ? recase<0>(call) : call.state.text(fold_case(text)).doubted();
}

Value title(Call& call) {
  std::string text(ascii_text(call));
  change_case(text, capitals, small_letters);
  bool in_word = false;
  for (char& letter : text) {
    const bool is_letter = has_any_of({&letter, 1}, small_letters);
    if (!in_word) change_case({&letter, 1}, small_letters, capitals);
    in_word = is_letter;
  }
  return call.string_like_self(text);
}

Value consists_of(Call& call, std::string_view alphabet) {
  const std::string_view text = ascii_text(call);
  return Value::of_bool(!text.empty() && text.find_first_not_of(alphabet) == std::string_view::npos);
}

Value is_space(Call& call) {
  return consists_of(call, call.self().is(Kind::str) ? " \t\n\r\f\v\x1C\x1D\x1E\x1F" : " \t\n\r\f\v");
}

Value has_only_case(Call& call, std::string_view wanted, std::string_view other) {
  const std::string_view text = ascii_text(call);
  return Value::of_bool(has_any_of(text, wanted) && !has_any_of(text, other));
}

Value is_identifier(Call& call) {
  return has_any_of(call.text(0).substr(0, 1), decimal_digits) ? Value::of_bool(false)
                                                               : consists_of(call, word_letters);
}

Value translate(Call& call) {
  const Dict* table = call[1].dict();
  if (table == nullptr || table->is_partial || !call.self().is(Kind::str)) return {};
  std::string result;
  call.state.spend_on_items(call.text(0).size());
  for (const char letter : ascii_text(call)) {
    const Value found = table->get_item(Value::of_integer(letter)).otherwise(Value::of_integer(letter));
    if (found.is(Kind::integer) && found.integer() >= 0 && found.integer() < 0x80) {
      result += static_cast<char>(found.integer());
    } else if (found.is(Kind::str) && result.size() <= limits::text_size) {
      result += found.text();
    } else if (!found.is(Kind::none)) {
      return {};
    }
  }
  return call.state.text(result);
}

/// Text is UTF-8 here, so nothing changes but the kind. That is right for UTF-8, and for ASCII in its supersets.
template <Kind Result>
Value recode(Call& call) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  static constexpr std::array<std::string_view, 5> supersets{"*ascii", "latin?1", "latin1", "iso-8859-1", "cp1252"};
  std::string_view text = call.text(0);
  const std::string_view encoding = call.has(1, "encoding") ? call.text(1, "encoding") : "utf8";
  // The handler of errors has nothing to do in the texts that are taken here.
  if (call.has(2, "errors")) call.text(2, "errors");
  const bool drops_mark = Result == Kind::str && matches_wildcard("utf?8?sig", encoding);
  if (drops_mark && text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const bool is_utf8 = drops_mark || matches_wildcard("utf?8", encoding) || equal_ignoring_case("utf8", encoding);
  const bool is_same = is_utf8 ? is_valid_utf8(text) : matches_any(supersets, encoding) && is_ascii(text);
  return is_same ? Value::of_str(text, Result) : Value{};
}

}  // namespace

std::span<const BuiltinFunction> str_conversions() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"lower", lower},
      {"casefold", recase<0>},
      {"capitalize", recase<1>},
      {"title", title},
      {"upper", recase<std::string_view::npos>},
      {"isascii", [](Call& call) { return Value::of_bool(is_ascii(call.text(0))); }},
      {"isdigit", [](Call& call) { return consists_of(call, decimal_digits); }},
      {"isdecimal", [](Call& call) { return consists_of(call, decimal_digits); }},
      {"isnumeric", [](Call& call) { return consists_of(call, decimal_digits); }},
      {"isspace", is_space},
      {"isalpha", [](Call& call) { return consists_of(call, word_letters.substr(0, 52)); }},
      {"isalnum", [](Call& call) { return consists_of(call, word_letters.substr(0, 62)); }},
      {"isupper", [](Call& call) { return has_only_case(call, capitals, small_letters); }},
      {"islower", [](Call& call) { return has_only_case(call, small_letters, capitals); }},
      {"isidentifier", is_identifier},
      {"translate", translate},
      {"format", [](Call& call) { return format_with_braces(call.state, call.text(0), call.take_all()); }},
      {"encode", recode<Kind::bytes>},
      {"decode", recode<Kind::str>},
  });
  return table;
}

}  // namespace dllscope::python
