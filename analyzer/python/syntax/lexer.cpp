#include "analyzer/python/syntax/lexer.hpp"

#include <algorithm>
#include <array>

namespace dllscope::python::syntax {
namespace {

using enum TokenKind;

struct Keyword {
  Name spelling;
  TokenKind kind = name;
};

constexpr auto keywords = std::to_array<Keyword>({
    {"and", and_word},
    {"as", as_word},
    {"assert", assert_word},
    {"async", async_word},
    {"await", await_word},
    {"break", break_word},
    {"class", class_word},
    {"continue", continue_word},
    {"def", def_word},
    {"del", del_word},
    {"elif", elif_word},
    {"else", else_word},
    {"except", except_word},
    {"False", false_word},
    {"finally", finally_word},
    {"for", for_word},
    {"from", from_word},
    {"global", global_word},
    {"if", if_word},
    {"import", import_word},
    {"in", in_word},
    {"is", is_word},
    {"lambda", lambda_word},
    {"None", none_word},
    {"nonlocal", nonlocal_word},
    {"not", not_word},
    {"or", or_word},
    {"pass", pass_word},
    {"raise", raise_word},
    {"return", return_word},
    {"True", true_word},
    {"try", try_word},
    {"while", while_word},
    {"with", with_word},
    {"yield", yield_word},
});

/// A hash table with open addressing, so sparse that most names meet an empty slot. Holds positions in `keywords`,
/// counted from 1.
constexpr auto keyword_slots = [] {
  std::array<std::uint8_t, 512> slots{};
  for (std::size_t index = 0; index < keywords.size(); ++index) {
    std::size_t slot = keywords[index].spelling.hash();
    while (slots[slot % slots.size()] != 0) ++slot;
    slots[slot % slots.size()] = static_cast<std::uint8_t>(index + 1);
  }
  return slots;
}();

TokenKind kind_of_word(Name word) {
  for (std::size_t slot = word.hash();; ++slot) {
    const std::size_t position = keyword_slots[slot % keyword_slots.size()];
    if (position == 0) return name;
    if (keywords[position - 1].spelling == word) return keywords[position - 1].kind;
  }
}

const char* skip_digits(const char* cursor, bool is_hexadecimal = false) {
  const auto is_hex_letter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'f'; };
  while (is_digit(*cursor) || *cursor == '_' || (is_hexadecimal && is_hex_letter(*cursor))) ++cursor;
  return cursor;
}

}  // namespace

std::uint32_t count_lines(const char* start, const char* stop) {
  // Narrow sums over blocks of a fixed size are what compilers turn into vector instructions.
  constexpr int block_size = 64;
  std::uint32_t lines = 0;
  for (; stop - start >= block_size; start += block_size) {
    std::uint8_t in_block = 0;
    for (int index = 0; index < block_size; ++index)
      in_block = static_cast<std::uint8_t>(in_block + (start[index] == '\n'));
    lines += in_block;
  }
  return lines + static_cast<std::uint32_t>(std::count(start, stop, '\n'));
}

Lexer::Lexer(const char* position, const char* text_end, std::uint32_t line, Start start)
    : position_(position), end_(text_end), line_(line), logical_line_(line) {
  if (start == Start::of_line) token_.kind = newline;
  advance();
}

void Lexer::advance() {
  if (token_.kind == newline) start_line();
  skip_space();
  token_.start = position_;
  token_.line = line_;
  token_.operation = Operator::none;
  token_.kind = read_token();
}

Token Lexer::peek() const {
  Lexer ahead = *this;
  ahead.advance();
  return ahead.token_;
}

void Lexer::enter_field(const char* position, std::uint32_t line) {
  position_ = position;
  line_ = line;
  brackets_ = 1;
  token_.kind = open_brace;
  advance();
}

std::string_view Lexer::skip_statement(const char* from) {
  Skimmer skimmer(from, end_);
  skimmer.skip_statement(indent_);
  position_ = skimmer.position();
  line_ = token_.line + count_lines(token_.start, position_);
  const std::string_view skipped(from, position_);
  brackets_ = 0;
  token_.kind = newline;
  advance();
  return skipped;
}

void Lexer::start_line() {
  Skimmer skimmer(position_, end_);
  indent_ = skimmer.skip_to_code();
  line_ += count_lines(position_, skimmer.position());
  logical_line_ = line_;
  position_ = skimmer.position();
}

