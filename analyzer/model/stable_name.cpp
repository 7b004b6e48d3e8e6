#include "analyzer/model/stable_name.hpp"

#include <algorithm>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope {
namespace {

constexpr std::string_view digits = "0123456789";

/// "_core.cp311-win_amd64.pyd" gives "_core.pyd".
std::string without_python_tag(std::string name) {
  const std::size_t tag = name.rfind(".cp3");
  if (tag != std::string::npos && name.ends_with(".pyd")) name.replace(tag, std::string::npos, ".pyd");
  return name;
}

/// The length of the version or commit that starts at `at`, or 0. A lone digit in a word, as in "qt5core", is none.
std::size_t version_length(std::string_view text, std::size_t at) {
  const auto run = [&](std::size_t from, std::string_view letters) {
    return std::min(text.find_first_not_of(letters, from), text.size()) - from;
  };
  const char before = at == 0 ? '/' : text[at - 1];
  if (before == '-' && text[at] == 'g') {
    constexpr std::size_t shortest_commit = 7;
    const std::size_t commit = run(at + 1, "0123456789abcdef");
    return commit >= shortest_commit ? commit + 1 : 0;
  }
  const std::size_t number = run(at, digits);
  const bool dotted = text.substr(at + number).starts_with('.') && run(at + number + 1, digits) > 0;
  return number > 1 || dotted || before == '-' || before == '.' ? number : 0;
}

/// "gdal-3.9.1/libpng16.dll" gives "gdal-#/libpng#.dll".
std::string without_versions(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = version_length(text, at);
    if (length == 0) {
      plain += text[at++];
      continue;
    }
    if (plain.ends_with("#.") || plain.ends_with("#-")) plain.resize(plain.size() - 2);
    plain += '#';
    at += length;
  }
  return plain;
}

}  // namespace

std::string stable_name(std::string_view path) {
  const std::string name = plain_dll_name(path);
  if (name.ends_with(".whl")) return name.substr(0, name.find('-')) + ".whl";
  constexpr std::string_view site = "site-packages/";
  std::string folder = fold_case(path.substr(0, path.size() - file_name(path).size()));
  if (const std::size_t at = folder.find(site); at != std::string::npos) folder.erase(0, at + site.size());
  return without_versions(folder + without_python_tag(name));
}

}  // namespace dllscope
