#pragma once

#include <string>
#include <vector>

#include "analyzer/identify/inspect.hpp"
#include "analyzer/identify/list_libraries.hpp"
#include "analyzer/pe/read_binaries.hpp"
#include "tests/support/memory_environment.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::testing {

using Lines = std::vector<std::string>;

inline Binaries inspected(const input::Environment& environment, Facts facts) {
  return pe::read_binaries(environment, facts, nullptr, {}, identify::inspect_for(facts, environment.inventory()));
}

inline std::vector<Library> libraries_of(const input::Environment& environment) {
  return identify::list_libraries(environment, inspected(environment, {Fact::libraries}), {}, {}).libraries;
}

/// "name version linkage", with `?` for no version.
inline Lines found_in(const PeSpec& spec, const std::string& file = "module.pyd") {
  Lines lines;
  for (const Library& library : libraries_of(memory_environment({{file, build_pe(spec)}}))) {
    lines.push_back(qualified_name(library) + ' ' + (library.version.empty() ? "?" : library.version) + ' ' +
                    std::string(name_of(library.linkage)));
  }
  return lines;
}

/// As a compiler lays them out, with a NUL on both sides of each.
inline std::string c_strings(const Lines& texts) {
  std::string bytes(1, '\0');
  for (const std::string& text : texts) bytes += text + '\0';
  return bytes;
}

}  // namespace dllscope::testing
