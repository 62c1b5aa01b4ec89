// Assertions that every build keeps, for what a verdict relies on. `assert` is for those that would cost time.
#pragma once

#include <stdexcept>
#include <string>

namespace fsmcheck {

[[noreturn, gnu::cold, gnu::noinline]] inline void failAssertion(const char* condition, const char* function) {
  throw std::logic_error(std::string("'") + condition + "' does not hold in " + function);
}

}  // namespace fsmcheck

/// Throws std::logic_error, which no engine or race catches, and which the program shows as an internal error.
#define FSMCHECK_ASSERT(...) ((__VA_ARGS__) ? void() : ::fsmcheck::failAssertion(#__VA_ARGS__, __PRETTY_FUNCTION__))
