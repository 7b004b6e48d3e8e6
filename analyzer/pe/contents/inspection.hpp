#pragma once

#include <functional>
#include <memory>

#include "analyzer/pe/contents/chunks.hpp"

namespace dllscope::pe {

/// Lets a later stage look into one binary while it is being read, so that a member of a wheel is inflated once.
class Inspection {
 public:
  Inspection() = default;
  Inspection(const Inspection&) = delete;
  Inspection& operator=(const Inspection&) = delete;
  virtual ~Inspection() = default;

  /// Called with each chunk of each data section, before the tables are read.
  virtual void search(const Chunk& chunk) = 0;
  /// Adds what it found to the image's binary, which is sound and has all its tables. May throw ReadError.
  virtual void finish(const Image& image, Binary& binary) = 0;
};

/// Called from any thread, once for each binary. It gives null for one that it has no interest in.
using StartInspection = std::function<std::unique_ptr<Inspection>(FileId)>;

}  // namespace dllscope::pe
