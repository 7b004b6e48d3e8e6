// Lays out a PE file as Microsoft's "PE Format" describes it. All tables go into .rdata, after the spec's data.
#include "tests/support/pe_builder.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "analyzer/base/text.hpp"

namespace dllscope::testing {
namespace {

constexpr std::uint32_t file_alignment = 0x200;

enum Directory : std::uint8_t {
  export_directory = 0,
  import_directory = 1,
  resource_directory = 2,
  exception_directory = 3,
  certificate_directory = 4,
  relocation_directory = 5,
  debug_directory = 6,
  tls_directory = 9,
  load_config_directory = 10,
  delay_directory = 13,
  clr_header_directory = 14,
};

std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

std::string padded(std::string text, std::size_t unit) {
  text.resize(round_up(text.size(), unit));
  return text;
}

std::string fields(std::initializer_list<std::uint64_t> values, std::size_t size = 4) {
  std::string bytes;
  for (const std::uint64_t value : values) bytes += little_endian(value, size);
  return bytes;
}

/// Three levels of one entry each: type, name and language.
std::string lone_resource(std::uint32_t type, std::uint32_t name, const std::string& data, std::uint32_t address) {
  constexpr std::uint32_t subfolder = 0x80000000;
  const auto folder = [](std::uint32_t id, std::uint32_t target) { return fields({0, 0, 0, 0x10000, id, target}); };
  return folder(type, subfolder | 24U) + folder(name, subfolder | 48U) + folder(1033, 72) +
         fields({address + 88, data.size(), 0, 0}) + data;
}

std::string version_resource(const std::string& version, std::uint32_t address) {
  std::array<std::uint64_t, 4> parts{};
  std::size_t part = 0;
  for (const std::string_view number : split(version, '.')) parts.at(part++) = std::stoul(std::string(number));
  std::string info = fields({92, 52, 0}, 2);
  for (const char letter : std::string_view("VS_VERSION_INFO")) info += little_endian(letter, 2);
  info += fields({0, 0xFEEF04BD, 0x10000, parts[0] << 16U | parts[1], parts[2] << 16U | parts[3]});
  info.resize(92);
  return lone_resource(16, 1, info, address);
}

class Builder {
 public:
  explicit Builder(const PeSpec& spec) : spec_(&spec), pointer_size_(spec.machine == Machine::x86 ? 4 : 8) {
    headers_size_ = static_cast<std::uint32_t>(round_up(0x148 + 40 * (spec.sections.size() + 4), file_alignment));
    next_address_ = static_cast<std::uint32_t>(round_up(headers_size_, pe_page));
    code_address_ = next_address_;
  }

  std::string build() {
    add_section({.name = ".text", .contents = spec_->code, .executable = true});
    data_address_ = next_address_;
    data_ = padded(spec_->data + '\0', 8);
    add_exports();
    add_imports(false);
    add_imports(true);
    add_small_tables();
    add_section({.name = ".rdata", .contents = data_});
    for (const SectionSpec& section : spec_->sections) add_section(section);
    if (!spec_->manifest.empty()) {
      add_table_section(resource_directory, ".rsrc", lone_resource(24, 2, spec_->manifest, next_address_));
    } else if (!spec_->file_version.empty()) {
      add_table_section(resource_directory, ".rsrc", version_resource(spec_->file_version, next_address_));
    }
    if (spec_->relocations) add_table_section(relocation_directory, ".reloc", fields({data_address_, 12, 0}));
    add_unmapped_parts();
    std::string file = file_header() + optional_header() + section_table_;
    file.resize(headers_size_);
    return file + body_;
  }

 private:
  /// Appends to .rdata, and returns the address.
  std::uint32_t put(std::string_view bytes) {
    data_ = padded(std::move(data_), 8);
    data_ += bytes;
    return data_address_ + static_cast<std::uint32_t>(data_.size() - bytes.size());
  }

