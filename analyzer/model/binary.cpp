#include "analyzer/model/binary.hpp"

#include <algorithm>
#include <utility>

namespace dllscope {

const Section* Binary::section_at(std::uint32_t address) const {
  const auto found = std::ranges::find_if(sections, [address](const Section& section) {
    return address >= section.virtual_address &&
           address - section.virtual_address < std::max(section.virtual_size, section.file_size);
  });
  return found == sections.end() ? nullptr : &*found;
}

std::optional<Export> Binary::find_export(const ImportedSymbol& symbol) const {
  return symbol.name.empty() ? exports.find(symbol.ordinal) : exports.find(symbol.name);
}

Binaries::Binaries(std::vector<Binary> binaries) : binaries_(std::move(binaries)) {
  std::ranges::sort(binaries_, {}, &Binary::file);
}

const Binary* Binaries::find(FileId file) const {
  const auto found = std::ranges::lower_bound(binaries_, file, {}, &Binary::file);
  return found != binaries_.end() && found->file == file ? &*found : nullptr;
}

bool fits_machine(const Binary& binary, Machine machine) {
  const bool is_arm64ec = binary.hybrid && binary.machine == Machine::x64;
  return binary.il_only || (binary.machine == machine && !is_arm64ec);
}

std::string name_of(const ImportedSymbol& symbol) {
  return symbol.name.empty() ? std::string("#").append(std::to_string(symbol.ordinal)) : symbol.name;
}

}  // namespace dllscope
