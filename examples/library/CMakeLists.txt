# A project of its own that uses an installed fsmcheck:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.22)
project(turnstile CXX)

find_package(fsmcheck 0.1 REQUIRED)

add_executable(ask ask.cpp)
target_link_libraries(ask PRIVATE fsmcheck::fsmcheck)

enable_testing()
fsmcheck_add_tests(turnstile.fsm OPTIONS --require-proof)
fsmcheck_add_tests(turnstile.fsm PREFIX dear. QUERIES NoFreeRides OPTIONS -D FARE=5)
