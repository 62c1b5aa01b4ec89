#include "base/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <tuple>

#include <fmt/core.h>

#include "base/plain_text.hpp"

namespace fsmcheck {
namespace {

using Severity = Diagnostic::Severity;

/// The byte at which character `index` starts.
size_t byteOfCharacter(std::string_view text, size_t index) {
  size_t at = 0;
  for (; at < text.size(); ++at) {
    if ((text[at] & 0xC0) != 0x80 && index-- == 0) break;
  }
  return at;
}

/// The line and, under it, the caret. A very long line is cut to the part around the caret.
std::string excerpt(const Diagnostic& diagnostic, std::string_view mark, std::string_view reset) {
  constexpr size_t kContext = 100;
  std::string_view line = diagnostic.sourceLine;
  size_t column = diagnostic.location.column - 1;
  if (column > kContext) {
    line.remove_prefix(byteOfCharacter(line, column - kContext));
    column = kContext;
  }
  line = line.substr(0, byteOfCharacter(line, column + kContext));

  std::string shown(line);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  const size_t width = std::clamp<size_t>(diagnostic.width, 1, kContext);
  return fmt::format("  {}\n  {}{}^{}{}\n", shown, std::string(column, ' '), mark, std::string(width - 1, '~'), reset);
}

std::string renderAll(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic);
  return text;
}

/// Edits between two names, where case is free and swapping neighbours is one edit.
size_t editDistance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string render(const Diagnostic& diagnostic, bool colour) {
  constexpr std::array<std::string_view, 3> kWords = {"error", "warning", "note"};
  constexpr std::array<std::string_view, 3> kColours = {"\033[1;31m", "\033[1;33m", "\033[1;36m"};
  const auto severity = static_cast<size_t>(diagnostic.severity);
  const std::string_view mark = colour ? kColours[severity] : "";
  const std::string_view reset = colour ? "\033[0m" : "";
  const Location& at = diagnostic.location;

  std::string text = at.file.empty() ? "" : at.file + ":";
  if (at.line > 0) text += fmt::format("{}:{}:", at.line, at.column);
  text += fmt::format("{}{}{}:{} {}\n", text.empty() ? "" : " ", mark, kWords[severity], reset, diagnostic.message);
  if (at.line > 0 && !diagnostic.sourceLine.empty()) text += excerpt(diagnostic, mark, reset);
  if (!diagnostic.hint.empty()) text += fmt::format("  hint: {}\n", diagnostic.hint);
  return text;
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(renderAll(diagnostics)), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(std::string message, std::string hint)
    : InputError(std::vector{diagnose(Severity::Error, {}, std::move(message), std::move(hint))}) {}

Diagnostic diagnose(Severity severity, Place place, std::string message, std::string hint) {
  Diagnostic diagnostic{severity, place.location(), std::move(message), std::move(hint)};
  if (place.source) {
    diagnostic.sourceLine = place.source->line(diagnostic.location.line).text();
    diagnostic.width = countCharacters(place.text().substr(0, place.text().find('\n')));
    if (severity == Severity::Error && diagnostic.hint.empty() && !isUtf8(diagnostic.sourceLine)) {
      diagnostic.hint = fmt::format("this line is not UTF-8; {}", kSaveAsUtf8);
    }
  }
  return diagnostic;
}

void fail(Place place, std::string message, std::string hint) {
  throw InputError(std::vector{diagnose(Severity::Error, place, std::move(message), std::move(hint))});
}

void Diagnostics::add(Diagnostic diagnostic) {
  const auto key = [](const Diagnostic& d) {
    return std::tie(d.location.line, d.location.column, d.location.file, d.message);
  };
  if (std::any_of(all_.begin(), all_.end(), [&](const Diagnostic& d) { return key(d) == key(diagnostic); })) return;
  if (diagnostic.severity == Severity::Error) ++errors_;
  all_.push_back(std::move(diagnostic));
  if (errors_ >= kMaxErrors) throwIfErrors();
}

void Diagnostics::error(Place place, std::string message, std::string hint) {
  add(diagnose(Severity::Error, place, std::move(message), std::move(hint)));
}

void Diagnostics::warning(Place place, std::string message, std::string hint) {
  add(diagnose(Severity::Warning, place, std::move(message), std::move(hint)));
}

void Diagnostics::note(Place place, std::string message, std::string hint) {
  add(diagnose(Severity::Note, place, std::move(message), std::move(hint)));
}

void Diagnostics::finding(std::string rule, Place place, std::string message, std::string hint) {
  Diagnostic diagnostic = diagnose(Severity::Warning, place, std::move(message), std::move(hint));
  diagnostic.rule = std::move(rule);
  add(std::move(diagnostic));
}

void Diagnostics::throwIfErrors() const {
  if (!hasErrors()) return;
  std::vector<Diagnostic> errors = all_;
  std::erase_if(errors, [](const Diagnostic& d) { return d.severity != Severity::Error; });
  std::stable_sort(errors.begin(), errors.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.location.file, a.location.line) < std::tie(b.location.file, b.location.line);
  });
  throw InputError(std::move(errors));
}

std::string suggest(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr size_t kLongestName = 200;
  if (name.size() > kLongestName) return {};
  size_t least = std::min(name.size(), name.size() / 3 + 2);
  const std::string* nearest = nullptr;
  for (const std::string& candidate : candidates) {
    if (candidate == name || candidate.size() >= name.size() + least) continue;
    if (const size_t distance = editDistance(name, candidate); distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest ? fmt::format("did you mean '{}'?", *nearest) : std::string();
}

}  // namespace fsmcheck
