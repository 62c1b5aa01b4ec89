# What building fsmcheck takes, from conda-forge. See docs/install.md.
name: fsmcheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - binutils
  - cmake >=3.22
  - ninja
  - pkg-config
  - nodejs # Its npm fetches tree-sitter and its grammars.
  - cadical
  - cli11
  - fmt
  - gmp
  - graphviz
  - libabseil
  - nlohmann_json
  - pugixml
  - spot # For the BuDDy in it.
  - z3-solver
  # For the tests.
  - catch2
  - python >=3.10
  - transitions
  - python-graphviz
  - groff
  - nvim
  - zsh
  - fish
