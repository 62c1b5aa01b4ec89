# What `cmake --install` installs, and the Debian package of the same files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# bundle.sh takes the component `program`, and leaves `library`.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

# One archive of the layers that the public headers stand on, made from the objects that the program has too.
set(layers ${api_layers} tree-sitter grammars)
list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
add_library(fsmcheck_library STATIC ${objects})
add_dependencies(fsmcheck_library ${layers})
set_target_properties(fsmcheck_library PROPERTIES OUTPUT_NAME fsmcheck EXPORT_NAME fsmcheck LINKER_LANGUAGE CXX)
target_compile_features(fsmcheck_library INTERFACE cxx_std_20)
if(FSMCHECK_SANITIZE)
  target_link_options(fsmcheck_library INTERFACE -fsanitize=${FSMCHECK_SANITIZE})
endif()

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fsmcheck)
set_target_properties(fsmcheck PROPERTIES EXPORT_NAME program)
install(TARGETS fsmcheck EXPORT program)
install(TARGETS fsmcheck_library EXPORT library COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT program NAMESPACE fsmcheck:: DESTINATION ${cmake_folder})
install(EXPORT library NAMESPACE fsmcheck:: DESTINATION ${cmake_folder} COMPONENT library)
write_basic_package_version_file(fsmcheckConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES fsmcheckConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/fsmcheckConfigVersion.cmake DESTINATION ${cmake_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/fsmcheck TYPE INCLUDE COMPONENT library)

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/specs ${PROJECT_SOURCE_DIR}/examples TYPE DOC
  PATTERN build EXCLUDE)
include(licences.cmake)

# The program writes its own man page and completion scripts.
add_custom_target(fsmcheck_manuals ALL)
function(fsmcheck_install_output file destination)
  add_custom_command(OUTPUT ${file} COMMAND fsmcheck ${ARGN} > ${file} DEPENDS fsmcheck VERBATIM)
  target_sources(fsmcheck_manuals PRIVATE ${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${destination})
endfunction()
fsmcheck_install_output(fsmcheck.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
fsmcheck_install_output(fsmcheck.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
fsmcheck_install_output(fsmcheck.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completion fish)
fsmcheck_install_output(_fsmcheck ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completion zsh)
# Debian's zsh looks in the first under /usr/local, and in the second under /usr.
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_fsmcheck DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The fsmcheck project" CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION "It answers questions about a machine in its own language, or in a DOT, XState,
SCXML, JADE or Mermaid file, with a trace or a proof.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The scan above cannot see libgvc, which is loaded on demand. Its package holds the plugins for layout, SVG and PNG.
string(REGEX MATCH "[0-9]+$" gvc_version "${GVC_RUNTIME_LIBRARY}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgvc${gvc_version}")
# What linking libfsmcheck.a takes.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libabsl-dev, libbdd-dev, libcadical-dev, libfmt-dev, libgmp-dev, libgraphviz-dev, libpugixml-dev, libz3-dev")
include(CPack)
