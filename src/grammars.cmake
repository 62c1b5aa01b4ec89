# The targets `tree-sitter` and `grammars`, which has those of TypeScript, TSX and Java. They come from their makers' npm
# packages when the build is configured: Debian has no grammars, and its tree-sitter 0.20.7 corrupts the heap on a node
# with 65,536 children.
set(FSMCHECK_GRAMMARS "${PROJECT_BINARY_DIR}/grammars" CACHE PATH
  "Holds the npm packages of tree-sitter and its grammars, each unpacked as NAME-VERSION/. Those that are missing are fetched into it.")

# Sets `folder` to the unpacked package.
function(fsmcheck_fetch_package name version sha256 folder)
  set(unpacked "${FSMCHECK_GRAMMARS}/${name}-${version}")
  set(${folder} "${unpacked}" PARENT_SCOPE)
  if(EXISTS "${unpacked}/package.json")
    return()
  endif()

  set(offline "To build offline, unpack that npm package as ${unpacked}, or set FSMCHECK_GRAMMARS.")
  find_program(NPM_PROGRAM npm)
  if(NOT NPM_PROGRAM)
    message(FATAL_ERROR "npm is needed to fetch ${name}@${version}. ${offline}")
  endif()
  message(STATUS "Fetching ${name}@${version}")
  set(scratch "${unpacked}.partial")
  file(REMOVE_RECURSE "${scratch}" "${unpacked}")
  file(MAKE_DIRECTORY "${scratch}")
  execute_process(COMMAND "${NPM_PROGRAM}" pack --prefer-offline --ignore-scripts --loglevel=error ${name}@${version}
    WORKING_DIRECTORY "${scratch}" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE cause)
  if(failed)
    message(FATAL_ERROR "npm could not fetch ${name}@${version}:\n${cause}\n${offline}")
  endif()
  set(archive "${scratch}/${name}-${version}.tgz")
  file(SHA256 "${archive}" actual)
  if(NOT actual STREQUAL sha256)
    message(FATAL_ERROR "${archive} has the SHA-256 ${actual}, where ${sha256} was expected.")
  endif()
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${scratch}"
    PATTERNS "*.c" "*.h" package/package.json package/LICENSE)
  file(RENAME "${scratch}/package" "${unpacked}")
  file(REMOVE_RECURSE "${scratch}")
endfunction()

fsmcheck_fetch_package(tree-sitter 0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 node_binding)
fsmcheck_fetch_package(tree-sitter-typescript 0.23.2
  0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 typescript_grammar)
fsmcheck_fetch_package(tree-sitter-java 0.23.5
  6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6 java_grammar)

set(runtime ${node_binding}/vendor/tree-sitter/lib)
add_library(tree-sitter STATIC ${runtime}/src/lib.c)
target_include_directories(tree-sitter PUBLIC ${runtime}/include PRIVATE ${runtime}/src)
target_compile_options(tree-sitter PRIVATE -w -fno-sanitize=undefined)

add_library(grammars STATIC
  ${typescript_grammar}/typescript/src/parser.c ${typescript_grammar}/typescript/src/scanner.c
  ${typescript_grammar}/tsx/src/parser.c ${typescript_grammar}/tsx/src/scanner.c
  ${java_grammar}/src/parser.c)
target_include_directories(grammars PRIVATE ${typescript_grammar}/typescript/src)
# They are tables and a generated lexer, which gain little from the optimiser's time.
target_compile_options(grammars PRIVATE -O1 -w)
