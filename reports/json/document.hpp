#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "analyzer/model/report.hpp"

namespace dllscope::reports {

using Json = nlohmann::ordered_json;

/// The fields that every verb's document begins with.
Json start_document();
/// The fields that name an environment, with `complete` and `diagnostics`. Verbs with documents of their own add to it.
Json start_environment(const Analysis& analysis);
/// The document of `scan`, `lazy` and `check`.
Json report_document(const Report& report);

/// Indented, ending in a newline. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& document);
std::string render_json(const Report& report);

}  // namespace dllscope::reports
