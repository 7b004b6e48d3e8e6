// Binaries are first grouped by what their tables say, which costs nothing. Only those that the tables cannot tell
// apart are read and hashed.
#include "analyzer/size/duplicates.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include <tbb/parallel_for.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/pe/hashes.hpp"

namespace dllscope::size {
namespace {

using Copies = std::vector<const Binary*>;
using Groups = std::vector<Copies>;

/// Divides each group by a key, and keeps the parts that still have several members.
template <typename KeyOf>
Groups refine(const Groups& groups, KeyOf key_of) {
  Groups refined;
  for (const Copies& group : groups) {
    std::map<std::invoke_result_t<KeyOf, const Binary&>, Copies> parts;
    for (const Binary* binary : group) parts[key_of(*binary)].push_back(binary);
    for (auto& [key, part] : parts) {
      if (part.size() > 1) refined.push_back(std::move(part));
    }
  }
  return refined;
}

std::uint64_t code_size(const Binary& binary) {
  std::uint64_t size = 0;
  for (const Section& section : binary.sections) size += section.executable ? section.virtual_size : 0;
  return size;
}

auto shape_of(const Binary& binary) {
  return std::tuple(binary.machine, binary.entry_point, code_size(binary), binary.exports.size());
}

/// The exports and imports as one text, without the hashes in DLL names. It starts with the name that the DLL was
/// linked under: a copy keeps that, and two builds that only happen to have the same code do not share it.
std::string interface_of(const Binary& binary) {
  std::string text = plain_dll_name(binary.export_name) + '\n' + std::to_string(binary.exports.fingerprint());
  for (const Import& import : binary.imports) {
    text.append(1, '\n').append(plain_dll_name(import.name));
    for (const ImportedSymbol& symbol : import.symbols) text.append(1, '\0').append(name_of(symbol));
  }
  return text;
}

class Finder {
 public:
  Finder(const input::Environment& environment, std::vector<Diagnostic>& diagnostics)
      : environment_(&environment), diagnostics_(&diagnostics) {}

  std::vector<Duplicate> find(const Binaries& binaries) {
    Copies all;
    Copies libraries;
    for (const Binary& binary : binaries) {
      if (!binary.damage.empty()) continue;
      all.push_back(&binary);
      // Script launchers share their code and differ in what is appended, so programs count only if identical.
      if (binary.is_dll) libraries.push_back(&binary);
    }
    add(DuplicateKind::identical, identical(all));
    add(DuplicateKind::renamed, renamed(libraries));
    add(DuplicateKind::same_name, same_name(libraries));
    return std::move(found_);
  }

 private:
  using Hasher = std::function<pe::Hash(input::ByteSource&, const Binary&)>;

  [[nodiscard]] const File& file_of(const Binary& binary) const { return environment_->inventory().files[binary.file]; }

  Groups identical(const Copies& all) {
    Groups proven;
    Groups unproven;
    const auto outline = [&](const Binary& binary) { return std::tuple(file_of(binary).size, shape_of(binary)); };
    for (Copies& group : refine({all}, outline)) {
      // In a wheel, equal checksums and equal RECORD hashes settle it without inflating anything.
      const bool recorded = std::ranges::all_of(group, [&](const Binary* binary) {
        return file_of(*binary).crc32 && !file_of(*binary).recorded_sha256.empty();
      });
      (recorded ? proven : unproven).push_back(std::move(group));
    }
    Groups groups = refine(proven, [&](const Binary& binary) {
      return std::tuple(*file_of(binary).crc32, file_of(binary).recorded_sha256);
    });
    const auto whole = [](input::ByteSource& source, const Binary&) {
      return pe::hash_bytes(source, {0, source.size()});
    };
    std::ranges::move(refine_by_hash(unproven, whole), std::back_inserter(groups));
    return groups;
  }

