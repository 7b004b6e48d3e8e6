#include "analyzer/model/answers.hpp"

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::string_view name_of(Grouping grouping) {
  return pick_name(grouping, {"distribution", "file", "section", "kind", "reach"});
}

}  // namespace dllscope
