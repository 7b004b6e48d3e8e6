#pragma once

#include <map>
#include <memory>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/pe/code/code.hpp"

namespace dllscope::pe {

bool imports_python(const Binary& binary);

/// The binaries that import Python and whose code we can read, by case-folded file name.
using PythonUsers = StringMap<std::vector<const Binary*>>;
PythonUsers find_python_users(const Inventory& inventory, const Binaries& binaries);

/// Opens binaries as a walk reaches them, and follows calls into other DLLs that use Python.
class LinkedCode {
 public:
  struct Function {
    Code* code = nullptr;
    std::uint32_t start = 0;
  };

  /// Both arguments must outlive it.
  LinkedCode(const input::Environment& environment, const PythonUsers& python_users)
      : environment_(&environment), python_users_(&python_users) {}

  [[nodiscard]] const input::Environment& environment() const { return *environment_; }

  // These throw ReadError.
  Code& open(const Binary& binary);
  /// No code if the function lies in a DLL that is absent or does not use Python.
  Function follow(const Binary& importer, const ImportedFunction& imported);

 private:
  [[nodiscard]] const Binary* find_provider(const Binary& importer, const Import& dll) const;

  const input::Environment* environment_;
  const PythonUsers* python_users_;
  std::map<FileId, std::unique_ptr<Code>> open_;
  std::map<const Import*, const Binary*> providers_;
};

}  // namespace dllscope::pe
