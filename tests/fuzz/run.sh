#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh SECONDS [KIND...]
# Fuzzes each reader for that long under ASan and UBSan, in build-fuzz/. It needs clang and libclang-rt-dev.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=$1
shift
(($#)) || set -- fsm dot mmd java js ts scxml formula regex c log.csv log.jsonl log.json log.txt

[[ -f build-fuzz/CMakeCache.txt ]] ||
  cmake -B build-fuzz -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS='-O1 -gline-tables-only' -DFSMCHECK_SANITIZE=address,undefined,fuzzer-no-link
cmake --build build-fuzz --target fsmcheck_fuzzer

status=0
for kind; do
  corpus=build-fuzz/corpus/$kind
  mkdir -p "$corpus"
  find specs examples -name "*.$kind" -exec cp {} "$corpus" \;
  [[ $kind != mmd ]] || grep -v '^```' examples/mermaid/order.md | sed -n '/^stateDiagram/,$p' >"$corpus/order"
  [[ $kind != [jt]s ]] || cp tests/runtimes/traps/*.js "$corpus"
  [[ ! -f tests/fuzz/seeds/$kind ]] || cp "tests/fuzz/seeds/$kind" "$corpus"
  FSMCHECK_FUZZ=$kind build-fuzz/tests/fsmcheck_fuzzer "$corpus" -max_total_time="$seconds" -timeout=20 \
    -artifact_prefix="build-fuzz/$kind-" 2>"build-fuzz/$kind.log" || status=1
  echo "$kind: $(tail -n 1 "build-fuzz/$kind.log")"
done
exit $status
