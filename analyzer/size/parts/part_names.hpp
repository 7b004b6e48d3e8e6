#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/model/library.hpp"

namespace dllscope::size {

/// Says to which part of one binary a name belongs. An answer is empty if the name tells nothing.
class PartNames {
 public:
  /// `libraries` are those that the binary at this path is or holds.
  PartNames(std::string_view path, std::span<const Library> libraries);

  /// The library that the binary is, or else the stem of its file name.
  [[nodiscard]] const std::string& own() const { return own_; }
  [[nodiscard]] bool is_itself_a_library() const { return is_library_; }
  /// Whether the part is third-party code, and not merely a namespace or a folder of the binary's own.
  [[nodiscard]] bool is_library(std::string_view part) const;

  /// For the path of a static library, or nothing for an object outside any.
  [[nodiscard]] std::string of_archive(std::string_view archive, std::string_view object) const;
  /// For an export, or the name of a class in its run-time type information.
  [[nodiscard]] std::string of_symbol(std::string_view symbol) const;
  /// For any string: the path of a source file, or a message that uses a library's words.
  [[nodiscard]] std::string of_text(std::string_view text) const;

 private:
  [[nodiscard]] std::string by_word(std::string_view text, bool only_at_start) const;
  [[nodiscard]] std::string of_source_path(std::string_view path) const;
  /// A library of the binary that bears this name or alias.
  [[nodiscard]] std::string held_library(std::string_view name) const;

  std::string own_;
  bool is_library_ = false;
  StringSet held_;
  /// Each with its library, by their first byte.
  std::vector<std::vector<std::pair<std::string, std::string>>> words_;
};

/// The crate of Rust's standard library, and of those that it is built from.
inline constexpr std::string_view rust_standard_library = "rust-std";

}  // namespace dllscope::size
