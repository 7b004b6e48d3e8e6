dllscope_component(rules PUBLIC dllscope::loader)
dllscope_embed(rules library_roles data/library_roles.txt)
dllscope_embed(rules library_families data/library_families.txt)
dllscope_embed(rules windows_builds data/windows_builds.txt)
