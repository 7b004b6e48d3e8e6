#include "analyzer/base/path_pattern.hpp"

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope {

PathPattern::PathPattern(std::string_view typed) : has_slash_(typed.find_first_of("/\\") != std::string_view::npos) {
  std::string pattern = normalize_path(typed).value_or(std::string(typed));
  if (pattern.starts_with("**/")) pattern.erase(0, 3);
  as_file_ = "*/" + pattern;
  as_folder_ = as_file_ + "/*";
}

bool PathPattern::covers(std::string_view path) const {
  const std::string rooted = std::string("/").append(path);
  return matches_wildcard(as_file_, rooted) || matches_wildcard(as_folder_, rooted);
}

bool PathPattern::names(std::string_view path) const {
  return has_slash_ ? covers(path) : matches_wildcard(as_file_, std::string("/").append(path));
}

}  // namespace dllscope
