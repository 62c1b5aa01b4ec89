# fsmcheck_layer(NAME [USES layer...] [LIBRARIES target...])
#
# Makes the folder NAME a library of all its sources. It may include its own headers, the public ones and those of the
# layers that it USES; any other include fails the build.
function(fsmcheck_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${name}/*.cpp" "${name}/*.hpp")
  string(JOIN "|" allowed fsmcheck ${name} ${layer_USES})
  add_custom_command(
    OUTPUT ${name}.includes
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${name} -DALLOWED=${allowed}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.includes
    DEPENDS ${files}
    COMMENT "Checking the includes of ${name}"
    VERBATIM)
  add_library(fsmcheck_${name} STATIC ${files} ${name}.includes)
  set_target_properties(fsmcheck_${name} PROPERTIES LINKER_LANGUAGE CXX OPTIMIZE_DEPENDENCIES ON)
  target_include_directories(fsmcheck_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(fsmcheck_${name} PUBLIC -Wall -Wextra -Wno-missing-field-initializers)
  list(TRANSFORM layer_USES PREPEND fsmcheck_)
  target_link_libraries(fsmcheck_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES})
endfunction()
