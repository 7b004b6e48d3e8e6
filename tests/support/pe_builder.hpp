#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzer/model/target.hpp"

namespace dllscope::testing {

struct ImportSpec {
  std::string dll;
  /// "#7" imports by ordinal.
  std::vector<std::string> symbols = {"f"};
  bool delay = false;
};

struct ExportSpec {
  /// Empty for an export by ordinal alone. Ordinals count from 1, in the order given.
  std::string name;
  /// It lies in .rdata rather than .text.
  bool data = false;
  /// "other.symbol" or "other.#7".
  std::string forwarder;
  /// Where it lies in the code or the data.
  std::uint32_t offset = 0;
};

struct SectionSpec {
  std::string name;
  std::string contents;
  /// 0 takes the size of the contents.
  std::uint32_t virtual_size = 0;
  bool executable = false;
  bool writable = false;
};

/// A PE file, described so that a reader can review it.
struct PeSpec {
  std::vector<ImportSpec> imports;
  std::vector<ExportSpec> exports = {{.name = "f"}};
  Machine machine = Machine::x64;
  bool is_dll = true;
  /// The contents of .text, and the start of .rdata.
  std::string code = "\xC3";
  std::string data;
  std::vector<SectionSpec> sections;
  /// Such as "14.40.33810.0". Empty for no version resource.
  std::string file_version;
  /// The text of the DLL's manifest. It takes the place of the version resource.
  std::string manifest;
  std::uint8_t linker_minor = 29;
  std::uint16_t dependent_load_flags = 0;
  /// Records in a COFF symbol table.
  std::uint32_t coff_symbols = 0;
  std::string certificate;
  std::string overlay;
  /// The payload of one debug entry.
  std::string debug_data;
  /// The rows of the exception table: start, end and unwind information, three addresses each.
  std::vector<std::uint32_t> function_table;
  std::uint32_t entry_point = 0;
  bool relocations = false;
  bool static_tls = false;
  bool il_only = false;
  bool hybrid = false;
  std::string export_name = "built.dll";
};

// Every section starts on a page. They come in this order: .text, .rdata, those of the spec, .rsrc, .reloc.
inline constexpr std::uint64_t pe_image_base = 0x10000000;
inline constexpr std::uint32_t pe_page = 0x1000;
/// The file offsets of the headers, for tests that damage them.
inline constexpr std::uint32_t pe_file_header = 0x44;
inline constexpr std::uint32_t pe_optional_header = 0x58;

/// The `size` lowest bytes of `value`, the least significant first.
std::string little_endian(std::uint64_t value, std::size_t size = 4);

/// The bytes of the file.
std::string build_pe(const PeSpec& spec = {});

}  // namespace dllscope::testing
