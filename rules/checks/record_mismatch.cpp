#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// conda checks its list before it installs anything.
void add_losses_of_conda_package(Findings& findings, const Distribution& package) {
  for (const std::string& path : package.absent_files) {
    findings.push_back({.severity = Severity::error,
                        .path = path,
                        .message = fmt::format("The conda package {} lists {}, which is absent", package.name, path),
                        .subject = "absent",
                        .symptom = "conda refuses to install the package.",
                        .fix = "Build the package again, and change nothing in it afterwards.",
                        .distribution = package.name});
  }
}

Finding altered(const Evidence& evidence, FileId file) {
  const Binary* binary = evidence.binaries.find(file);
  const bool is_signed = binary != nullptr && binary->certificate.size > 0;
  // Each binary is worth naming, while a run of altered sources is one mistake.
  return evidence.about(file, Severity::warning,
                        fmt::format("{} does not have the hash that {} gives{}", evidence.label(file),
                                    evidence.inventory.kind == InputKind::conda_packages ? "info/paths.json" : "RECORD",
                                    is_signed ? "; it was probably signed after packing" : ""),
                        binary == nullptr ? "altered" : "");
}

Findings check_record_mismatch(const Evidence& evidence) {
  Findings findings;
  for (const FileId file : evidence.analysis.altered_files) {
    // Whoever installs a distribution again writes their own name there.
    if (!evidence.path(file).ends_with(".dist-info/INSTALLER")) findings.push_back(altered(evidence, file));
  }
  for (const Distribution& distribution : evidence.inventory.distributions) {
    if (!distribution.supporting && distribution.conda_package) add_losses_of_conda_package(findings, distribution);
    if (distribution.installed_by_conda) continue;
    for (const std::string& path : distribution.unlisted_files) {
      findings.push_back({.path = path,
                          .message = fmt::format("The RECORD of {} does not list {}", distribution.name, path),
                          .subject = "unlisted",
                          .distribution = distribution.name});
    }
    for (const std::string& path : distribution.absent_files) {
      if (ends_with_ignoring_case(path, ".pyc")) continue;
      findings.push_back({.path = path,
                          .message = fmt::format("The RECORD of {} lists {}, which is absent", distribution.name, path),
                          .subject = "absent",
                          .distribution = distribution.name});
    }
  }
  return findings;
}

}  // namespace

extern const Rule record_mismatch{
    .info = {.id = "record-mismatch",
             .severity = Severity::warning,
             .summary = "A file is absent, is not in RECORD, or has another hash there.",
             .details = "Something changed the wheel after it was packed, most often code signing. Compiled .pyc files "
                        "and distributions that conda installed are not compared. A conda package is held against its "
                        "info/paths.json, and there an absent file is an error.",
             .symptom = "Installers that verify RECORD refuse the wheel.",
             .fix = "Sign and patch before packing, or repack with `wheel pack`, which writes a new RECORD.",
             .bad = "signtool sign pkg-1.0/pkg/engine.dll\n"
                    "7z a -tzip pkg-1.0-py3-none-win_amd64.whl ./pkg-1.0/*",
             .good = "signtool sign pkg-1.0/pkg/engine.dll\n"
                     "wheel pack pkg-1.0"},
    .check = check_record_mismatch,
    .needs = {Fact::hashes},
    .merges = true};

}  // namespace dllscope::rules
