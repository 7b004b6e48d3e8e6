#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// Microsoft, "Naming files, paths, and namespaces". A suffix changes nothing, nor do spaces before it.
bool names_device(std::string_view name) {
  static constexpr std::array<std::string_view, 6> devices{"con", "prn", "aux", "nul", "conin$", "conout$"};
  static constexpr std::array<std::string_view, 3> superscripts{"\xC2\xB9", "\xC2\xB2", "\xC2\xB3"};
  constexpr std::size_t longest_device = 7;
  name = name.substr(0, name.find('.'));
  name = name.substr(0, name.find_last_not_of(' ') + 1);
  if (name.size() > longest_device) return false;
  const std::string stem = fold_case(name);
  if (!stem.starts_with("com") && !stem.starts_with("lpt")) return std::ranges::count(devices, stem) != 0;
  const std::string_view number = std::string_view(stem).substr(3);
  return (number.size() == 1 && number[0] >= '1' && number[0] <= '9') || std::ranges::count(superscripts, number) != 0;
}

bool has_forbidden_character(std::string_view name) {
  return std::ranges::any_of(name, [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' || letter == '<' || letter == '>' || letter == ':' ||
           letter == '"' || letter == '|' || letter == '?' || letter == '*';
  });
}

/// Goes on from the name. Empty for one that Windows keeps.
std::string_view fault_of_name(std::string_view name) {
  if (names_device(name)) return "is the name of a device on Windows";
  if (has_forbidden_character(name)) return "has a character that Windows forbids in a name";
  return name.ends_with('.') || name.ends_with(' ') ? "ends in a dot or a space, which Windows drops" : "";
}

Findings check_reserved_name(const Evidence& evidence) {
  Findings findings;
  for (FileId file = 0; file < evidence.inventory.files.size(); ++file) {
    for (const std::string_view name : split(evidence.path(file), '/')) {
      const std::string_view fault = fault_of_name(name);
      if (fault.empty()) continue;
      const bool stops_install =
          evidence.inventory.is_of_packages() && (names_device(name) || has_forbidden_character(name));
      findings.push_back(evidence.about(file, stops_install ? Severity::error : Severity::warning,
                                        fmt::format("In {}, \"{}\" {}", evidence.label(file), name, fault), name));
      break;
    }
  }
  return findings;
}

}  // namespace

extern const Rule reserved_name{
    .info = {.id = "reserved-name",
             .severity = Severity::error,
             .summary = "A file or folder has a name that Windows does not allow.",
             .details = "CON, PRN, AUX, NUL, COM1 to COM9 and LPT1 to LPT9 are devices, with any suffix, and a name "
                        "cannot hold a colon, a quote, a wildcard, a bar or an angle bracket. It is a warning for a "
                        "final dot or space, and for a file that is installed already.",
             .symptom = "pip refuses the wheel, or the file is installed under another name.",
             .fix = "Rename the file or folder.",
             .bad = "pkg/aux.py",
             .good = "pkg/helpers.py"},
    .check = check_reserved_name,
    .merges = true};

}  // namespace dllscope::rules
