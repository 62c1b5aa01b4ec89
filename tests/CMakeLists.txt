# One program for each folder of unit/.
add_library(fsmcheck_test_main STATIC EXCLUDE_FROM_ALL support/catch_main.cpp)
target_include_directories(fsmcheck_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fsmcheck_test_main PUBLIC Catch2::Catch2)
target_compile_definitions(fsmcheck_test_main PUBLIC FSMCHECK_ROOT="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the layers, so optimising their own code would only slow the build.
target_compile_options(fsmcheck_test_main PUBLIC -O0)

# Gives a test its labels and its time limit. Those that are `quick` need neither Chromium nor the npm packages, and
# those that are `sanitized` are the ones that CI runs again with assertions and sanitizers.
function(fsmcheck_describe_test name)
  string(REGEX MATCH "^[a-z]+" labels ${name})
  if(NOT name MATCHES "^(runtimes|package|docs|gen|differential)\\.|^pictures\\.html$|^editor\\.clients$|^cli\\.(large|limits|stopping)$")
    list(APPEND labels quick)
  endif()
  if(name MATCHES "^formats\\.|^cli\\.(check|queries|equiv|cover|lint|sim|replay|trust)$|^differential\\.engines$|^editor\\.server$")
    list(APPEND labels sanitized)
  endif()
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 900)
  if(name MATCHES "^runtimes\\.")
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED npm_packages)
  endif()
endfunction()

add_custom_target(fsmcheck_tests)
add_dependencies(fsmcheck_tests fsmcheck fsmcheck_library fsmcheck_manuals)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  add_executable(test_${folder} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(test_${folder} PRIVATE fsmcheck_test_main fsmcheck_api fsmcheck_report)
  if(folder STREQUAL base)
    target_precompile_headers(test_base PRIVATE ${common_headers} support/catch.hpp)
  else()
    target_precompile_headers(test_${folder} REUSE_FROM test_base)
  endif()
  add_dependencies(fsmcheck_tests test_${folder})
  add_test(NAME unit.${folder} COMMAND test_${folder})
  fsmcheck_describe_test(unit.${folder})
endforeach()

# Tests of the whole program: each test_*.py in a folder here is a unittest module, with support/ on its path.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "/test_(.*)\\.py" ".\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "FSMCHECK=$<TARGET_FILE:fsmcheck>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
  fsmcheck_describe_test(${name})
endforeach()

# The npm packages that runtimes/ compares fsmcheck with.
set(packages ${CMAKE_CURRENT_BINARY_DIR}/runtimes)
add_custom_command(
  OUTPUT ${packages}/node_modules/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E make_directory ${packages}
  COMMAND ${CMAKE_COMMAND} -E copy runtimes/package.json runtimes/package-lock.json ${packages}
  COMMAND npm ci --prefix ${packages} --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS runtimes/package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Installing the tests' npm packages"
  VERBATIM)
add_custom_target(fsmcheck_test_packages DEPENDS ${packages}/node_modules/.package-lock.json)
add_test(NAME npm_packages COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target fsmcheck_test_packages)
set_tests_properties(npm_packages PROPERTIES FIXTURES_SETUP npm_packages TIMEOUT 900)

# tests/fuzz/run.sh builds and runs this, with clang.
add_executable(fsmcheck_fuzzer EXCLUDE_FROM_ALL fuzz/target.cpp)
target_link_libraries(fsmcheck_fuzzer PRIVATE fsmcheck_api)
target_link_options(fsmcheck_fuzzer PRIVATE -fsanitize=fuzzer)
