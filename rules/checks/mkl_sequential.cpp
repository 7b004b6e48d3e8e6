#include <unordered_map>

#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// For each distribution, the runtime that it ships for a threaded MKL and that nothing imports.
std::unordered_map<DistributionId, FileId> idle_runtimes(const Evidence& evidence) {
  std::unordered_map<DistributionId, FileId> idle;
  for (const Binary& binary : evidence.binaries) {
    const FileId file = binary.file;
    if (!has_role(evidence.path(file), Role::mkl_openmp) || evidence.is_outside_site_packages(file)) continue;
    if (!evidence.is_linked(file) && !evidence.links_unscanned(file)) idle.try_emplace(evidence.owner(file), file);
  }
  return idle;
}

Findings check_mkl_sequential(const Evidence& evidence) {
  const std::unordered_map<DistributionId, FileId> idle = idle_runtimes(evidence);
  Findings findings;
  for (const Runtime& runtime : evidence.runtimes) {
    if (runtime.kind != RuntimeKind::mkl_threading || runtime.name != "sequential") continue;
    if (has_role(evidence.path(runtime.file), Role::mkl)) continue;
    std::string message = fmt::format("{} is linked to MKL's sequential layer", evidence.label(runtime.file));
    const auto meant = idle.find(evidence.owner(runtime.file));
    if (meant != idle.end())
      message += fmt::format(", though {} is shipped for the threaded one", evidence.name(meant->second));
    findings.push_back(
        evidence.about(runtime.file, meant == idle.end() ? Severity::note : Severity::error, std::move(message)));
  }
  return findings;
}

}  // namespace

extern const Rule mkl_sequential{
    .info = {.id = "mkl-sequential",
             .severity = Severity::error,
             .summary = "MKL is linked with its single-threaded layer.",
             .details = "A static MKL names its threading layer in its verbose banner, and a shared one in the import "
                        "table. Some libraries choose the sequential layer and thread for themselves, so this is a "
                        "note. It is an error where the same distribution ships a libiomp5md.dll that nothing imports, "
                        "since the threaded layer was then meant.",
             .symptom = "Matrix products, solvers and FFTs use one core.",
             .fix = "Link mkl_intel_thread and libiomp5md. A build often falls back to mkl_sequential when it cannot "
                    "find libiomp5md.lib.",
             .bad = "link core.obj mkl_intel_lp64.lib mkl_sequential.lib mkl_core.lib",
             .good = "link core.obj mkl_intel_lp64.lib mkl_intel_thread.lib mkl_core.lib libiomp5md.lib"},
    .check = check_mkl_sequential,
    .needs = {Fact::binary_strings}};

}  // namespace dllscope::rules
