#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace dllscope::python::syntax {

/// An identifier and its hash. Like a string view, it does not own its text.
class Name {
 public:
  constexpr Name() : Name(std::string_view{}) {}
  constexpr Name(const char* text) : Name(std::string_view{text}) {}
  constexpr Name(std::string_view text) : data_(text.data()), size_(static_cast<std::uint32_t>(text.size())) {
    for (const char letter : text) hash_ = (hash_ ^ static_cast<unsigned char>(letter)) * fnv_prime;
  }

  [[nodiscard]] constexpr std::string_view text() const { return {data_, size_}; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr std::uint32_t hash() const { return hash_; }

  friend constexpr bool operator==(Name left, Name right) {
    return left.hash_ == right.hash_ && left.text() == right.text();
  }

 private:
  friend class Expression;
  constexpr Name(std::string_view text, std::uint32_t hash)
      : data_(text.data()), size_(static_cast<std::uint32_t>(text.size())), hash_(hash) {}

  static constexpr std::uint32_t fnv_offset = 2166136261U;
  static constexpr std::uint32_t fnv_prime = 16777619U;

  const char* data_;
  std::uint32_t size_;
  std::uint32_t hash_ = fnv_offset;
};

struct NameHash {
  std::size_t operator()(Name name) const noexcept { return name.hash(); }
};

}  // namespace dllscope::python::syntax