void Lexer::skip_space() {
  while (position_ < end_) {
    while (*position_ == ' ') ++position_;
    const char letter = *position_;
    if (letter == '\t' || letter == '\f') {
      ++position_;
    } else if (letter == '#') {
      Skimmer skimmer(position_, end_);
      skimmer.skip_comment();
      position_ = skimmer.position();
    } else if ((letter == '\n' && brackets_ > 0) || (letter == '\\' && position_[1] == '\n')) {
      position_ += letter == '\n' ? 1 : 2;
      ++line_;
    } else {
      return;
    }
  }
}

TokenKind Lexer::read_token() {
  if (position_ == end_) return end;
  const char letter = *position_;
  if (is_digit(letter) || (letter == '.' && is_digit(position_[1]))) return read_number();
  if (is_name_character(letter)) return read_word();
  if (letter == '"' || letter == '\'') return read_string(*string_form({}, position_));
  return read_punctuation();
}

TokenKind Lexer::read_word() {
  const char* cursor = position_;
  while (is_name_character(*cursor)) ++cursor;
  position_ = cursor;
  if (*cursor == '"' || *cursor == '\'') {
    if (const std::optional<StringForm> form = string_form(token_text(), cursor)) return read_string(*form);
  }
  token_.name = token_text();
  return kind_of_word(token_.name);
}

TokenKind Lexer::read_number() {
  const char base = static_cast<char>(position_[1] | 0x20);
  if (*position_ == '0' && (base == 'x' || ((base == 'o' || base == 'b') && position_[2] != 'r'))) {
    position_ = skip_digits(position_ + 2, base == 'x');
    return integer;
  }
  TokenKind kind = integer;
  position_ = skip_digits(position_);
  if (accept('.')) {
    kind = floating;
    position_ = skip_digits(position_);
  }
  if (*position_ == 'e' || *position_ == 'E') {
    const char* const exponent = position_ + (position_[1] == '+' || position_[1] == '-' ? 2 : 1);
    if (is_digit(*exponent)) {
      kind = floating;
      position_ = skip_digits(exponent);
    }
  }
  return accept('j') || accept('J') ? imaginary : kind;
}

TokenKind Lexer::read_string(const StringForm& form) {
  Skimmer skimmer(position_, end_);
  const bool is_closed = skimmer.skip_string(form);
  line_ += count_lines(position_, skimmer.position());
  position_ = skimmer.position();
  token_.form = form;
  return is_closed ? string : unclosed_string;
}

TokenKind Lexer::read_punctuation() {
  // clang-format off
  switch (*position_++) {
    case '\n': ++line_; return newline;
    case '(': return bracket(open_paren, 1);
    case ')': return bracket(close_paren, -1);
    case '[': return bracket(open_bracket, 1);
    case ']': return bracket(close_bracket, -1);
    case '{': return bracket(open_brace, 1);
    case '}': return bracket(close_brace, -1);
    case ',': return comma;
    case ';': return semicolon;
    case '~': return tilde;
    case ':': return accept('=') ? walrus : colon;
    case '.': return *position_ == '.' && position_[1] == '.' && accept('.') && accept('.') ? ellipsis : dot;
    case '=': return accept('=') ? comparison_token(Operator::equal) : assign;
    case '!': return accept('=') ? comparison_token(Operator::not_equal) : exclamation;
    case '+': return arithmetic_token(Operator::add);
    case '-': return accept('>') ? arrow : arithmetic_token(Operator::subtract);
    case '*': return arithmetic_token(accept('*') ? Operator::power : Operator::multiply);
    case '/': return arithmetic_token(accept('/') ? Operator::floor_divide : Operator::divide);
    case '%': return arithmetic_token(Operator::modulo);
    case '@': return arithmetic_token(Operator::matrix_multiply);
    case '&': return arithmetic_token(Operator::bit_and);
    case '|': return arithmetic_token(Operator::bit_or);
    case '^': return arithmetic_token(Operator::bit_xor);
    case '<':
      if (accept('<')) return arithmetic_token(Operator::shift_left);
      return comparison_token(accept('=') ? Operator::less_equal : Operator::less);
    case '>':
      if (accept('>')) return arithmetic_token(Operator::shift_right);
      return comparison_token(accept('=') ? Operator::greater_equal : Operator::greater);
    default: return stray_character;
  }
  // clang-format on
}

TokenKind Lexer::arithmetic_token(Operator operation) {
  token_.operation = operation;
  return accept('=') ? augmented_assign : arithmetic;
}

TokenKind Lexer::comparison_token(Operator operation) {
  token_.operation = operation;
  return comparison;
}

TokenKind Lexer::bracket(TokenKind kind, int change) {
  brackets_ += change;
  return kind;
}

bool Lexer::accept(char letter) {
  if (*position_ != letter) return false;
  ++position_;
  return true;
}

}  // namespace dllscope::python::syntax
