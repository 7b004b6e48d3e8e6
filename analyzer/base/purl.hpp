#pragma once

#include <string>
#include <string_view>

// Package URLs, by which SBOMs and databases of vulnerabilities name a package: "pkg:cargo/pyo3@0.30.1".
namespace dllscope {

/// For one part of it. Letters, digits, `.-_~` and those in `kept` stay as they are.
std::string percent_encoded(std::string_view text, std::string_view kept = {});

/// `purl` has none yet. An empty version is left open.
std::string purl_with_version(std::string_view purl, std::string_view version);

}  // namespace dllscope
