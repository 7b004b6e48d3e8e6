#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dllscope::identify {

/// A place where a library's version may stand.
struct VersionSource {
  enum class Kind : std::uint8_t {
    /// Anywhere in the data.
    text,
    /// The product's version and name in the version resource.
    resource,
    product_name,
    /// What an export gives: a string, a packed number, or three numbers through its arguments.
    exported_text,
    exported_number,
    exported_arguments,
    /// A string that is nothing but a version, close to the library's marks.
    nearby,
  };

  Kind kind = Kind::text;
  /// Its groups are the version's parts.
  std::string_view regex;
  /// An export's name, or a wildcard for some of the row's exports.
  std::string_view symbol;
  /// For a packed number: what each part after the first counts up to. A part behind a slash is left out.
  std::vector<std::string_view> radixes;
  /// For `nearby`: the greatest distance, in bytes.
  std::uint64_t reach = 0;
};

/// Something in a binary's data that only this library puts there.
struct Mark {
  std::string regex;
  /// If set, the groups are the version's parts.
  bool shows_version = false;
};

/// All that the rows say of one library. docs/library-rows.md explains each field.
struct KnownLibrary {
  std::string_view name;
  std::string_view purl;
  /// "vendor:product"
  std::string_view cpe;
  std::vector<std::string_view> aliases;

  std::vector<std::string_view> files;
  std::vector<std::string_view> exports;
  std::vector<Mark> marks;
  std::vector<std::string_view> hides;
  std::vector<std::string_view> ports;
  std::vector<VersionSource> versions;
  /// A regular expression, whose group says which build of the library it is.
  std::string_view variant;
  /// No real binary of it was at hand.
  bool untried = false;
};

/// The result points into `text`. Throws std::logic_error for a row that it does not understand.
std::vector<KnownLibrary> read_rows(std::string_view text);

/// From the rows that are compiled in.
std::span<const KnownLibrary> known_libraries();

/// By its name or an alias, whatever the letter case, the punctuation and a leading "lib". Null if there is none.
const KnownLibrary* find_known_library(std::string_view name);

/// The spelling under which names are compared: "libjpeg-turbo" gives "jpegturbo".
std::string comparable_name(std::string_view name);

}  // namespace dllscope::identify
