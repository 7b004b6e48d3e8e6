#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/model/finding.hpp"
#include "gate/diff.hpp"

// Wording that the terminal, Markdown, SARIF and annotations share.
namespace dllscope::reports {

/// Runs of findings with one standing, severity, rule, symptom and fix, so that the advice is given once.
std::vector<std::span<const Finding>> group_findings(std::span<const Finding> findings);

/// The message as a sentence, with the number of further files.
std::string sentence_of(const Finding& finding);
/// "import a > a/__init__.py:3 > a/_core.pyd"
std::string chain_of(const Finding& finding);
/// The sentence, the chain, the symptom and the fix, one a line.
std::vector<std::string> lines_of(const Finding& finding);

/// Without its site-packages folder.
std::string_view without_site(std::string_view path);

/// "+1.2 MiB", "-300 B" or "0 B".
std::string signed_size(const SizeChange& change);
/// "4.0 MiB -> 5.2 MiB", "added" or "removed".
std::string transition_of(const SizeChange& change);
/// The same, with whether the import fails.
std::string transition_of(const LoadChange& change);
/// "sequential -> intel_thread"
std::string transition_of(const RuntimeChange& change);
/// "part of Windows", "Visual C++ runtime"
std::string_view origin_of(const OutsideChange& change);

}  // namespace dllscope::reports
