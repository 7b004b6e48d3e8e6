#pragma once

#include <string>
#include <string_view>

namespace dllscope {

/// A pattern that a user wrote for paths: in a waiver, a budget, `--without` or `why`. It may start at any folder.
/// `*` stands for any run of characters, slashes included, and `?` for one. Letter case, the kind of slash, `./` and a
/// leading `**/` make no difference.
class PathPattern {
 public:
  explicit PathPattern(std::string_view typed);

  /// Whether it names the file or a folder above it.
  [[nodiscard]] bool covers(std::string_view path) const;
  /// The same, but for where a bare word may also mean a module or a library: a folder needs a slash to be named.
  [[nodiscard]] bool names(std::string_view path) const;
  [[nodiscard]] bool has_slash() const { return has_slash_; }

 private:
  bool has_slash_;
  std::string as_file_;
  std::string as_folder_;
};

}  // namespace dllscope