  std::uint32_t put_text(const std::string& text) { return put(text + '\0'); }
  void put_table(Directory directory, std::string_view bytes) { directories_[directory] = {put(bytes), bytes.size()}; }

  void add_section(const SectionSpec& section) {
    std::string name = section.name;
    if (name.size() > 8) {
      name = std::string("/").append(std::to_string(4 + long_names_.size()));
      long_names_ += section.name + '\0';
    }
    name.resize(8);
    const std::string contents = padded(section.contents, file_alignment);
    const std::size_t size = section.virtual_size != 0 ? section.virtual_size : section.contents.size();
    const std::uint32_t flags =
        (section.executable ? 0x60000020U : 0x40000040U) | (section.writable ? 0x80000000U : 0U);
    const std::size_t offset = contents.empty() ? 0 : headers_size_ + body_.size();
    section_table_ += name + fields({size, next_address_, contents.size(), offset, 0, 0, 0, flags});
    body_ += contents;
    next_address_ += static_cast<std::uint32_t>(round_up(std::max<std::size_t>(size, 1), pe_page));
  }

  void add_table_section(Directory directory, const std::string& name, const std::string& contents) {
    directories_[directory] = {next_address_, contents.size()};
    add_section({.name = name, .contents = contents});
  }

  void add_exports() {
    if (spec_->exports.empty()) return;
    const std::uint32_t start = put(std::string(40, '\0'));
    std::string addresses;
    std::vector<std::pair<std::string, std::size_t>> named;
    for (const ExportSpec& entry : spec_->exports) {
      if (!entry.name.empty()) named.emplace_back(entry.name, addresses.size() / 4);
      const std::uint32_t address = (entry.data ? data_address_ : code_address_) + entry.offset;
      addresses += little_endian(entry.forwarder.empty() ? address : put_text(entry.forwarder));
    }
    std::ranges::sort(named);
    std::string names;
    std::string ordinals;
    for (const auto& [name, position] : named) {
      names += little_endian(put_text(name));
      ordinals += little_endian(position, 2);
    }
    const std::string header = fields({0, 0, 0, put_text(spec_->export_name), 1, spec_->exports.size(), named.size(),
                                       put(addresses), put(names), put(ordinals)});
    data_.replace(start - data_address_, header.size(), header);
    directories_[export_directory] = {start, data_address_ + data_.size() - start};
  }

  std::string thunks(const ImportSpec& import) {
    const std::uint64_t by_ordinal = std::uint64_t{1} << (8 * pointer_size_ - 1);
    std::string table;
    for (const std::string& symbol : import.symbols) {
      const std::uint64_t thunk =
          symbol.starts_with('#') ? by_ordinal | std::stoul(symbol.substr(1)) : put_text(std::string(2, '\0') + symbol);
      table += little_endian(thunk, pointer_size_);
    }
    return table + little_endian(0, pointer_size_);
  }

  void add_imports(bool delay) {
    std::string descriptors;
    for (const ImportSpec& import : spec_->imports) {
      if (import.delay != delay) continue;
      const std::string table = thunks(import);
      const std::uint32_t name = put_text(import.dll);
      descriptors += delay ? fields({1, name, put(little_endian(0, 8)), put(table), put(table), 0, 0, 0})
                           : fields({put(table), 0, 0, name, put(table)});
    }
    if (descriptors.empty()) return;
    put_table(delay ? delay_directory : import_directory, descriptors + std::string(delay ? 32 : 20, '\0'));
  }

  [[nodiscard]] std::string load_config(std::uint64_t hybrid_metadata) const {
    const bool is_pe32_plus = pointer_size_ == 8;
    std::string config = little_endian(is_pe32_plus ? 0x140 : 0xC0);
    config.resize(is_pe32_plus ? 0x140 : 0xC0);
    config.replace(is_pe32_plus ? 0x4E : 0x36, 2, little_endian(spec_->dependent_load_flags, 2));
    return config.replace(is_pe32_plus ? 0xC8 : 0x7C, pointer_size_, little_endian(hybrid_metadata, pointer_size_));
  }

