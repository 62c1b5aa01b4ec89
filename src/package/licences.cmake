# Installs the licences of the libraries whose code is compiled into the program.
set(licences ${CMAKE_INSTALL_DOCDIR}/licences)

foreach(folder IN ITEMS ${node_binding} ${typescript_grammar} ${java_grammar})
  cmake_path(GET folder FILENAME name)
  install(FILES ${folder}/LICENSE DESTINATION ${licences}/${name})
endforeach()

# Takes a library's licence from the package that brought it: conda-forge's, or else Debian's.
function(fsmcheck_install_licence name debian conda)
  set(files /usr/share/doc/${debian}/copyright)
  if(conda_prefix AND compiler_is_condas)
    file(GLOB records "${conda_prefix}/conda-meta/${conda}-[0-9]*.json")
    foreach(path IN LISTS records)
      file(READ "${path}" record)
      string(JSON unpacked ERROR_VARIABLE absent GET "${record}" extracted_package_dir)
      file(GLOB_RECURSE files "${unpacked}/info/licenses/*")
    endforeach()
  endif()
  install(FILES ${files} DESTINATION ${licences}/${name} OPTIONAL)
endfunction()

fsmcheck_install_licence(abseil libabsl-dev libabseil)
fsmcheck_install_licence(buddy libbdd-dev spot)
fsmcheck_install_licence(cadical libcadical-dev cadical)
fsmcheck_install_licence(cli11 libcli11-dev cli11)
fsmcheck_install_licence(fmt libfmt-dev fmt)
fsmcheck_install_licence(nlohmann-json nlohmann-json3-dev nlohmann_json)
fsmcheck_install_licence(pugixml libpugixml-dev pugixml)
