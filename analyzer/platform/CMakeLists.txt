dllscope_component(platform PUBLIC dllscope::base)

# Windows would give the main thread a stack of 1 or 2 MiB, where other systems give 8.
if(MSVC)
  target_link_options(dllscope_platform INTERFACE /STACK:8388608)
elseif(WIN32)
  target_link_options(dllscope_platform INTERFACE LINKER:--stack,8388608)
endif()
