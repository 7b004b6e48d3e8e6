#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// MAX_PATH, without the final NUL.
constexpr std::size_t longest = 259;
constexpr std::size_t assumed_site_length = 100;
constexpr std::string_view site_folder = "/Lib/site-packages";

/// In UTF-16 units, as Windows counts.
std::size_t windows_length(std::string_view text) {
  std::size_t length = 0;
  for (const unsigned char byte : text) length += (byte & 0xC0U) == 0x80 ? 0 : byte >= 0xF0 ? 2 : 1;
  return length;
}

Findings check_long_path(const Evidence& evidence) {
  std::vector<std::pair<std::size_t, FileId>> too_long;
  for (FileId file = 0; file < evidence.inventory.files.size(); ++file) {
    const std::size_t prefix = assumed_site_length - (evidence.is_outside_site_packages(file) ? site_folder.size() : 0);
    const std::size_t length = prefix + 1 + windows_length(evidence.label(file));
    if (length > longest) too_long.emplace_back(length, file);
  }
  std::ranges::stable_sort(too_long, std::greater{}, [](const auto& entry) { return entry.first; });

  Findings findings;
  for (const auto& [length, file] : too_long) {
    findings.push_back(evidence.about(
        file, Severity::warning,
        fmt::format("{} has {} characters once installed, over the limit of {}, assuming {} for site-packages",
                    evidence.label(file), length, longest, assumed_site_length),
        "length"));
  }
  return findings;
}

}  // namespace

extern const Rule long_path{
    .info = {.id = "long-path",
             .severity = Severity::warning,
             .summary = "An installed path passes 259 characters.",
             .details = "Windows refuses longer paths unless an administrator has turned them "
                        "on. The path of site-packages is assumed to have 100 characters.",
             .symptom = "The installation stops with \"No such file or directory\".",
             .fix = "Shorten the folder names, or leave the files out.",
             .bad = "pkg/third_party/kernels/generated/.../gemm_f16_f16_f32_tensor_op_128x128.h   187 characters",
             .good = "pkg/kernels/gemm_f16_128x128.h"},
    .check = check_long_path,
    .merges = true};

}  // namespace dllscope::rules
