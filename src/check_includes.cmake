# Fails if a file in FOLDER includes a project header from outside the folders in the pattern ALLOWED.
file(GLOB_RECURSE files "${FOLDER}/*.cpp" "${FOLDER}/*.hpp")
foreach(file IN LISTS files)
  file(STRINGS "${file}" strays REGEX "^#include \"[a-z_]+/")
  list(FILTER strays EXCLUDE REGEX "^#include \"(${ALLOWED})/")
  if(strays)
    message(FATAL_ERROR "${file} reaches outside its layers (${ALLOWED}): ${strays}")
  endif()
endforeach()
