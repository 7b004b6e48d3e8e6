foreach(component base model platform input pe loader python graph size lazy cli)
  add_subdirectory(${component})
endforeach()
