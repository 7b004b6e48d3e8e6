// Resources form a tree of three levels: type, name and language. Windows loads a file whatever they hold, so a fault
// in them is no damage.
#include <LIEF/PE/ResourceData.hpp>
#include <LIEF/PE/ResourcesManager.hpp>
#include <LIEF/PE/resources/ResourceVersion.hpp>
#include <fmt/format.h>
#include <pugixml.hpp>

#include "analyzer/pe/tables/sparse_stream.hpp"
#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

constexpr int tree_levels = 3;
constexpr std::size_t most_resource_entries = 100'000;

/// LIEF follows a tree to any depth by recursion, so one that is nested a few thousand times would overflow the stack.
bool is_shallow(const Image& image, std::uint64_t root, std::uint64_t table, int levels, std::size_t& entries_left) {
  constexpr std::size_t number_of_name_entries = 12;
  constexpr std::size_t number_of_id_entries = 14;
  constexpr std::size_t first_entry = 16;
  constexpr std::uint32_t subdirectory_flag = 0x80000000;
  const std::size_t count = std::size_t{image.number<std::uint16_t>(table + number_of_name_entries)} +
                            image.number<std::uint16_t>(table + number_of_id_entries);
  if (levels == 0 || count > entries_left || image.stored_from(table).size < first_entry + 8 * count) return false;
  entries_left -= count;
  for (std::size_t entry = 0; entry < count; ++entry) {
    const auto child = image.number<std::uint32_t>(table + first_entry + 8 * entry + 4);
    if (child < subdirectory_flag) continue;
    const std::uint64_t offset = child - subdirectory_flag;
    if (offset >= image.stored_from(root).size || !is_shallow(image, root, root + offset, levels - 1, entries_left)) {
      return false;
    }
  }
  return true;
}

std::string text_in(const LIEF::PE::ResourceVersion& version, const std::string& key) {
  constexpr std::size_t longest_text = 256;
  if (version.string_file_info() == nullptr) return {};
  for (const LIEF::PE::ResourceStringTable& table : version.string_file_info()->children()) {
    if (const auto text = table.get(key)) return text->substr(0, std::min(text->find('\0'), longest_text));
  }
  return {};
}

std::string file_version_in(const LIEF::PE::ResourceVersion& version) {
  const auto& info = version.file_info();
  if (info.signature != LIEF::PE::ResourceVersion::fixed_file_info_t::SIGNATURE_VALUE) return {};
  return fmt::format("{}.{}.{}.{}", info.file_version_ms >> 16U, info.file_version_ms & 0xFFFFU,
                     info.file_version_ls >> 16U, info.file_version_ls & 0xFFFFU);
}

/// Windows takes a DLL's own manifest from the resource of this type and name.
const LIEF::PE::ResourceData* find_dll_manifest(const LIEF::PE::ResourceNode& tree) {
  constexpr std::uint32_t manifest_type = 24;
  constexpr std::uint32_t isolation_aware_manifest = 2;
  for (const LIEF::PE::ResourceNode& type : tree.childs()) {
    for (const LIEF::PE::ResourceNode& name : type.childs()) {
      if (type.id() != manifest_type || name.id() != isolation_aware_manifest) continue;
      for (const LIEF::PE::ResourceNode& language : name.childs()) {
        if (const auto* data = language.cast<LIEF::PE::ResourceData>()) return data;
      }
    }
  }
  return nullptr;
}

/// The child elements of this name, with any prefix.
std::vector<pugi::xml_node> elements_named(const std::vector<pugi::xml_node>& parents, std::string_view wanted) {
  std::vector<pugi::xml_node> elements;
  for (const pugi::xml_node parent : parents) {
    for (const pugi::xml_node child : parent.children()) {
      const std::string_view name = child.name();
      if (name.substr(name.find(':') + 1) == wanted) elements.push_back(child);
    }
  }
  return elements;
}

std::vector<std::string> assemblies_in(const LIEF::PE::ResourceData& manifest) {
  constexpr std::size_t most_assemblies = 64;
  pugi::xml_document document;
  document.load_buffer(manifest.content().data(), manifest.content().size());
  std::vector<pugi::xml_node> nodes{document.root()};
  for (const char* name : {"assembly", "dependency", "dependentAssembly", "assemblyIdentity"}) {
    nodes = elements_named(nodes, name);
  }
  std::vector<std::string> names;
  for (const pugi::xml_node identity : nodes) {
    if (names.size() < most_assemblies) names.emplace_back(identity.attribute("name").value());
  }
  return names;
}

}  // namespace

void read_resources(const Image& image, Extent directory, Binary& binary) {
  std::size_t entries_left = most_resource_entries;
  if (directory.size == 0 || !is_shallow(image, directory.start, directory.start, tree_levels, entries_left)) return;
  const std::unique_ptr<LIEF::PE::ResourceNode> tree = lief_resources(image, directory.start);
  if (!tree) return;
  const LIEF::PE::ResourcesManager resources(*tree);
  if (const LIEF::PE::ResourceData* manifest = find_dll_manifest(*tree)) binary.assemblies = assemblies_in(*manifest);
  const std::vector<LIEF::PE::ResourceVersion> versions = resources.version();
  if (versions.empty()) return;
  binary.file_version = file_version_in(versions.front());
  binary.product_name = text_in(versions.front(), "ProductName");
  binary.product_version = text_in(versions.front(), "ProductVersion");
}

}  // namespace dllscope::pe
