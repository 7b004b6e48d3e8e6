dllscope_component(identify PUBLIC dllscope::pe PRIVATE nlohmann_json::nlohmann_json re2::re2)

if(LINUX)
  # RE2's package names all of Abseil's libraries, and each one that is loaded delays every start.
  target_link_options(dllscope_identify INTERFACE LINKER:--as-needed)
endif()

file(GLOB row_files CONFIGURE_DEPENDS data/*.txt)
set(all_rows ${CMAKE_CURRENT_BINARY_DIR}/library_rows.txt)
add_custom_command(
  OUTPUT ${all_rows}
  COMMAND ${CMAKE_COMMAND} -E cat ${row_files} > ${all_rows}
  DEPENDS ${row_files}
  VERBATIM)
dllscope_embed(identify library_rows ${all_rows})
