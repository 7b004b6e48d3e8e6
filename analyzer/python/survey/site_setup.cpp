#include "analyzer/python/survey/site_setup.hpp"

#include <optional>
#include <utility>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"

namespace dllscope::python {
namespace {

class SiteReader {
 public:
  explicit SiteReader(const input::Environment& environment) : environment_(&environment) {}

  SiteSetup read() && {
    if (const std::optional<Application>& application = environment_->inventory().application) {
      for (const std::string& folder : application->search_path) add_folder(folder);
      if (!application->imports_site) return std::move(setup_);
    } else if (environment_->find("Lib/os.py") != no_file) {
      for (const char* folder : {"DLLs", "Lib"}) add_folder(folder);
    }
    for (const std::string& site : environment_->inventory().site_folders) {
      add_folder(site);
      for (const input::FolderEntry& entry : environment_->list(site)) {
        if (entry.file == no_file || entry.name.starts_with('.')) continue;
        if (entry.name.ends_with(".pth") || entry.name.ends_with(".start")) read(entry.file, site);
      }
    }
    return std::move(setup_);
  }

 private:
  void add_folder(const std::optional<std::string>& folder) {
    if (folder && environment_->is_folder(*folder) && known_.insert(fold_case(*folder)).second) {
      setup_.folders.push_back(*folder);
    }
  }

  void add_entry_point(Place where, std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos && !line.starts_with('#'))
      setup_.imports.push_back({where, std::string("import ").append(line.substr(0, colon))});
  }

  void read(FileId file, const std::string& site) try {
    const std::string text = decode_text(environment_->read(file));
    const bool lists_entry_points = environment_->inventory().files[file].path.ends_with(".start");
    Place where{.file = file};
    for (const std::string_view line : split(text, '\n')) {
      ++where.line;
      if (lists_entry_points) {
        add_entry_point(where, trim(line));
      } else if (line.starts_with("import ") || line.starts_with("import\t")) {
        setup_.imports.push_back({where, std::string(line)});
      } else if (!line.starts_with('#')) {
        add_folder(line.find(':') == 1 ? to_environment_path(trim(line)) : normalize_path(join_path(site, trim(line))));
      }
    }
  } catch (const ReadError& error) {
    setup_.diagnostics.push_back({environment_->inventory().files[file].path, error.what()});
  }

  const input::Environment* environment_;
  SiteSetup setup_;
  StringSet known_;
};

}  // namespace

SiteSetup read_site_setup(const input::Environment& environment) { return SiteReader(environment).read(); }

}  // namespace dllscope::python
