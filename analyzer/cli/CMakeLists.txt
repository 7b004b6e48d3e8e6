dllscope_component(cli PUBLIC dllscope::api dllscope::reports
                   PRIVATE dllscope::graph dllscope::platform dllscope::size CLI11::CLI11)
dllscope_compile_quickly(command_line.cpp)
