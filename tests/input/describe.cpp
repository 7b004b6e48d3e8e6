#include "tests/input/describe.hpp"

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

namespace dllscope::testing {

input::Environment open_one(const input::InputRequest& request) {
  input::Inputs inputs = input::open_inputs(request);
  REQUIRE(inputs.environments.size() == 1);
  return std::move(inputs.environments.front());
}

input::Environment open_path(const std::string& path) { return open_one({.paths = {path}}); }

Lines paths_of(const input::Environment& environment) {
  Lines lines;
  for (const File& file : environment.inventory().files) lines.push_back(file.path);
  return lines;
}

Lines diagnostics_of(const input::Environment& environment) {
  Lines lines;
  for (const Diagnostic& each : environment.inventory().diagnostics) {
    lines.push_back(fmt::format("{}{}: {}", each.incomplete ? "!" : "", each.path, each.message));
  }
  return lines;
}

Lines conflicts_of(const input::Environment& environment) {
  const Inventory& inventory = environment.inventory();
  Lines lines;
  for (const FileConflict& each : inventory.conflicts) {
    lines.push_back(fmt::format("{}: {} over {}", inventory.short_path(each.file),
                                inventory.distributions[each.kept].name,
                                inventory.distributions[each.overwritten].name));
  }
  return lines;
}

std::string target_of(const input::Environment& environment) {
  const Target& target = environment.inventory().target;
  return fmt::format("{}{} {} {}", name_of(target.python), target.free_threaded ? "t" : "", name_of(target.machine),
                     name_of(target.layout));
}

const File& file_at(const input::Environment& environment, std::string_view path) {
  CAPTURE(path);
  REQUIRE(environment.find(path) != no_file);
  return environment.inventory().files[environment.find(path)];
}

std::string owner_of(const input::Environment& environment, std::string_view path) {
  const DistributionId owner = file_at(environment, path).distribution;
  return owner == no_distribution ? "" : environment.inventory().distributions[owner].name;
}

}  // namespace dllscope::testing
