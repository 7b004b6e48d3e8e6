#pragma once

#include <cstdint>
#include <string_view>

#include "analyzer/model/binary.hpp"

namespace dllscope::rules {

/// The roles of data/library_roles.txt, which explains each.
enum class Role : std::uint8_t {
  openmp,
  exclusive_openmp,
  mkl_openmp,
  studio_only,
  debug_runtime,
  cxx_runtime,
  mutex_runtime,
  mkl,
  mkl_sequential,
  mkl_intel_thread,
  mkl_tbb_thread,
  openblas,
  tbb,
  optional_windows,
  computed_name,
  plugin_folder,
  side_folder,
  side_file,
  x86_folder,
  x64_folder,
  arm64_folder,
};

/// `name` is as `plain_dll_name` gives it.
bool plain_name_has_role(std::string_view name, Role role);
/// Of the path's file name, in any letter case and with or without a hash.
bool has_role(std::string_view path, Role role);
/// Whether any of the path's folders has the role.
bool lies_in(std::string_view path, Role role);

bool is_pyd(std::string_view path);
/// Some .pyd files are plain libraries.
bool exports_module(const Binary& binary);
/// It defines nothing itself, as conda's libiomp5md.dll.
bool only_forwards(const Binary& binary);

}  // namespace dllscope::rules
