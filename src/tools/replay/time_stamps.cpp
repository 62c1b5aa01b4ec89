#include "tools/replay/time_stamps.hpp"

#include <algorithm>
#include <chrono>
#include <string>

#include <fmt/core.h>

#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck::logs {
namespace {

/// Whether the text begins as the pattern does, in which `0` stands for any digit and `T` for a space too.
bool hasShape(std::string_view text, std::string_view pattern) {
  return text.size() >= pattern.size() &&
         std::equal(pattern.begin(), pattern.end(), text.begin(), [](char wanted, char byte) {
           if (wanted == 'T') return byte == 'T' || byte == 't' || byte == ' ';
           return wanted == '0' ? byte >= '0' && byte <= '9' : byte == wanted;
         });
}

int digitsAt(std::string_view text, size_t at, size_t count = 2) {
  return std::stoi(std::string(text.substr(at, count)));
}

std::optional<int> offsetInMinutes(std::string_view zone) {
  if (zone.empty() || zone == "Z" || zone == "z") return 0;
  const std::string_view digits = zone.substr(1);
  const bool isOffset = (zone[0] == '+' || zone[0] == '-') && hasShape(digits, digits.size() == 2   ? "00"
                                                                               : digits.size() == 4 ? "0000"
                                                                                                    : "00:00");
  if (!isOffset || digits.size() > 5) return std::nullopt;
  const int minutes = 60 * digitsAt(digits, 0) + (digits.size() > 2 ? digitsAt(digits, digits.size() - 2) : 0);
  return zone[0] == '-' ? -minutes : minutes;
}

std::optional<Number> secondsOfDate(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00";
  if (!hasShape(text, kShape)) return std::nullopt;
  using namespace std::chrono;
  const year_month_day date{year(digitsAt(text, 0, 4)), month(digitsAt(text, 5)), day(digitsAt(text, 8))};
  const int hour = digitsAt(text, 11), minute = digitsAt(text, 14), second = digitsAt(text, 17);
  if (!date.ok() || hour > 23 || minute > 59 || second > 60) return std::nullopt;
  std::string_view rest = text.substr(kShape.size());
  std::optional<Number> fraction = 0;
  if (hasShape(rest, ".0") || hasShape(rest, ",0")) {
    const size_t end = std::min(rest.find_first_not_of("0123456789", 1), rest.size());
    fraction = Number::parse(fmt::format("0.{}", rest.substr(1, end - 1)));
    rest.remove_prefix(end);
  }
  const std::optional<int> offset = offsetInMinutes(rest);
  if (!offset || !fraction) return std::nullopt;
  const seconds whole = sys_days(date).time_since_epoch() + hours(hour) + minutes(minute - *offset) + seconds(second);
  return *fraction + whole.count();
}

}  // namespace

Number unitsPerSecond(std::string_view unit) {
  const std::pair<std::string_view, Number> units[] = {
      {"ns", 1'000'000'000},   {"us", 1'000'000},      {"ms", 1000}, {"s", 1},
      {"min", Number(1) / 60}, {"h", Number(1) / 3600}};
  for (const auto& [name, count] : units) {
    if (name == unit) return count;
  }
  throw InputError(fmt::format("there is no unit of time '{}'", unit), "write ns, us, ms, s, min or h");
}

std::optional<Stamp> readStamp(std::string_view text, const Number& unitsPerSecond) {
  if (const std::optional<Number> seconds = secondsOfDate(text)) return Stamp{*seconds * unitsPerSecond, true};
  const std::optional<Number> number = Number::parse(text);
  return number ? std::optional(Stamp{*number}) : std::nullopt;
}

size_t lengthOfStamp(std::string_view line) {
  const size_t end = std::min(line.find_first_of(" \t", hasShape(line, "0000-00-00T") ? 11 : 0), line.size());
  return hasShape(line, "0") && (hasShape(line, "0000-00-00") || Number::parse(line.substr(0, end))) ? end : 0;
}

}  // namespace fsmcheck::logs
