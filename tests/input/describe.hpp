#pragma once

#include <string>
#include <vector>

#include "analyzer/input/open.hpp"

// Short forms of an environment, for tests to compare.
namespace dllscope::testing {

using Lines = std::vector<std::string>;

/// Fails the test unless the request gives exactly one.
input::Environment open_one(const input::InputRequest& request);
input::Environment open_path(const std::string& path);

Lines paths_of(const input::Environment& environment);
/// "path: message", with a `!` in front if it makes the result incomplete.
Lines diagnostics_of(const input::Environment& environment);
/// "path: kept over overwritten"
Lines conflicts_of(const input::Environment& environment);
/// "3.13t x64 venv"
std::string target_of(const input::Environment& environment);
/// These fail the test if there is no such file.
const File& file_at(const input::Environment& environment, std::string_view path);
std::string owner_of(const input::Environment& environment, std::string_view path);

}  // namespace dllscope::testing
