# What nearly every unit includes, compiled once.
set(common_headers <algorithm> <array> <atomic> <chrono> <deque> <filesystem> <functional> <future> <map> <memory>
  <mutex> <numeric> <optional> <set> <span> <string> <thread> <variant> <vector> <absl/container/flat_hash_map.h>
  <absl/container/flat_hash_set.h> <absl/container/inlined_vector.h> <absl/functional/function_ref.h> <fmt/format.h>
  <fmt/ranges.h>)
set(common_headers ${common_headers} PARENT_SCOPE)

# fsmcheck_layer(FOLDER [USES folder...] [LIBRARIES target...])
#
# Makes FOLDER a library of all its sources: tools/lint becomes fsmcheck_tools_lint. It may include its own headers, the
# public ones, those of `base` and those of the layers that it USES; any other include fails the build.
function(fsmcheck_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  string(REPLACE "/" "_" name ${folder})
  if(NOT folder STREQUAL base)
    list(APPEND layer_USES base)
  endif()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.hpp")
  string(JOIN "|" allowed fsmcheck ${folder} ${layer_USES})
  add_custom_command(
    OUTPUT ${name}.includes
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${folder} -DALLOWED=${allowed}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.includes
    DEPENDS ${files}
    COMMENT "Checking the includes of ${folder}"
    VERBATIM)
  add_library(fsmcheck_${name} STATIC ${files} ${name}.includes)
  set_target_properties(fsmcheck_${name} PROPERTIES LINKER_LANGUAGE CXX OPTIMIZE_DEPENDENCIES ON)
  target_include_directories(fsmcheck_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  # A unit includes its sources, so g++ takes their private types for a header's.
  target_compile_options(fsmcheck_${name} PUBLIC -Wall -Wextra -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  list(TRANSFORM layer_USES REPLACE "/" "_")
  list(TRANSFORM layer_USES PREPEND fsmcheck_)
  target_link_libraries(fsmcheck_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES})
  fsmcheck_unit_for_each_folder(fsmcheck_${name} ${files})
  if(folder STREQUAL base)
    target_precompile_headers(fsmcheck_base PRIVATE ${common_headers})
  else()
    target_precompile_headers(fsmcheck_${name} REUSE_FROM fsmcheck_base)
  endif()
  set_property(DIRECTORY APPEND PROPERTY FSMCHECK_LAYERS fsmcheck_${name})
endfunction()

# Compiles the sources of each folder as one unit, since parsing their headers again and again takes most of a build.
# So two files of a folder may not have private names in common.
function(fsmcheck_unit_for_each_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FSMCHECK_UNITS} UNITY_BUILD_MODE GROUP)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder OUTPUT_VARIABLE unit)
    string(REPLACE "/" "_" unit ${unit})
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()
