include(dependencies.cmake)
include(embed.cmake)
include(layers.cmake)

# In order: each layer knows only those that it names. docs/architecture.md says why.
fsmcheck_layer(base
  LIBRARIES fmt::fmt absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::function_ref absl::strings
            Threads::Threads)
fsmcheck_layer(term LIBRARIES PkgConfig::GMP)
fsmcheck_layer(syntax)

fsmcheck_layer(import/core USES syntax LIBRARIES tree-sitter grammars)
fsmcheck_layer(import/dot USES syntax import/core LIBRARIES PkgConfig::CGRAPH)
fsmcheck_layer(import/mermaid USES syntax import/core)
fsmcheck_layer(import/jade USES syntax import/core)
fsmcheck_layer(import/js USES syntax import/core)
fsmcheck_layer(import/xstate USES syntax import/core import/js)
fsmcheck_layer(import/scxml USES syntax import/core import/js LIBRARIES pugixml)
fsmcheck_layer(import/link USES syntax import/core import/dot import/mermaid import/jade import/xstate import/scxml)

fsmcheck_layer(model USES syntax term)
fsmcheck_layer(system USES term model)
fsmcheck_layer(lower USES term model system)

fsmcheck_layer(space USES term system)
fsmcheck_layer(solver USES term system LIBRARIES PkgConfig::Z3 cadical)
fsmcheck_layer(engine USES system)
fsmcheck_layer(search USES term system space engine)
fsmcheck_layer(zones USES term system space engine LIBRARIES absl::node_hash_map absl::node_hash_set)
fsmcheck_layer(prove USES term system solver engine)
fsmcheck_layer(bdd USES term system space solver engine LIBRARIES buddy)
target_compile_definitions(fsmcheck_bdd PRIVATE FSMCHECK_BUDDY=<${buddy_name}.h>)
fsmcheck_layer(certify USES term system solver)
fsmcheck_layer(portfolio USES term system engine search zones prove bdd certify)

fsmcheck_layer(check USES syntax term import/link model system lower certify portfolio)

fsmcheck_layer(tools/runs USES term model system lower space check)
fsmcheck_layer(tools/cover USES term model system lower space search certify portfolio check)
fsmcheck_layer(tools/equiv USES syntax term import/link model system space portfolio check tools/runs)
fsmcheck_layer(tools/ask USES check tools/equiv)
fsmcheck_layer(tools/convert USES syntax prove check)
fsmcheck_layer(tools/diff USES model check tools/equiv)
fsmcheck_layer(tools/draw USES syntax model check)
fsmcheck_layer(tools/format USES syntax)
fsmcheck_layer(tools/gen USES syntax term model system check tools/cover)
fsmcheck_embed(tools/gen kVitestDriver vitest/driver.js)
fsmcheck_embed(tools/gen kVitestCapture vitest/capture.js)
fsmcheck_embed(tools/gen kXstate4Driver vitest/xstate4.js)
fsmcheck_embed(tools/gen kXstate5Driver vitest/xstate5.js)
fsmcheck_layer(tools/info USES import/link model space search zones portfolio check)
fsmcheck_layer(tools/lint USES syntax term model system lower portfolio check tools/cover)
fsmcheck_layer(tools/mutate USES syntax check tools/ask)
fsmcheck_layer(tools/paths USES term system space certify portfolio check tools/runs)
fsmcheck_layer(tools/replay USES term model system space portfolio check tools/cover tools/runs
  LIBRARIES nlohmann_json::nlohmann_json)
fsmcheck_layer(tools/sim USES syntax term model system space check tools/cover tools/runs tools/replay)
fsmcheck_layer(tools/why_not USES term model system lower portfolio check tools/cover)

# The layers so far implement the public headers, and those below see them through these headers alone.
get_directory_property(api_layers FSMCHECK_LAYERS)
add_library(fsmcheck_api INTERFACE)
target_link_libraries(fsmcheck_api INTERFACE ${api_layers})

fsmcheck_layer(report LIBRARIES fsmcheck_api nlohmann_json::nlohmann_json pugixml ${CMAKE_DL_LIBS})
fsmcheck_embed(report kPageHtml html/page.html)
fsmcheck_embed(report kPageCss html/page.css)
fsmcheck_embed(report kDiagramJs html/diagram.js)
fsmcheck_embed(report kPageJs html/page.js)
target_include_directories(fsmcheck_report PRIVATE ${GVC_INCLUDE_DIRS})
target_compile_definitions(fsmcheck_report PRIVATE FSMCHECK_LIBGVC="${GVC_RUNTIME_LIBRARY}")

fsmcheck_layer(lsp USES syntax import/link model report)

fsmcheck_layer(cli USES report lsp LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(fsmcheck_cli PRIVATE FSMCHECK_VERSION="${PROJECT_VERSION}")
if(FSMCHECK_SANITIZE)
  target_compile_definitions(fsmcheck_cli PRIVATE FSMCHECK_SANITIZED)
endif()

add_executable(fsmcheck main.cpp)
target_link_libraries(fsmcheck PRIVATE fsmcheck_cli)
set_target_properties(fsmcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(package)
