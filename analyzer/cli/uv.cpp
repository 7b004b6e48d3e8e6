// The only file through which dllscope reaches the network.
#include "analyzer/cli/uv.hpp"

#include <string>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/platform/files.hpp"
#include "analyzer/platform/host.hpp"
#include "analyzer/platform/process.hpp"
#include "analyzer/platform/temporary.hpp"

namespace dllscope::cli {
namespace {

std::string find_uv() {
  // pip puts it beside this program. On Windows that lies in Lib/site-packages/dllscope/bin, and uv in Scripts.
  const std::string own_folder(parent_folder(platform::program_path()));
  std::vector<std::string> folders{own_folder};
  if (matches_wildcard("*/site-packages/dllscope/bin", own_folder))
    folders.push_back(own_folder + "/../../../../Scripts");
  if (std::optional<std::string> path = platform::find_program("uv", folders)) return *std::move(path);
  throw UsageError(
      "--requirements and --resolve need uv, which is not on PATH. Run `pip install uv`, or install dllscope[uv].");
}

std::string uv_platform(Machine machine) {
  if (machine == Machine::x86) return "i686-pc-windows-msvc";
  return machine == Machine::arm64 ? "aarch64-pc-windows-msvc" : "x86_64-pc-windows-msvc";
}

std::vector<std::string> uv_arguments(const input::Order& order, const platform::TemporaryFolder& lists) {
  std::vector<std::string> arguments{
      "pip", "install", "--quiet", "--color=never", "--prefix=" + order.prefix,
      "--python-platform=" + uv_platform(order.target.machine), "--python-version=" + name_of(order.target.python),
      // uv builds an editable project in spite of --no-build, and would start the Python of a venv that lies here.
      "--no-build", "--no-editable", "--system", "--no-python-downloads", "--no-compile-bytecode",
      "--link-mode=hardlink"};
  for (const std::string& file : order.requirement_files) arguments.push_back("--requirements=" + file);
  const auto add_list = [&](const std::string& option, std::span<const std::string> lines) {
    if (lines.empty()) return;
    const std::string path = platform::child_path(lists.path(), option + ".txt");
    platform::replace_file(path, join(lines, "\n"));
    arguments.push_back(fmt::format("--{}={}", option, path));
  };
  add_list("requirements", order.requirements);
  add_list("excludes", order.present);
  return arguments;
}

/// uv wraps and indents its explanations.
std::string in_one_line(std::string_view output) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(output, '\n')) {
    if (!trim(line).empty()) lines.emplace_back(trim(line));
  }
  return lines.empty() ? "it gave no reason" : join(lines, " ");
}

}  // namespace

void install_with_uv(const input::Order& order) {
  for (const std::string& file : order.requirement_files) {
    if (!platform::is_file(file)) throw UsageError(fmt::format("--requirements {}: no such file", file));
  }
  const std::string uv = find_uv();
  const std::string target =
      fmt::format("Python {} on {}", name_of(order.target.python), name_of(order.target.machine));
  tell_user(fmt::format("fetching the requirements for {} with uv", target));
  try {
    const platform::TemporaryFolder lists;
    const platform::Outcome outcome = platform::run_program(uv, uv_arguments(order, lists));
    if (outcome.succeeded) return;
    throw UsageError(
        fmt::format("uv could not fetch wheels of the requirements for {}: {}", target, in_one_line(outcome.output)));
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot run {}: {}", uv, error.what()));
  }
}

}  // namespace dllscope::cli
