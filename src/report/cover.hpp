// A test suite and its accounts, as text and as JSON. Both come in pieces, since a suite may be very large.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "fsmcheck/cover.hpp"
#include "report/json_writer.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

/// The events of a test on as few lines as they fit. `number` counts from 1.
std::string testText(const Trace& test, size_t number, const Style& style);
/// What is dead or unknown, any fault, and a line of totals.
std::string coverageText(const Coverage& coverage, const Style& style);

/// Whether the criterion has anything left unknown, or it is unknown whether the spec faults.
bool isUndecided(const Coverage& coverage);

class CoverageJson {
 public:
  explicit CoverageJson(std::function<void(std::string_view)> sink);

  void add(const Trace& test);
  void finish(const Coverage& coverage);

 private:
  void writeAccount(const Account& account);

  std::function<void(std::string_view)> sink_;
  JsonWriter json_;
  size_t accounts_ = 0;
};

}  // namespace fsmcheck::report
