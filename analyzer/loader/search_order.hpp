#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/loader/process.hpp"
#include "analyzer/model/link.hpp"

namespace dllscope::loader {

struct SearchResult {
  Resolution resolution;
  /// Nothing was found, but a file of that name was passed over since it is for another machine.
  bool wrong_machine = false;
};

/// The folders that one load searches, as in Microsoft's "Dynamic-link library search order". One list serves every
/// image that the load maps: a dependency's own folder is never added.
class SearchOrder {
 public:
  /// `load_folder` is the Windows path of the folder of the file that the call named, if it named one.
  SearchOrder(const Process& process, std::uint32_t flags, std::string_view load_folder);

  /// For a case-folded name, or a relative path.
  [[nodiscard]] SearchResult find(std::string_view name) const;
  /// For a case-folded absolute path, which no folder affects.
  [[nodiscard]] SearchResult find_at(std::string_view path) const;

 private:
  enum class Contents : std::uint8_t { scanned_files, python, python_dlls, system, unknown };
  struct Folder {
    Route route;
    Contents contents;
    /// An environment path, or a label.
    std::string name;
  };

  [[nodiscard]] static Folder folder_at(std::string_view windows_path, Route route);
  [[nodiscard]] static std::vector<std::string> labels_of(const std::vector<Folder>& folders);
  void add_application_folder();
  [[nodiscard]] SearchResult search(const std::vector<Folder>& folders, std::string_view name) const;
  [[nodiscard]] std::optional<Resolution> look_in(const Folder& folder, std::string_view name,
                                                  bool& wrong_machine) const;

  const Process* process_;
  const Target* target_;
  std::vector<Folder> folders_;
};

}  // namespace dllscope::loader
