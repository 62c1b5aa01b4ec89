include(dependencies.cmake)
include(embed.cmake)
include(layers.cmake)

# In order: each layer knows only those that it names. docs/architecture.md says why.
fsmcheck_layer(base
  LIBRARIES fmt::fmt absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::function_ref Threads::Threads)

fsmcheck_layer(syntax USES base)

fsmcheck_layer(import USES base syntax
  LIBRARIES PkgConfig::CGRAPH tree-sitter grammars pugixml)

fsmcheck_layer(term USES base
  LIBRARIES PkgConfig::GMP)

fsmcheck_layer(model USES base syntax term)

fsmcheck_layer(system USES base term model)

fsmcheck_layer(gen USES base term model system
  LIBRARIES absl::strings)

fsmcheck_layer(solver USES base term system
  LIBRARIES PkgConfig::Z3 cadical)

fsmcheck_layer(engine USES base term system solver)

fsmcheck_layer(certify USES base term system solver)

fsmcheck_layer(portfolio USES base term system engine certify)

fsmcheck_layer(query USES base syntax import term model system gen engine certify portfolio
  LIBRARIES nlohmann_json::nlohmann_json)

fsmcheck_layer(report USES base
  LIBRARIES nlohmann_json::nlohmann_json pugixml absl::strings ${CMAKE_DL_LIBS})
fsmcheck_embed(report kPageHtml html/page.html)
fsmcheck_embed(report kPageCss html/page.css)
fsmcheck_embed(report kPageJs html/page.js)
set_source_files_properties(report/picture/graphviz.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${GVC_INCLUDE_DIRS}" COMPILE_DEFINITIONS FSMCHECK_LIBGVC="${GVC_RUNTIME_LIBRARY}")

fsmcheck_layer(cli USES base report
  LIBRARIES fsmcheck_query CLI11::CLI11 nlohmann_json::nlohmann_json absl::strings)
set_source_files_properties(cli/parse.cpp PROPERTIES COMPILE_DEFINITIONS FSMCHECK_VERSION="${PROJECT_VERSION}")
if(FSMCHECK_SANITIZE)
  target_compile_definitions(fsmcheck_cli PRIVATE FSMCHECK_SANITIZED)
endif()

add_executable(fsmcheck main.cpp)
target_link_libraries(fsmcheck PRIVATE fsmcheck_cli)
set_target_properties(fsmcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(package)
