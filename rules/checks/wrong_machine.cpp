#include <algorithm>

#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// What the owner's platform tags promise. Empty for a wheel that is for any platform.
std::vector<Machine> promised_machines(const Evidence& evidence, FileId file) {
  const DistributionId owner = evidence.owner(file);
  if (owner == no_distribution || evidence.inventory.distributions[owner].tags.empty()) {
    return {evidence.inventory.target.machine};
  }
  std::vector<Machine> machines;
  for (const WheelTag& tag : evidence.inventory.distributions[owner].tags) {
    for (const Machine machine : {Machine::x86, Machine::x64, Machine::arm64}) {
      if (tag.platform == platform_tag(machine)) machines.push_back(machine);
    }
  }
  return machines;
}

/// Whether a word of the path names the machine, as in "bin/win-arm64/a.pyd" and "attach_x86.pyd".
bool is_labelled(std::string_view short_path, Machine machine) {
  std::string words(short_path);
  std::ranges::replace_if(words, [](char letter) { return letter == '-' || letter == '_' || letter == '.'; }, '/');
  if (machine == Machine::x86) return lies_in(words, Role::x86_folder);
  return lies_in(words, machine == Machine::x64 ? Role::x64_folder : Role::arm64_folder);
}

/// A build for another machine is deliberate if it says so or has a twin, and the distribution serves the target too.
bool is_spare(const Evidence& evidence, const Binary& binary, const std::vector<bool>& serves_target) {
  const DistributionId owner = evidence.owner(binary.file);
  if (owner != no_distribution && !serves_target[owner]) return false;
  return is_labelled(evidence.label(binary.file), binary.machine) ||
         std::ranges::any_of(evidence.catalog.named(evidence.name(binary.file)), [&](FileId twin) {
           return evidence.owner(twin) == owner &&
                  fits_machine(*evidence.binaries.find(twin), evidence.inventory.target.machine);
         });
}

std::vector<bool> distributions_that_serve_target(const Evidence& evidence) {
  std::vector<bool> serves(evidence.inventory.distributions.size());
  for (const Binary& binary : evidence.binaries) {
    const DistributionId owner = evidence.owner(binary.file);
    if (owner != no_distribution && fits_machine(binary, evidence.inventory.target.machine)) serves[owner] = true;
  }
  return serves;
}

std::string_view title_of_machine(const Binary& binary) {
  if (!binary.hybrid) return name_of(binary.machine);
  return binary.machine == Machine::x64 ? "ARM64EC, which only x64 processes on Arm can load" : "ARM64X";
}

Findings check_wrong_machine(const Evidence& evidence) {
  const Machine target = evidence.inventory.target.machine;
  const std::vector<bool> serves_target = distributions_that_serve_target(evidence);
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    if (!binary.damage.empty() || fits_machine(binary, target)) continue;
    Severity severity = Severity::error;
    const Need need = evidence.usage.need_of(binary.file);
    if (need == Need::optional && !is_pyd(evidence.path(binary.file))) {
      severity = Severity::warning;
    } else if (need != Need::required) {
      if (!is_pyd(evidence.path(binary.file)) || is_spare(evidence, binary, serves_target)) continue;
      const std::vector<Machine> promised = promised_machines(evidence, binary.file);
      const auto fits = [&](Machine machine) { return fits_machine(binary, machine); };
      if (promised.empty() || std::ranges::any_of(promised, fits)) severity = Severity::warning;
    }
    findings.push_back(evidence.about(binary.file, severity,
                                      fmt::format("{} is built for {}, but {} needs {}", evidence.label(binary.file),
                                                  title_of_machine(binary), platform_tag(target), name_of(target))));
  }
  return findings;
}

}  // namespace

extern const Rule wrong_machine{
    .info = {.id = "wrong-machine",
             .severity = Severity::error,
             .summary = "A binary is built for another processor than the platform tag says.",
             .details =
                 "It applies to every .pyd, and to a DLL that an import needs or that a function loads by its path. "
                 "The header decides, not the suffix. ARM64X fits only win_arm64, and ARM64EC no platform. "
                 "Executables, .NET assemblies, and spare builds that have a twin or name their machine in their path "
                 "are let be. In a wheel for any platform, a .pyd that no import needs gets a warning.",
             .symptom = "The load fails with WinError 193, \"%1 is not a valid Win32 application\".",
             .fix = "Build for the wheel's platform. When cross-compiling, pass the target to every part of the build.",
             .bad = "pkg-1.0-cp312-cp312-win_arm64.whl\n"
                    "  pkg/_core.pyd   built for x64",
             .good = "pkg-1.0-cp312-cp312-win_arm64.whl\n"
                     "  pkg/_core.pyd   built for arm64"},
    .check = check_wrong_machine};

}  // namespace dllscope::rules
