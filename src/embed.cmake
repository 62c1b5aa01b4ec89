# fsmcheck_embed(LAYER NAME FILE)
#
# Defines the constant fsmcheck::LAYER::NAME, a std::string_view of the text of FILE in that layer's folder. For
# tools/gen, that namespace is fsmcheck::gen.
function(fsmcheck_embed layer name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${layer}/${file})
  file(READ ${layer}/${file} text)
  cmake_path(GET layer FILENAME space)
  string(REPLACE "/" "_" target fsmcheck_${layer})
  file(CONFIGURE OUTPUT embedded/${name}.cpp @ONLY CONTENT [[
#include <string_view>
namespace fsmcheck::@space@ {
extern constexpr std::string_view @name@ = R"embedded(@text@)embedded";
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
endfunction()
