#include "reports/text/page.hpp"

#include <algorithm>
#include <numeric>

#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
#include "analyzer/model/enum_names.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t gap = 2;
/// No column is squeezed below this, even if the table then overflows.
constexpr std::size_t narrowest = 24;

std::string painted(std::string_view text, Tone tone, bool color) {
  if (!color || tone == Tone::plain || text.empty()) return std::string(text);
  const std::string_view code = pick_name(tone, {{Tone::plain, "0"},
                                                 {Tone::strong, "1"},
                                                 {Tone::faint, "2"},
                                                 {Tone::good, "32"},
                                                 {Tone::warning, "33"},
                                                 {Tone::error, "1;31"}});
  return std::string("\x1b[").append(code).append("m").append(text).append("\x1b[0m");
}

/// The bytes of the longest start of the text that fits.
std::size_t fitting_size(std::string_view text, std::size_t width) {
  std::size_t size = 0;
  for (std::size_t used = 0; size < text.size();) {
    const std::size_t next = first_character(text.substr(size)).size;
    used += display_width(text.substr(size, next));
    if (used > width) break;
    size += next;
  }
  return size;
}

std::string shortened(std::string_view text, std::size_t width) {
  constexpr std::string_view dots = "...";
  const std::size_t full = display_width(text);
  if (full <= width) return std::string(text);
  const std::size_t tail = (width - dots.size()) / 3;
  std::size_t tail_start = fitting_size(text, full - tail);
  if (display_width(text.substr(tail_start)) > tail) tail_start += first_character(text.substr(tail_start)).size;
  const std::string_view head = text.substr(0, fitting_size(text, width - dots.size() - tail));
  return std::string(head).append(dots).append(text.substr(tail_start));
}

/// The pieces between spaces, but a size stays with its unit.
std::vector<std::string> unbreakable_pieces(std::string_view text) {
  std::vector<std::string> pieces;
  for (const std::string_view word : split(text, ' ')) {
    const std::string_view letters = word.substr(0, word.find_first_of(",.;:)"));
    if (!pieces.empty() && (letters == "B" || letters == "KiB" || letters == "MiB")) {
      pieces.back().append(" ").append(word);
    } else {
      pieces.emplace_back(word);
    }
  }
  return pieces;
}

/// A word that is too long stays whole, so that paths can be copied. Later lines are narrower by `hang`.
std::vector<std::string> wrapped(std::string_view text, std::size_t width, std::size_t hang = 0) {
  std::vector<std::string> lines(1);
  for (const std::string& word : unbreakable_pieces(text)) {
    const std::size_t room = lines.size() == 1 ? width : width - hang;
    if (!lines.back().empty() && display_width(lines.back()) + 1 + display_width(word) > room) lines.emplace_back();
    if (!lines.back().empty()) lines.back() += ' ';
    lines.back() += word;
  }
  return lines;
}

std::vector<std::size_t> column_widths(const std::vector<Column>& columns, const std::vector<Row>& rows,
                                       std::size_t available) {
  std::vector<std::size_t> widths(columns.size());
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], display_width(row[at].text));
  }
  for (std::size_t at = 0; at < widths.size(); ++at) {
    if (columns[at].fit != Column::Fit::whole) widths[at] = std::min(widths[at], std::max(available, narrowest));
  }
  for (std::size_t total = std::accumulate(widths.begin(), widths.end(), gap * widths.size()); total > available;) {
    std::size_t* widest = nullptr;
    for (std::size_t at = 0; at < widths.size(); ++at) {
      const bool can_shrink = columns[at].fit != Column::Fit::whole && widths[at] > narrowest;
      if (can_shrink && (widest == nullptr || widths[at] > *widest)) widest = &widths[at];
    }
    if (widest == nullptr) break;
    --*widest;
    --total;
  }
  return widths;
}

std::string lay_out(const Row& row, const std::vector<Column>& columns, const std::vector<std::size_t>& widths,
                    bool color) {
  std::vector<std::vector<std::string>> cells;
  std::size_t height = 1;
  for (std::size_t at = 0; at < row.size(); ++at) {
    const bool wraps = columns[at].fit == Column::Fit::wrap;
    cells.push_back(wraps ? wrapped(row[at].text, widths[at]) : std::vector{shortened(row[at].text, widths[at])});
    height = std::max(height, cells.back().size());
  }
  std::string text;
  for (std::size_t line = 0; line < height; ++line) {
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::string_view cell = line < cells[at].size() ? std::string_view(cells[at][line]) : "";
      const std::size_t padding = widths[at] - std::min(widths[at], display_width(cell));
      text.append(gap + (columns[at].right_aligned ? padding : 0), ' ');
      text += painted(cell, row[at].tone, color);
      if (!columns[at].right_aligned) text.append(padding, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace

void Page::line(std::string_view text, Tone tone) { line(Row{{std::string(text), tone}}); }

void Page::line(const Row& spans) {
  for (const Span& span : spans) text_ += painted(printable(span.text), span.tone, style_.color);
  text_ += '\n';
}

void Page::paragraph(std::string_view text, std::size_t indent, Tone tone) {
  const std::size_t hang = indent == 0 ? 0 : gap;
  std::size_t margin = indent;
  for (const std::string& piece : wrapped(printable(text), std::max(style_.width, indent + narrowest) - indent, hang)) {
    text_.append(margin, ' ').append(painted(piece, tone, style_.color)).append("\n");
    margin = indent + hang;
  }
}

void Page::heading(std::string_view text, Tone tone) {
  blank();
  paragraph(text, 0, tone);
}

std::string Page::text() const {
  std::string text;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view whole_line = rest.substr(0, rest.find('\n') + 1);
    const std::size_t colons = whole_line.find("::");
    // Any kind of blank may come first, also one beyond ASCII.
    const bool is_command =
        colons != std::string_view::npos &&
        std::ranges::none_of(whole_line.substr(0, colons), [](char c) { return c > ' ' && c <= '~'; });
    text.append(whole_line);
    if (is_command) text.insert(text.size() - whole_line.size() + colons, 1, '\\');
    rest.remove_prefix(whole_line.size());
  }
  return text;
}

void Page::blank() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

void Page::table(const std::vector<Column>& columns, const std::vector<Row>& rows) {
  std::vector<Row> shown;
  if (std::ranges::any_of(columns, [](const Column& column) { return !column.heading.empty(); })) {
    shown.emplace_back();
    for (const Column& column : columns) shown.back().push_back({column.heading, Tone::faint});
  }
  shown.insert(shown.end(), rows.begin(), rows.end());
  for (Row& row : shown) {
    row.resize(std::min(row.size(), columns.size()));
    for (Span& cell : row) cell.text = printable(cell.text);
  }
  const std::vector<std::size_t> widths = column_widths(columns, shown, style_.width);
  for (const Row& row : shown) text_ += lay_out(row, columns, widths, style_.color);
}

}  // namespace dllscope::reports
