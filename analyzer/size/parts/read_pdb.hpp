#pragma once

#include <optional>
#include <string>

#include "analyzer/input/byte_source.hpp"
#include "analyzer/pe/image.hpp"
#include "analyzer/size/parts/contribution.hpp"

namespace dllscope::size {

/// What ties a binary to its PDB.
struct PdbIdentity {
  /// 16 bytes.
  std::string guid;
  std::uint32_t age = 0;
  /// The PDB's file name when it was linked.
  std::string name;
};

/// From the CodeView entry of the debug directory. Throws ReadError.
std::optional<PdbIdentity> pdb_identity_of(const pe::Image& image);

/// The section contributions, whose `library` is the archive's path, or empty. Nothing if the PDB is of another build.
/// Throws ReadError.
std::optional<Contributions> read_pdb(input::ByteSource& source, const PdbIdentity& identity, const Binary& binary);

}  // namespace dllscope::size
