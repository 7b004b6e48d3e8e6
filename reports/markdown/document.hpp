#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/text/page.hpp"

namespace dllscope::reports {

/// GitHub's Markdown. All that is written is escaped, so names from the input stay text.
class Markdown {
 public:
  void heading(int level, std::string_view text);
  void paragraph(std::string_view text);
  /// Our own words, in which `code` keeps its meaning.
  void prose(std::string_view text);
  void list(const std::vector<std::string>& items);
  /// A long one is cut short, since a job summary may hold 1 MiB at most.
  void table(const std::vector<Column>& columns, const std::vector<Row>& rows);
  /// What is written until `end_fold` shows only on a click.
  void begin_fold(std::string_view summary);
  void end_fold();

  /// Ends in one newline.
  [[nodiscard]] std::string text() const { return text_.substr(0, text_.size() - 1); }

 private:
  std::string text_;
};

}  // namespace dllscope::reports