  Groups renamed(const Copies& libraries) {
    Groups groups = refine(refine({libraries}, shape_of), interface_of);
    // Without code or without exports, a likeness says nothing: all empty DLLs have the same start-up code.
    groups = refine(groups, [&](const Binary& binary) {
      if (code_size(binary) == 0) return file_of(binary).path;
      return binary.exports.size() == 0 ? plain_dll_name(file_of(binary).path) : std::string{};
    });
    drop_known(groups);
    groups = refine_by_hash(groups, pe::hash_code);
    drop_known(groups);
    return groups;
  }

  Groups same_name(const Copies& libraries) {
    Groups groups = refine({libraries}, [&](const Binary& binary) {
      // Python loads an extension by its full path, so two of one name have nothing to do with each other.
      const std::string& path = file_of(binary).path;
      return std::tuple(binary.machine,
                        ends_with_ignoring_case(path, ".dll") ? fold_case(file_name(path)) : "/" + path);
    });
    drop_known(groups);
    return groups;
  }

  /// Files that cannot be read fall out.
  Groups refine_by_hash(const Groups& groups, const Hasher& hash) {
    Copies members;
    for (const Copies& group : groups) members.insert(members.end(), group.begin(), group.end());
    std::vector<pe::Hash> hashes(members.size());
    std::vector<std::optional<std::string>> errors(members.size());
    tbb::parallel_for(std::size_t{0}, members.size(), [&](std::size_t position) {
      try {
        hashes[position] = hash(*environment_->open(members[position]->file), *members[position]);
      } catch (const ReadError& error) {
        errors[position] = error.what();
      }
    });
    std::map<FileId, std::pair<pe::Hash, FileId>> keys;
    for (std::size_t position = 0; position < members.size(); ++position) {
      const Binary& binary = *members[position];
      keys[binary.file] = {hashes[position], errors[position] ? binary.file : no_file};
      if (errors[position]) diagnostics_->push_back({.path = file_of(binary).path, .message = *errors[position]});
    }
    return refine(groups, [&](const Binary& binary) { return keys.at(binary.file); });
  }

  /// Drops the groups whose members were all reported together already, under a closer kind.
  void drop_known(Groups& groups) const {
    const auto reported_in = [&](const Binary* binary) {
      const auto found = group_of_.find(binary->file);
      return found == group_of_.end() ? std::nullopt : std::optional(found->second);
    };
    std::erase_if(groups, [&](const Copies& group) {
      const std::optional<std::size_t> first = reported_in(group.front());
      return first && std::ranges::all_of(group, [&](const Binary* binary) { return reported_in(binary) == first; });
    });
  }

  void add(DuplicateKind kind, const Groups& groups) {
    for (const Copies& group : groups) {
      Duplicate duplicate{.kind = kind};
      std::uint64_t largest = 0;
      for (const Binary* binary : group) {
        duplicate.files.push_back(binary->file);
        duplicate.wasted += file_of(*binary).size;
        largest = std::max(largest, file_of(*binary).size);
        group_of_[binary->file] = found_.size();
      }
      duplicate.wasted -= largest;
      found_.push_back(std::move(duplicate));
    }
  }

  const input::Environment* environment_;
  std::vector<Diagnostic>* diagnostics_;
  std::vector<Duplicate> found_;
  /// The position in `found_` of the widest group that holds a file.
  std::map<FileId, std::size_t> group_of_;
};

}  // namespace

std::vector<Duplicate> find_duplicates(const input::Environment& environment, const Binaries& binaries,
                                       std::vector<Diagnostic>& diagnostics) {
  std::vector<Duplicate> duplicates = Finder(environment, diagnostics).find(binaries);
  const auto is_supporting = [&](FileId file) { return environment.inventory().files[file].supporting; };
  std::erase_if(duplicates,
                [&](const Duplicate& duplicate) { return std::ranges::all_of(duplicate.files, is_supporting); });
  std::ranges::sort(duplicates, [](const Duplicate& left, const Duplicate& right) {
    return std::tie(right.wasted, left.files, left.kind) < std::tie(left.wasted, right.files, right.kind);
  });
  return duplicates;
}

}  // namespace dllscope::size
