# One program for each folder of unit/, linked to the layer of that name alone, so that it builds quickly.
add_library(fsmcheck_test_main STATIC EXCLUDE_FROM_ALL support/catch_main.cpp)
target_include_directories(fsmcheck_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fsmcheck_test_main PUBLIC Catch2::Catch2)
target_compile_definitions(fsmcheck_test_main PUBLIC FSMCHECK_ROOT="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the layers, so optimising their own code would only slow the build.
target_compile_options(fsmcheck_test_main PUBLIC -O0)

add_custom_target(fsmcheck_tests)
add_dependencies(fsmcheck_tests fsmcheck fsmcheck_library fsmcheck_manuals)
file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(test_${layer} EXCLUDE_FROM_ALL ${sources})
  if(layer STREQUAL import)
    set(tested import_link)
  elseif(layer STREQUAL check)
    set(tested api)
  elseif(layer STREQUAL portfolio)
    set(tested check)
  else()
    set(tested ${layer})
  endif()
  target_link_libraries(test_${layer} PRIVATE fsmcheck_test_main fsmcheck_${tested})
  add_dependencies(fsmcheck_tests test_${layer})
  add_test(NAME unit.${layer} COMMAND test_${layer})
endforeach()

# Tests of the whole program: each test_*.py in a folder here is a unittest module, with support/ on its path.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "/test_(.*)\\.py" ".\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "FSMCHECK=$<TARGET_FILE:fsmcheck>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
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
add_dependencies(fsmcheck_tests fsmcheck_test_packages)

# tests/fuzz/run.sh builds and runs this, with clang.
add_executable(fsmcheck_fuzzer EXCLUDE_FROM_ALL fuzz/target.cpp)
target_link_libraries(fsmcheck_fuzzer PRIVATE fsmcheck_api)
target_link_options(fsmcheck_fuzzer PRIVATE -fsanitize=fuzzer)
