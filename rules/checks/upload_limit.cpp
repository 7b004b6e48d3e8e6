#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/units.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

constexpr std::uint64_t largest_upload = 100 * mib;

Findings check_upload_limit(const Evidence& evidence) {
  Findings findings;
  for (const Distribution& distribution : evidence.inventory.distributions) {
    if (!distribution.wheel || distribution.wheel->size <= largest_upload) continue;
    findings.push_back(
        {.path = std::string(file_name(distribution.wheel->path)),
         .message = fmt::format("{} is {}, over PyPI's default limit of {}", file_name(distribution.wheel->path),
                                format_size(distribution.wheel->size), format_size(largest_upload)),
         .distribution = distribution.name});
  }
  return findings;
}

}  // namespace

extern const Rule upload_limit{
    .info =
        {.id = "upload-limit",
         .severity = Severity::warning,
         .summary = "A wheel exceeds 100 MiB.",
         .details = "That is PyPI's default limit for one file. If your project's limit was raised, ignore this rule "
                    "and set a download-size budget.",
         .symptom =
             "The upload is refused with \"File too large\", perhaps after the release's other wheels went through.",
         .fix = "Shrink the wheel (`dllscope size` shows where its bytes are), or ask for a higher limit before the "
                "release.",
         .bad = "pkg-1.0-cp312-cp312-win_amd64.whl   140 MiB",
         .good = "pkg-1.0-cp312-cp312-win_amd64.whl     60 MiB\n"
                 "pkg_data-1.0-py3-none-any.whl         80 MiB"},
    .check = check_upload_limit};

}  // namespace dllscope::rules
