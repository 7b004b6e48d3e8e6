// A PDB is a small file system of streams. Its DBI stream lists the object files, and the ranges of each section that
// each of them gave. LLVM reads both. It is shown only the blocks that it asks for, as a PDB can have gigabytes.

#include "analyzer/size/parts/read_pdb.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <fmt/format.h>
#include <llvm/DebugInfo/PDB/Native/DbiStream.h>
#include <llvm/DebugInfo/PDB/Native/ISectionContribVisitor.h>
#include <llvm/DebugInfo/PDB/Native/PDBFile.h>
#include <llvm/Support/BinaryByteStream.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/size/parts/limits.hpp"

namespace dllscope::size {
namespace {

void require(llvm::Error error) {
  if (error) throw ReadError("it is no sound PDB: " + llvm::toString(std::move(error)));
}

/// LLVM needs the whole file at one address. Zeroed memory costs nothing until it is written, and only the blocks that
/// lead to the streams are.
class SparseCopy {
 public:
  explicit SparseCopy(input::ByteSource& source)
      : source_(&source), bytes_(static_cast<char*>(std::calloc(source.size() + 1, 1)), &std::free) {
    if (!bytes_) throw ReadError("there is not enough memory to read it");
  }

  [[nodiscard]] llvm::StringRef bytes() const { return {bytes_.get(), source_->size()}; }

  void load(std::uint64_t offset, std::uint64_t size) {
    if (offset > source_->size() || size > source_->size() - offset) throw ReadError("it is no PDB, or is cut short");
    source_->read(offset, {bytes_.get() + offset, size});
  }

 private:
  input::ByteSource* source_;
  std::unique_ptr<char, decltype(&std::free)> bytes_;
};

void read_directory(llvm::pdb::PDBFile& file, SparseCopy& copy) {
  copy.load(0, sizeof(llvm::msf::SuperBlock));
  require(file.parseFileHeaders());
  copy.load(file.getBlockMapOffset(), file.getBlockSize());
  // A block may be the one that holds this very list.
  const std::vector<std::uint32_t> blocks(file.getDirectoryBlockArray().begin(), file.getDirectoryBlockArray().end());
  for (const std::uint64_t block : blocks) copy.load(block * file.getBlockSize(), file.getBlockSize());
  require(file.parseStreamData());
}

/// LLVM's own view of a stream would fetch each record by itself, in an order that is slow in a wheel.
std::string read_stream(const llvm::pdb::PDBFile& file, std::uint32_t stream, input::ByteSource& source) {
  if (stream >= file.getNumStreams()) throw ReadError("it is no sound PDB: a stream is missing");
  const std::uint64_t size = file.getStreamByteSize(stream);
  if (size > std::min(limits::pdb_stream, source.size())) {
    throw ReadError(
        fmt::format("a stream is larger than the file, or than the limit of {}", format_size(limits::pdb_stream)));
  }
  std::string bytes;
  for (const std::uint32_t block : file.getStreamBlockList(stream)) {
    bytes += input::read_available(source, std::uint64_t{block} * file.getBlockSize(), file.getBlockSize());
  }
  if (bytes.size() < size) throw ReadError("it is cut short");
  bytes.resize(size);
  return bytes;
}

/// LLVM takes the sizes of the DBI stream's parts on trust, and the count of its modules.
void check_dbi_header(std::string_view dbi) {
  for (const std::size_t offset : {24, 28, 32, 36, 40, 48, 52}) {
    if (input::number_at<std::uint32_t>(dbi, offset) > dbi.size()) throw ReadError("its list of modules is damaged");
  }
}

class RangeCollector : public llvm::pdb::ISectionContribVisitor {
 public:
  RangeCollector(const Binary& binary, Contributions& result) : binary_(&binary), result_(&result) {}

  void visit(const llvm::pdb::SectionContrib2& contribution) override { visit(contribution.Base); }

  void visit(const llvm::pdb::SectionContrib& contribution) override {
    const std::size_t section = contribution.ISect;
    if (section == 0 || section > binary_->sections.size() || contribution.Imod >= result_->contributors.size()) return;
    if (contribution.Off < 0 || contribution.Size <= 0) return;
    result_->ranges.push_back(
        {binary_->sections[section - 1].virtual_address + static_cast<std::uint32_t>(contribution.Off),
         static_cast<std::uint32_t>(contribution.Size), contribution.Imod});
  }

 private:
  const Binary* binary_;
  Contributions* result_;
};

Contributions contributions_in(const llvm::pdb::DbiStream& dbi, const Binary& binary) {
  Contributions result;
  for (std::uint32_t at = 0; at < dbi.modules().getModuleCount(); ++at) {
    const llvm::pdb::DbiModuleDescriptor module = dbi.modules().getModuleDescriptor(at);
    const bool is_member = module.getObjFileName() != module.getModuleName();
    result.contributors.push_back({is_member ? module.getObjFileName().str() : "", module.getModuleName().str()});
  }
  RangeCollector collector(binary, result);
  dbi.visitSectionContributions(collector);
  return result;
}

}  // namespace

std::optional<PdbIdentity> pdb_identity_of(const pe::Image& image) {
  constexpr std::size_t name_offset = 24;
  for (const Extent& range : image.binary().debug_data) {
    const std::string entry = image.file().read(range.start, std::min(range.size, 4 * kib));
    if (!entry.starts_with("RSDS") || entry.size() < name_offset) continue;
    const std::string path = entry.substr(name_offset, entry.find('\0', name_offset) - name_offset);
    return PdbIdentity{entry.substr(4, 16), input::number_at<std::uint32_t>(entry, 20), std::string(file_name(path))};
  }
  return std::nullopt;
}

std::optional<Contributions> read_pdb(input::ByteSource& source, const PdbIdentity& identity, const Binary& binary) {
  if (source.size() > limits::pdb_file) {
    throw ReadError(fmt::format("it is larger than the limit of {}", format_size(limits::pdb_file)));
  }
  SparseCopy copy(source);
  llvm::BumpPtrAllocator allocator;
  llvm::pdb::PDBFile file("", std::make_unique<llvm::BinaryByteStream>(copy.bytes(), llvm::endianness::little),
                          allocator);
  read_directory(file, copy);

  const std::string info = read_stream(file, llvm::pdb::StreamPDB, source);
  if (info.size() < sizeof(llvm::pdb::InfoStreamHeader)) throw ReadError("it is no sound PDB: it has no GUID");
  if (info.substr(offsetof(llvm::pdb::InfoStreamHeader, Guid), identity.guid.size()) != identity.guid)
    return std::nullopt;

  const std::string bytes = read_stream(file, llvm::pdb::StreamDBI, source);
  check_dbi_header(bytes);
  llvm::pdb::DbiStream dbi(std::make_unique<llvm::BinaryByteStream>(bytes, llvm::endianness::little));
  require(dbi.reload(nullptr));
  // Tools that index the sources raise the age in the first stream, and leave this one.
  if (dbi.getAge() != identity.age) return std::nullopt;
  return contributions_in(dbi, binary);
}

}  // namespace dllscope::size
