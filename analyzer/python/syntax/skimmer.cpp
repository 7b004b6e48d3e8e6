#include "analyzer/python/syntax/skimmer.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace dllscope::python::syntax {
namespace {

constexpr int max_field_depth = 30;

constexpr std::array<bool, 256> is_landmark = [] {
  std::array<bool, 256> table{};
  for (const char letter : std::string_view{"\n\\#'\"()[]{}"}) table[static_cast<unsigned char>(letter)] = true;
  return table;
}();

const char* find_byte(const char* from, const char* end, char wanted) {
  const void* found = std::memchr(from, wanted, static_cast<std::size_t>(end - from));
  return found != nullptr ? static_cast<const char*>(found) : end;
}

/// Whether the line could not stand inside brackets.
bool must_start_statement(std::string_view line) {
  constexpr std::array openings{"def ",  "class ", "import ", "return", "try:", "while ",
                                "with ", "raise ", "except",  "elif ",  "pass", "async def "};
  if (line.starts_with("from ")) return line.substr(0, line.find('#')).find(" import ") != std::string_view::npos;
  return std::ranges::any_of(openings, [line](std::string_view opening) {
    return line.starts_with(opening) && !(is_name_character(opening.back()) && is_name_character(line[opening.size()]));
  });
}

}  // namespace

std::optional<StringForm> string_form(std::string_view prefix, const char* quote) {
  StringForm form{.quote = *quote, .is_triple = quote[1] == *quote && quote[2] == *quote};
  bool has_type = false;
  for (const char letter : prefix) {
    const char lower = static_cast<char>(letter | 0x20);
    if (lower == 'r' && !form.is_raw) {
      form.is_raw = true;
      continue;
    }
    if (has_type || (lower != 'b' && lower != 'f' && lower != 't' && lower != 'u')) return std::nullopt;
    has_type = true;
    form.is_bytes = lower == 'b';
    form.is_template = lower == 't';
    form.has_fields = lower == 'f' || lower == 't';
  }
  return form;
}

int Skimmer::skip_to_code() {
  while (position_ < end_) {
    const int indent = skip_indentation();
    if (position_ == end_) break;
    if (*position_ == '#') skip_comment();
    if (*position_ != '\n') return indent;
    ++position_;
  }
  return no_indent;
}

int Skimmer::skip_indentation() {
  int width = 0;
  int width_at_backslash = 0;
  for (; position_ < end_; ++position_) {
    const char* const start = position_;
    const char* cursor = start;
    while (*cursor == ' ') ++cursor;
    width += static_cast<int>(cursor - start);
    position_ = cursor;
    if (*cursor == '\t') {
      width += tab_width - width % tab_width;
    } else if (*cursor == '\f') {
      width = 0;
    } else if (*cursor == '\\' && cursor[1] == '\n') {
      if (width_at_backslash == 0) width_at_backslash = width;
      ++position_;
    } else {
      break;
    }
  }
  return width_at_backslash != 0 ? width_at_backslash : width;
}

void Skimmer::skip_statement(int indent) {
  const char* next_line = nullptr;
  do {
    skip_logical_line(indent);
    next_line = position_;
  } while (skip_to_code() > indent);
  position_ = next_line;
}

void Skimmer::skip_comment() { position_ = find_byte(position_, end_, '\n'); }

void Skimmer::skip_plain_code() {
  const char* cursor = position_;
  while (!is_landmark[static_cast<unsigned char>(*cursor)]) ++cursor;
  position_ = cursor;
}

void Skimmer::skip_logical_line(int indent) {
  int brackets = 0;
  while (position_ < end_) {
    skip_plain_code();
    const char landmark = *position_;
    if (landmark == '"' || landmark == '\'') {
      if (!skip_string(form_at_quote())) brackets = 0;
    } else if (landmark == '#') {
      skip_comment();
    } else if (landmark == '\n') {
      ++position_;
      if (brackets <= 0 || next_line_must_start_statement(indent)) return;
    } else if (landmark == '\\') {
      position_ += 2;
    } else {
      brackets += landmark == '(' || landmark == '[' || landmark == '{' ? 1 : -1;
      ++position_;
    }
  }
}

