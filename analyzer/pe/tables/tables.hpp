#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analyzer/model/binary.hpp"
#include "analyzer/pe/image.hpp"
#include "analyzer/pe/tables/headers.hpp"

// The tables that the directories point at, as Microsoft's "PE Format" describes them. All functions throw ReadError.
namespace dllscope::pe {

struct ImportTables {
  std::vector<Import> imports;
  /// Where the DLLs' names stand.
  std::vector<std::uint32_t> name_addresses;
};

ImportTables read_imports(const Image& image, const Headers& headers);

ExportTable read_exports(const Image& image, Extent directory);

/// The names themselves, which an ExportTable does not keep, each with its address.
void for_each_export_name(const Image& image, Extent directory,
                          const std::function<void(std::string_view, std::uint32_t)>& visit);

/// Empty if there is none. Windows ignores it, so a fault in it is no damage.
std::string read_export_name(const Image& image, Extent directory);

/// Fills in what the resources say.
void read_resources(const Image& image, Extent directory, Binary& binary);

/// Fills in what the load configuration and the debug, .NET, resource and relocation directories say.
void read_small_tables(const Image& image, const Headers& headers, Binary& binary);

}  // namespace dllscope::pe
