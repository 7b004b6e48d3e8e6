#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// The parts of one environment.
struct Group {
  std::string name;
  std::vector<const Part*> parts;
};

/// Puts wheels that can be installed together into one group, sorted by name. Wheels of one distribution, and wheels
/// whose tags exclude each other, go into different groups. A wheel that suits several groups is in each of them.
std::vector<Group> group_wheels(std::span<const Part> wheels);

}  // namespace dllscope::input