/// Keeps a bracket that is never closed from swallowing the rest of the file.
bool Skimmer::next_line_must_start_statement(int indent) const {
  Skimmer ahead(position_, end_);
  if (position_ == end_ || *position_ == '\\' || ahead.skip_indentation() > indent || ahead.position_ == end_) {
    return false;
  }
  return must_start_statement({ahead.position_, find_byte(ahead.position_, end_, '\n') + 1});
}

std::optional<std::string_view> Skimmer::next_string() {
  while (position_ < end_) {
    skip_plain_code();
    if (*position_ == '#') skip_comment();
    if (*position_ != '"' && *position_ != '\'') {
      ++position_;
      continue;
    }
    const StringForm form = form_at_quote();
    const char* const start = position_ + form.quote_count();
    if (skip_string(form)) return std::string_view(start, position_ - form.quote_count());
  }
  return std::nullopt;
}

StringForm Skimmer::form_at_quote() const {
  const char* word = position_;
  while (word > begin_ && is_name_character(word[-1])) --word;
  if (const std::optional<StringForm> form = string_form({word, position_}, position_)) return *form;
  return *string_form({}, position_);
}

bool Skimmer::at_closing_quotes(const StringForm& form) const {
  return position_ < end_ && *position_ == form.quote &&
         (!form.is_triple || (position_[1] == form.quote && position_[2] == form.quote));
}

bool Skimmer::skip_nested_string(const StringForm& form, int depth) {
  position_ += form.quote_count();
  if (form.has_fields) {
    if (!skip_text_with_fields(form, depth, false)) return false;
  } else if (form.is_triple) {
    skip_long_text(form);
  } else {
    skip_short_text(form.quote);
  }
  if (!at_closing_quotes(form)) return false;
  position_ += form.quote_count();
  return true;
}

void Skimmer::skip_short_text(char quote) {
  const char* cursor = position_;
  while (*cursor != quote && *cursor != '\n') {
    if (*cursor == '\\' && cursor + 2 < end_) ++cursor;
    ++cursor;
  }
  position_ = cursor;
}

void Skimmer::skip_long_text(const StringForm& form) {
  for (; (position_ = find_byte(position_, end_, form.quote)) < end_; ++position_) {
    if (!at_closing_quotes(form)) continue;
    const char* backslashes = position_;
    while (backslashes[-1] == '\\') --backslashes;
    if ((position_ - backslashes) % 2 == 0) return;
  }
}

void Skimmer::skip_text_between_fields(const StringForm& form) {
  for (; position_ < end_; ++position_) {
    const char letter = *position_;
    if (letter == '{' || letter == '}' || (letter == '\n' && !form.is_triple) || at_closing_quotes(form)) return;
    if (letter != '\\' || position_[1] == '{' || position_[1] == '}') continue;
    ++position_;
    if (form.is_raw || *position_ != 'N' || position_[1] != '{') continue;
    // The braces of \N{DIGIT ONE} are no field.
    const char* name = position_ + 2;
    while (is_name_character(*name) || *name == ' ' || *name == '-') ++name;
    if (*name == '}') position_ = name;
  }
}

bool Skimmer::skip_text_with_fields(const StringForm& form, int depth, bool is_format) {
  while (true) {
    skip_text_between_fields(form);
    if (position_ == end_ || (*position_ != '{' && *position_ != '}')) return !is_format;
    const char brace = *position_++;
    if (brace == '}') {
      if (is_format) return true;
    } else if (*position_ == '{' && !is_format) {
      ++position_;
    } else if (!skip_field(form, depth + 1)) {
      return false;
    }
  }
}

/// Passes the closing brace.
bool Skimmer::skip_field(const StringForm& form, int depth) {
  if (depth > max_field_depth) return false;
  int brackets = 0;
  while (position_ < end_) {
    if (*position_ == '"' || *position_ == '\'') {
      if (!skip_nested_string(form_at_quote(), depth)) return false;
      continue;
    }
    const char letter = *position_++;
    if (letter == '#') skip_comment();
    if (brackets == 0 && letter == '}') return true;
    if (brackets == 0 && letter == ':') return skip_text_with_fields(form, depth, true);
    if (letter == '(' || letter == '[' || letter == '{') ++brackets;
    if (letter == ')' || letter == ']' || letter == '}') --brackets;
  }
  return false;
}

}  // namespace dllscope::python::syntax
