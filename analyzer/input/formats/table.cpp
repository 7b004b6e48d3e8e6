#include "analyzer/input/formats/table.hpp"

#include <algorithm>
#include <array>

#include "analyzer/input/formats/binaries.hpp"
#include "analyzer/input/formats/conda_package.hpp"
#include "analyzer/input/formats/embedded.hpp"
#include "analyzer/input/formats/folder.hpp"
#include "analyzer/input/formats/other_application.hpp"
#include "analyzer/input/formats/pyinstaller.hpp"
#include "analyzer/input/formats/wheel.hpp"

namespace dllscope::input {
namespace {

using platform::PathKind;

/// The special comes before the general.
constexpr std::array formats = {
    Format{.recognizes = is_wheel, .read = read_wheel, .is_package = true},
    Format{.recognizes = is_conda_archive, .read = read_conda_archive, .is_package = true},
    Format{.recognizes = is_pyinstaller_program, .read = read_pyinstaller_program},
    Format{.kind = PathKind::folder, .recognizes = is_pyinstaller_folder, .read = read_pyinstaller_folder},
    Format{.kind = PathKind::folder, .recognizes = is_embedded_python, .read = read_embedded_python},
    Format{.kind = PathKind::folder, .recognizes = is_other_application, .read = read_other_application},
    Format{.recognizes = is_binary, .read_together = read_binaries_beside},

    Format{.kind = PathKind::folder, .recognizes = is_conda_folder, .read = read_conda_folder, .is_package = true},
    Format{.kind = PathKind::folder, .recognizes = [](const std::string&) { return true; }, .read = read_folder},
};

}  // namespace

const Format* format_of(const std::string& path) {
  const bool is_folder = platform::path_kind(path) == PathKind::folder;
  const auto found = std::ranges::find_if(formats, [&](const Format& format) {
    return (format.kind == PathKind::folder) == is_folder && format.recognizes(path);
  });
  return found == formats.end() ? nullptr : &*found;
}

}  // namespace dllscope::input
