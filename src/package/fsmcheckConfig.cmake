# find_package(fsmcheck [COMPONENTS program library]) gives:
#
#   fsmcheck::program     the program
#   fsmcheck_add_tests()  a spec's checks as CTest tests
#   fsmcheck::fsmcheck    the library, unless only the program is asked for
include(CMakeFindDependencyMacro)
include("${CMAKE_CURRENT_LIST_DIR}/program.cmake")

# fsmcheck_add_tests(PATH... [PREFIX text] [QUERIES query...] [OPTIONS option...])
#
# Adds the test PREFIX + PATH, which runs `fsmcheck check`, for each spec or folder of specs. With QUERIES it adds
# PREFIX + PATH:QUERY for each, which runs `fsmcheck assert`.
function(fsmcheck_add_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" PREFIX "QUERIES;OPTIONS")
  if(NOT DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "fsmcheck_add_tests needs a spec or a folder")
  endif()
  foreach(path IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(spec "${path}" ABSOLUTE)
    if(NOT DEFINED arg_QUERIES)
      add_test(NAME "${arg_PREFIX}${path}" COMMAND fsmcheck::program check "${spec}" ${arg_OPTIONS})
    endif()
    foreach(query IN LISTS arg_QUERIES)
      add_test(NAME "${arg_PREFIX}${path}:${query}" COMMAND fsmcheck::program assert "${query}" "${spec}" ${arg_OPTIONS})
    endforeach()
  endforeach()
endfunction()

if(fsmcheck_FIND_COMPONENTS STREQUAL "program" OR TARGET fsmcheck::fsmcheck)
  return()
endif()

get_property(_fsmcheck_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
list(FIND _fsmcheck_languages CXX _fsmcheck_cxx)
if(_fsmcheck_cxx EQUAL -1)
  return() # A project without C++ can use the program alone.
endif()

if(NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/library.cmake")
  set(fsmcheck_FOUND FALSE)
  set(fsmcheck_NOT_FOUND_MESSAGE "This copy has no library. Use find_package(fsmcheck COMPONENTS program).")
  return()
endif()

# The library is static, so whoever links it links these too.
find_dependency(Threads)
find_dependency(fmt)
find_dependency(absl)
set(_fsmcheck_links fmt::fmt absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::strings Threads::Threads)
foreach(_fsmcheck_name IN ITEMS z3 cadical gmpxx gmp cgraph cdt pugixml bdd)
  find_library(fsmcheck_${_fsmcheck_name}_LIBRARY NAMES ${_fsmcheck_name} ${_fsmcheck_name}x) # Spot's BuDDy is bddx.
  if(NOT fsmcheck_${_fsmcheck_name}_LIBRARY)
    set(fsmcheck_FOUND FALSE)
    set(fsmcheck_NOT_FOUND_MESSAGE
      "The library needs lib${_fsmcheck_name}. For the program alone, use find_package(fsmcheck COMPONENTS program).")
    return()
  endif()
  list(APPEND _fsmcheck_links "${fsmcheck_${_fsmcheck_name}_LIBRARY}")
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/library.cmake")
set_property(TARGET fsmcheck::fsmcheck APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${_fsmcheck_links})
