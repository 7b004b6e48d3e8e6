dllscope_component(python PUBLIC dllscope::input dllscope::loader PRIVATE libs::pcre2 nlohmann_json::nlohmann_json TBB::tbb)
dllscope_embed(python library_facts evaluator/imports/library_facts.txt)
dllscope_embed(python module_facts evaluator/imports/module_facts.txt)
dllscope_embed(python inert_functions evaluator/interpreter/inert_functions.txt)
dllscope_embed(python processor_features evaluator/imports/processor_features.txt)
dllscope_embed(python opcodes sources/opcodes.txt)
dllscope_embed(python standard_names evaluator/models/standard_names.txt)

# The models of the standard library are compiled in as one text.
file(GLOB_RECURSE models CONFIGURE_DEPENDS evaluator/models/library/*.py)
set(all_models ${CMAKE_CURRENT_BINARY_DIR}/library_models.txt)
add_custom_command(OUTPUT ${all_models} COMMAND ${CMAKE_COMMAND} -E cat ${models} > ${all_models} DEPENDS ${models} VERBATIM)
dllscope_embed(python library_models ${all_models})
