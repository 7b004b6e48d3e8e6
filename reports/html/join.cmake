# Joins the files of the list INPUTS into OUTPUT. JavaScript modules lose their import statements and share one scope, so
# a top-level name must be unique among them, and only the last may use another's constants while it loads.
set(joined "")
foreach(input IN LISTS INPUTS)
  file(READ "${input}" text)
  string(APPEND joined "\n${text}")
endforeach()
# A browser drops carriage returns before it checks the hashes of the Content-Security-Policy.
string(REPLACE "\r" "" joined "${joined}")
string(REGEX REPLACE "\nimport {[^}]*} from \"[^\"]*\";" "" joined "${joined}")
file(WRITE "${OUTPUT}" "${joined}")
