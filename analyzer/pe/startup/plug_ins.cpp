// A binary that loads plug-ins never names them. It lists a folder, and hands each file to LoadLibrary:
//
//     FindFirstFile(own_folder + "plugins\\*.dll")
//
// What gives it away is a string that names a folder of DLLs beside it. If its start-up code uses that string, lists a
// folder and loads a library, the plug-ins are taken to load. If the string only stands in its data, they may: the
// code can lie behind a virtual call, and another DLL can do the listing.
#include "analyzer/pe/startup/plug_ins.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/pe/contents/chunks.hpp"
#include "analyzer/pe/startup/clues.hpp"

namespace dllscope::pe {
namespace {

constexpr std::size_t most_plug_ins = 256;
constexpr std::size_t most_searched_folders = 8;
constexpr std::size_t most_examined_strings = 20'000;

bool lists_folder(std::string_view symbol) {
  static constexpr std::array<std::string_view, 3> names{"FindFirstFile*", "_findfirst*", "_wfindfirst*"};
  return matches_any(names, symbol);
}

bool any_calls(std::span<const CallGraph> graphs, bool (*is_wanted)(std::string_view)) {
  return std::ranges::any_of(graphs, [&](const CallGraph& graph) {
    return std::ranges::any_of(graph.functions, [&](const CallGraph::Function& function) {
      return std::ranges::any_of(function.calls, is_wanted, &CallGraph::Call::symbol);
    });
  });
}

class PlugInFinder {
 public:
  PlugInFinder(const input::Environment& environment, const Image& image)
      : environment_(&environment),
        image_(&image),
        own_folder_(parent_folder(environment.inventory().files[image.binary().file].path)) {}

  void search_code(const CallGraph& graph) {
    for (const CallGraph::Function& function : graph.functions) {
      for (const CodeReference reference : function.references) {
        if (!image_->is_code(reference.target)) examine(reference.target, Certainty::likely);
      }
    }
  }

  /// Reading all data is worth it only for the few binaries that have a folder of DLLs next to them.
  void search_data() {
    std::vector<std::string> patterns;
    for (const input::FolderEntry& entry : environment_->list(own_folder_)) {
      if (entry.file != no_file || patterns.size() == 2 * most_searched_folders) continue;
      if (dlls_in(join_path(own_folder_, entry.name)).empty()) continue;
      std::string wide;
      for (const char letter : entry.name) wide += {letter, '\0'};
      patterns.insert(patterns.end(), {std::string(entry.name), wide});
    }
    for (const Section& section : image_->binary().sections) {
      if (patterns.empty() || !is_data_section(section)) continue;
      for_each_chunk(*image_, section, [&](const Chunk& chunk) {
        for (const std::string& pattern : patterns) search_chunk(chunk, pattern);
      });
    }
  }

  std::vector<StartupLoad> take() { return std::move(found_); }

 private:
  void search_chunk(const Chunk& chunk, std::string_view pattern) {
    const std::string_view terminator("\0\0", pattern.back() == '\0' ? 2 : 1);
    for_each_match(chunk, pattern, [&](std::size_t at) {
      // The string may start a little earlier, as "%s\\plugins" does.
      for (std::size_t letters = 0; letters <= 3 && at >= letters * terminator.size(); ++letters) {
        const std::size_t start = at - letters * terminator.size();
        if (start < terminator.size() || chunk.bytes.substr(start - terminator.size()).starts_with(terminator))
          return examine(static_cast<std::uint32_t>(chunk.address + start), Certainty::possible);
      }
    });
  }

  void examine(std::uint32_t address, Certainty certainty) {
    if (++examined_ > most_examined_strings) return;
    std::string path = relative_path_at(*image_, address);
    std::string pattern = "*.dll";
    if (const std::string_view last = file_name(path); last.find('*') != std::string_view::npos) {
      if (last != "*" && last != "*.*") pattern = last;
      path.resize(path.size() - last.size());
    }
    const std::optional<std::string> folder = normalize_path(join_path(own_folder_, path));
    // A string such as "." or ".." has many other uses.
    if (!folder || path.find_first_not_of("./\\") == std::string::npos) return;
    if (equal_ignoring_case(*folder, own_folder_) || !seen_.insert(fold_case(*folder)).second) return;
    for (const std::string_view name : dlls_in(*folder, pattern)) {
      if (found_.size() == most_plug_ins) break;
      found_.push_back({.name = join_path(path, name), .kind = StartupLoad::Kind::listed, .certainty = certainty});
    }
  }

  [[nodiscard]] std::vector<std::string_view> dlls_in(std::string_view folder,
                                                      std::string_view pattern = "*.dll") const {
    std::vector<std::string_view> names;
    for (const input::FolderEntry& entry : environment_->list(folder)) {
      if (entry.file != no_file && matches_wildcard(pattern, entry.name)) names.push_back(entry.name);
    }
    return names;
  }

  const input::Environment* environment_;
  const Image* image_;
  std::string own_folder_;
  std::size_t examined_ = 0;
  /// Case-folded folders.
  StringSet seen_;
  std::vector<StartupLoad> found_;
};

}  // namespace

std::vector<StartupLoad> find_plug_ins(const input::Environment& environment, const Image& image,
                                       std::span<const CallGraph> starts) {
  PlugInFinder finder(environment, image);
  if (any_calls(starts, lists_folder) && any_calls(starts, is_load_library)) {
    for (const CallGraph& graph : starts) finder.search_code(graph);
  }
  finder.search_data();
  return finder.take();
}

}  // namespace dllscope::pe
