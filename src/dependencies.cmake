# The libraries that fsmcheck stands on, each as an imported target.

# A conda environment's compiler takes that environment's libraries, and CMake would look in /usr first.
set(conda_prefix "$ENV{CONDA_PREFIX}")
cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" compiler_is_condas)
if(conda_prefix AND compiler_is_condas)
  list(APPEND CMAKE_PREFIX_PATH "${conda_prefix}")
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE) # Else fmt/core.h has no fmt::format.
endif()
find_package(absl REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx gmp)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
pkg_check_modules(CGRAPH REQUIRED IMPORTED_TARGET libcgraph)

# Loaded when the first picture is drawn, by the versioned name that a system without the headers has too.
pkg_check_modules(GVC REQUIRED libgvc)
find_library(GVC_LIBRARY gvc HINTS ${GVC_LIBRARY_DIRS} REQUIRED)
file(REAL_PATH "${GVC_LIBRARY}" GVC_RUNTIME_LIBRARY)
string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" GVC_RUNTIME_LIBRARY "${GVC_RUNTIME_LIBRARY}")

find_path(CADICAL_INCLUDE_DIR cadical.hpp PATH_SUFFIXES cadical REQUIRED)
find_library(CADICAL_LIBRARY cadical REQUIRED)
add_library(cadical UNKNOWN IMPORTED)
set_target_properties(cadical PROPERTIES
  IMPORTED_LOCATION "${CADICAL_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${CADICAL_INCLUDE_DIR}")

# Linked statically where that is possible, since each shared library adds to the start of every run.
find_path(pugixml_INCLUDE_DIR pugixml.hpp REQUIRED)
find_library(pugixml_LIBRARY NAMES libpugixml.a pugixml NAMES_PER_DIR REQUIRED)
add_library(pugixml UNKNOWN IMPORTED)
set_target_properties(pugixml PROPERTIES
  IMPORTED_LOCATION "${pugixml_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${pugixml_INCLUDE_DIR}")

# conda-forge has BuDDy only as Spot keeps it, with an x in its names.
find_library(buddy_LIBRARY NAMES libbdd.a bdd bddx NAMES_PER_DIR REQUIRED)
string(REGEX MATCH "bddx?\\.[^/]*$" buddy_name "${buddy_LIBRARY}")
cmake_path(GET buddy_name STEM buddy_name)
find_path(buddy_INCLUDE_DIR ${buddy_name}.h REQUIRED)
add_library(buddy UNKNOWN IMPORTED)
set_target_properties(buddy PROPERTIES
  IMPORTED_LOCATION "${buddy_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${buddy_INCLUDE_DIR}")

# Abseil comes as many tiny libraries, and Debian's CMake package names the shared ones though it has both kinds.
get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "^absl::")
foreach(target IN LISTS imported)
  get_target_property(shared ${target} IMPORTED_LOCATION_NONE)
  string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive "${shared}")
  if(shared AND EXISTS "${archive}")
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION_NONE "${archive}")
  endif()
endforeach()

include(grammars.cmake)
