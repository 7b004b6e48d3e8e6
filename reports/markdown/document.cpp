#include "reports/markdown/document.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "analyzer/base/utf8.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_rows = 50;

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

/// Whether the character at this position could start a list, a heading, a link or any other markup.
bool is_markup(std::string_view text, std::size_t at) {
  const char letter = text[at];
  const char before = at == 0 ? ' ' : text[at - 1];
  const char after = at + 1 == text.size() ? ' ' : text[at + 1];
  if (letter == '_') return !is_word_letter(before) || !is_word_letter(after);
  if (letter == ':') return after == '/' || (after == ':' && before != ':' && !is_word_letter(before));
  if (letter == '.' || letter == ')') return after == ' ' && text.find_first_not_of("0123456789") == at;
  if (letter == '-' || letter == '+' || letter == '=') return at == 0 && !is_word_letter(after);
  return std::string_view("\\`*[]|#~$@").find(letter) != std::string_view::npos;
}

std::string escaped(std::string_view raw) {
  const std::string text = printable(raw);
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '<' || text[at] == '&' || (text[at] == '>' && at == 0)) {
      safe += text[at] == '<' ? "&lt;" : text[at] == '&' ? "&amp;" : "&gt;";
      continue;
    }
    if (is_markup(text, at)) safe += '\\';
    safe += text[at];
  }
  return safe;
}

}  // namespace

void Markdown::heading(int level, std::string_view text) {
  text_ += fmt::format("{} {}\n\n", std::string(level, '#'), escaped(text));
}

void Markdown::paragraph(std::string_view text) { text_ += escaped(text) + "\n\n"; }

void Markdown::prose(std::string_view text) { text_.append(text).append("\n\n"); }

void Markdown::list(const std::vector<std::string>& items) {
  const std::size_t shown = std::min(items.size(), most_rows);
  for (std::size_t at = 0; at < shown; ++at) text_ += fmt::format("- {}\n", escaped(items[at]));
  if (shown < items.size()) text_ += fmt::format("- And {} more.\n", items.size() - shown);
  if (!items.empty()) text_ += '\n';
}

void Markdown::table(const std::vector<Column>& columns, const std::vector<Row>& rows) {
  for (const Column& column : columns) text_ += fmt::format("| {} ", escaped(column.heading));
  text_ += "|\n";
  for (const Column& column : columns) text_ += column.right_aligned ? "|--:" : "|---";
  text_ += "|\n";
  const std::size_t shown = std::min(rows.size(), most_rows);
  for (std::size_t row = 0; row < shown; ++row) {
    for (std::size_t at = 0; at < columns.size(); ++at)
      text_ += fmt::format("| {} ", at < rows[row].size() ? escaped(rows[row][at].text) : "");
    text_ += "|\n";
  }
  text_ += '\n';
  if (shown < rows.size()) paragraph(fmt::format("And {} more.", rows.size() - shown));
}

void Markdown::begin_fold(std::string_view summary) {
  text_ += fmt::format("<details><summary>{}</summary>\n\n", escaped(summary));
}

void Markdown::end_fold() { text_ += "</details>\n\n"; }

}  // namespace dllscope::reports
