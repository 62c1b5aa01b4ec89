# The tree-sitter grammars of TypeScript, TSX and Java, as the target `grammars`. Debian does not package them, so they
# come from their makers' npm packages when the build is configured.
set(FSMCHECK_GRAMMARS "${PROJECT_BINARY_DIR}/grammars" CACHE PATH
  "Holds each grammar's npm package, unpacked as NAME-VERSION/. Those that are missing are fetched into it.")

# Sets `folder` to the unpacked package.
function(fsmcheck_fetch_grammar name version sha256 folder)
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

fsmcheck_fetch_grammar(tree-sitter-typescript 0.23.2
  0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 typescript_grammar)
fsmcheck_fetch_grammar(tree-sitter-java 0.23.5
  6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6 java_grammar)

add_library(grammars STATIC
  ${typescript_grammar}/typescript/src/parser.c ${typescript_grammar}/typescript/src/scanner.c
  ${typescript_grammar}/tsx/src/parser.c ${typescript_grammar}/tsx/src/scanner.c
  ${java_grammar}/src/parser.c)
target_include_directories(grammars PRIVATE ${typescript_grammar}/typescript/src)
# They are tables and a generated lexer, which gain little from the optimiser's time.
target_compile_options(grammars PRIVATE -O1 -w)
