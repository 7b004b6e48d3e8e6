#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/loader/process.hpp"
#include "analyzer/loader/search_order.hpp"

namespace dllscope::loader {

/// Works out one load: finds the file, and binds the imports of every image that is new, as the loader would.
class Resolver {
 public:
  /// `call` has its name and kind, and its importer if compiled code makes it. `needs` are the symbols that the caller
  /// goes on to look up.
  static Attempt resolve(const Process& process, Link call, std::uint32_t flags, const Import* needs = nullptr);
  /// For an executable that starts, rather than one that is opened as a library.
  static Attempt resolve_program(const Process& process, FileId program);

 private:
  /// An image whose imports are being bound.
  struct PendingImage {
    const Binary* binary;
    std::size_t next_import = 0;
  };

  Resolver(const Process& process, std::uint32_t flags, std::string_view load_folder);

  void bind_imports();
  /// Adds the link, and maps its target if that is new. Returns the link's position.
  std::size_t follow(Link link, const SearchOrder& order);
  /// A DLL that is nowhere is only unknown if the importer's binaries come in a requirement that was not scanned.
  void credit_to_unscanned_binaries(Link& link) const;
  [[nodiscard]] SearchResult locate(std::string_view name, const SearchOrder& order) const;
  /// A manifest also serves the DLLs that its binary brings in, so its assemblies count for the rest of the load.
  void activate_assemblies(const Binary& binary);
  [[nodiscard]] FileId find_in_assemblies(std::string_view name) const;
  void bind_symbols(std::size_t link, const Import& import);
  void bind_stable_abi(std::size_t link, const Import& import);
  void bind_symbol(std::size_t link, ImportedSymbol symbol);
  std::size_t follow_forwarder(std::size_t link, std::string_view module);
  [[nodiscard]] const Binary* readable_target(std::size_t link) const;
  void fail(std::size_t link, LoadError error);
  Attempt finish();

  const Process* process_;
  const Catalog* catalog_;
  std::string load_folder_;
  SearchOrder order_;
  Attempt attempt_;
  std::vector<PendingImage> pending_;
  StringMap<Resolution> loaded_modules_;
  /// Environment paths.
  std::set<std::string> assembly_folders_;
  /// For each image that this load reaches, the link that first led to it.
  std::unordered_map<FileId, std::size_t> reached_by_;
  /// Forwarder links, by the forwarding image and the module that it names.
  std::unordered_map<FileId, StringMap<std::size_t>> forwarders_;
  std::optional<std::size_t> broken_link_;
  LoadError error_ = LoadError::module_not_found;
};

}  // namespace dllscope::loader
