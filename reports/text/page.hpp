#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dllscope::reports {

struct TextStyle {
  bool color = false;
  /// Tables shorten their widest cells to fit.
  std::size_t width = 120;
  /// Shows the rows that are otherwise folded into one.
  bool verbose = false;
};

enum class Tone : std::uint8_t { plain, strong, faint, good, warning, error };

struct Span {
  std::string text;
  Tone tone = Tone::plain;
};

struct Column {
  std::string heading;
  bool right_aligned = false;
  /// How a cell that is too wide is made to fit: never, by dropping its middle, or by wrapping.
  enum class Fit : std::uint8_t { whole, shorten, wrap } fit = Fit::whole;
};

using Row = std::vector<Span>;

/// Text for a terminal. All that is written passes through `printable`, so names from the input stay text.
class Page {
 public:
  explicit Page(TextStyle style) : style_(style) {}

  [[nodiscard]] const TextStyle& style() const { return style_; }

  void line(std::string_view text, Tone tone = Tone::plain);
  void line(const Row& spans);
  /// Wrapped at spaces. If it is indented, its later lines are indented further, so that it stands out from the next.
  void paragraph(std::string_view text, std::size_t indent = 0, Tone tone = Tone::plain);
  /// After a blank line, unless the page is empty or ends in one.
  void heading(std::string_view text, Tone tone = Tone::strong);
  void blank();
  /// Indented by two. The heading row is left out if all headings are empty. Rows may be short.
  void table(const std::vector<Column>& columns, const std::vector<Row>& rows);

  /// No line of it starts with "::", which GitHub Actions would take for a command.
  [[nodiscard]] std::string text() const;

 private:
  TextStyle style_;
  std::string text_;
};

}  // namespace dllscope::reports
