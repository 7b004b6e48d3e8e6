#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/report.hpp"
#include "tests/support/memory_environment.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::testing {

using Lines = std::vector<std::string>;

/// What `check` finds before any policy applies. Unless `inventory` names them, each top folder is a distribution.
Analysis check(const FileContents& files, const Lines& imports = {}, Inventory inventory = {});

/// "error a/_core.pyd" for each finding of the rule.
Lines found(const Analysis& analysis, std::string_view rule);
/// Fails the test unless the rule has exactly one finding.
Finding only(const Analysis& analysis, std::string_view rule);

/// A DLL that imports `f` from each of these, and exports it.
std::string linking(const Lines& dlls);
/// The same, and it exports the function that makes it a module.
std::string extension(const Lines& dlls = {}, PeSpec spec = {});
/// A package `a` whose import loads `a/_core.pyd`, with further files.
FileContents package(std::string core, FileContents more = {});

}  // namespace dllscope::testing
