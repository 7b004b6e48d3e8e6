#include "analyzer/model/answers.hpp"

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::string_view name_of(Grouping grouping) {
  using enum Grouping;
  return pick_name(grouping, {{distribution, "distribution"},
                              {file, "file"},
                              {section, "section"},
                              {kind, "kind"},
                              {reach, "reach"},
                              {library, "library"},
                              {object, "object"}});
}

}  // namespace dllscope
