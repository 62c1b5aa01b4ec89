#include "term/number.hpp"

#include "base/budget.hpp"
#include "support/catch.hpp"

using fsmcheck::Number;

namespace {
std::string reprinted(const char* text) {
  const auto number = Number::parse(text);
  return number ? number->toString() : "refused";
}
}  // namespace

TEST_CASE("numbers print as exact decimals where they can") {
  CHECK(reprinted("0.820") == "0.82");
  CHECK(reprinted("-1e-3") == "-0.001");
  CHECK(reprinted("2/6") == "1/3");
  CHECK(reprinted("010") == "10");
  CHECK(reprinted("12.5e+1") == "125");
  CHECK(reprinted("123456789012345678901234567890") == "123456789012345678901234567890");
  for (const char* bad : {"", "-", "1/0", "1e", "1.2.3", "x", "1e999999999"}) CHECK(reprinted(bad) == "refused");
}

TEST_CASE("integers do not wrap") {
  const Number most = INT64_MAX;
  CHECK((most + 1).toString() == "9223372036854775808");
  CHECK((most + 1 - 1).isSmall());
  CHECK(floorDivide(Number(INT64_MIN), -1) == most + 1);
  CHECK(most < most * 2);
}

TEST_CASE("div rounds down and % takes the sign of the divisor") {
  CHECK(floorDivide(Number(-7), 2) == -4);
  CHECK(floorDivide(Number(7), -2) == -4);
  CHECK(modulo(Number(-7), 2) == 1);
  CHECK(modulo(Number(7), -2) == -1);
}

TEST_CASE("a number that grows without end leaves the work undecided") {
  Number number = 3;
  const auto squareOften = [&] {
    for (int i = 0; i < 40; ++i) number = number * number;
  };
  CHECK_THROWS_AS(squareOften(), fsmcheck::Undecided);
}
