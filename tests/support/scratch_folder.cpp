#include "tests/support/scratch_folder.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <system_error>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "analyzer/base/paths.hpp"

namespace dllscope::testing {
namespace {

namespace fs = std::filesystem;

fs::path from_utf8(std::string_view path) { return std::u8string(path.begin(), path.end()); }

}  // namespace

ScratchFolder::ScratchFolder(const FileContents& files) {
  const std::u8string temporary = fs::canonical(fs::temp_directory_path()).generic_u8string();
  std::random_device random;
  do {
    root_ = fmt::format("{}/dllscope-test-{:x}", std::string(temporary.begin(), temporary.end()), random());
    native_root_ = from_utf8(root_);
  } while (!fs::create_directory(native_root_));
  for (const auto& [relative, contents] : files) write(relative, contents);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(native_root_, ignored);
}

std::string ScratchFolder::path(std::string_view relative) const { return join_path(root_, relative); }

std::string ScratchFolder::write(std::string_view relative, std::string_view contents) {
  const fs::path file = from_utf8(path(relative));
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return path(relative);
}

void ScratchFolder::link(std::string_view relative, std::string_view target) {
  const fs::path file = from_utf8(path(relative));
  fs::create_directories(file.parent_path());
  std::error_code error;
  if (fs::is_directory(file.parent_path() / from_utf8(target), error)) {
    fs::create_directory_symlink(from_utf8(target), file, error);
  } else {
    fs::create_symlink(from_utf8(target), file, error);
  }
  if (error) SKIP("this system does not let us make symbolic links");
}

}  // namespace dllscope::testing