  void add_small_tables() {
    if (spec_->dependent_load_flags != 0 || spec_->hybrid) {
      put_table(load_config_directory, load_config(spec_->hybrid ? pe_image_base + put(padded("\1", 128)) : 0));
    }
    if (!spec_->debug_data.empty()) {
      const std::uint32_t address = put(spec_->debug_data);
      const std::size_t offset = headers_size_ + body_.size() + address - data_address_;
      put_table(debug_directory, fields({0, 0, 0, 2, spec_->debug_data.size(), address, offset}));
    }
    std::string functions;
    for (const std::uint32_t address : spec_->function_table) functions += little_endian(address);
    if (!functions.empty()) put_table(exception_directory, functions);
    if (spec_->static_tls) put_table(tls_directory, std::string(4 * pointer_size_ + 8, '\0'));
    if (spec_->il_only) put_table(clr_header_directory, padded(fields({72, 0x50002, 0, 0, 1}), 72));
  }

  void add_unmapped_parts() {
    if (spec_->coff_symbols > 0 || !long_names_.empty()) {
      symbols_offset_ = headers_size_ + static_cast<std::uint32_t>(body_.size());
      body_ += std::string(18 * std::size_t{spec_->coff_symbols}, '\0') + little_endian(4 + long_names_.size());
      body_ += long_names_;
    }
    body_ += spec_->overlay;
    if (spec_->certificate.empty()) return;
    directories_[certificate_directory] = {headers_size_ + body_.size(), spec_->certificate.size()};
    body_ += spec_->certificate;
  }

  [[nodiscard]] std::uint16_t machine_code() const {
    if (spec_->machine == Machine::x86) return 0x14C;
    if (spec_->machine == Machine::x64) return 0x8664;
    return spec_->machine == Machine::arm64 ? 0xAA64 : 0x200;
  }

  [[nodiscard]] std::string file_header() const {
    return padded("MZ", 0x3C) + little_endian(0x40) + padded("PE", 4) +
           fields({machine_code(), section_table_.size() / 40}, 2) + fields({0, symbols_offset_, spec_->coff_symbols}) +
           fields({pointer_size_ == 8 ? 240U : 224U, spec_->is_dll ? 0x2022U : 0x22U}, 2);
  }

  [[nodiscard]] std::string optional_header() const {
    const bool is_pe32_plus = pointer_size_ == 8;
    std::string header = little_endian(is_pe32_plus ? 0x20B : 0x10B, 2) + fields({14, spec_->linker_minor}, 1);
    header += fields({0, 0, 0, spec_->entry_point, code_address_});
    header += is_pe32_plus ? little_endian(pe_image_base, 8) : fields({data_address_, pe_image_base});
    header += fields({pe_page, file_alignment, 6, 0, 6, 0, next_address_, headers_size_, 0}) + fields({3, 0x160}, 2);
    header += fields({0x100000, 0x1000, 0x100000, 0x1000}, pointer_size_) + fields({0, directories_.size()});
    for (const auto& [address, size] : directories_) header += fields({address, size});
    return header;
  }

  const PeSpec* spec_;
  std::size_t pointer_size_;
  std::uint32_t headers_size_ = 0;
  std::uint32_t next_address_ = 0;
  std::uint32_t code_address_ = 0;
  std::uint32_t data_address_ = 0;
  std::uint32_t symbols_offset_ = 0;
  std::array<std::pair<std::uint64_t, std::uint64_t>, 16> directories_{};
  std::string data_;
  std::string section_table_;
  std::string long_names_;
  /// All that follows the headers.
  std::string body_;
};

}  // namespace

std::string little_endian(std::uint64_t value, std::size_t size) {
  std::string bytes;
  for (; bytes.size() < size; value >>= 8U) bytes += static_cast<char>(value & 0xFFU);
  return bytes;
}

std::string build_pe(const PeSpec& spec) { return Builder(spec).build(); }

}  // namespace dllscope::testing
