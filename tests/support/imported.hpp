// Reads text in any format as far as the syntax tree, for the importers' tests.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "import/link/import.hpp"
#include "support/catch.hpp"
#include "syntax/printer.hpp"
#include "syntax/table.hpp"

namespace fsmcheck::testing {

using Lines = std::vector<std::string>;

/// A file that has been read.
class Reading {
 public:
  Reading(const std::string& path, std::string text, const LoadOptions& options = {})
      : imported_(readSpec(sources_.add(path, std::move(text)), options, sources_, diagnostics_)) {
    syntax::readTables(imported_.tree);
  }

  const std::string& format() const { return imported_.format; }
  const syntax::File& file() const { return imported_.tree; }
  const syntax::Body& body() const { return file().machines.at(0).body; }

  /// Such as `A B(C D)`, with `|` between regions.
  std::string states() const { return outline(body().states, " "); }
  std::string initial() const { return joined(body().initial); }
  std::string terminal() const { return joined(body().terminal); }
  std::string accepting() const { return joined(body().accepting); }

  /// The lines of the .fsm text that hold a transition, with single spaces.
  Lines transitions() const {
    Lines lines;
    std::istringstream text(syntax::print(file()));
    for (std::string line; std::getline(text, line);) {
      if (line.find(" + ") == std::string::npos && line.find(" -> ") == std::string::npos) continue;
      std::istringstream words(line);
      lines.emplace_back();
      for (std::string word; words >> word;) lines.back() += (lines.back().empty() ? "" : " ") + word;
    }
    return lines;
  }

  std::vector<uint32_t> transitionLines() const {
    std::vector<uint32_t> lines;
    for (const syntax::Transition& transition : body().transitions) lines.push_back(transition.place.location().line);
    return lines;
  }

  /// Each warning and note, as `line: message`.
  Lines messages() const {
    Lines lines;
    for (const Diagnostic& each : diagnostics_.all())
      lines.push_back(std::to_string(each.location.line) + ": " + each.message);
    return lines;
  }

 private:
  static std::string joined(const std::vector<syntax::Name>& names) {
    std::string text;
    for (const syntax::Name& name : names) text += (text.empty() ? "" : " ") + name.text;
    return text;
  }

  static std::string outline(const std::vector<syntax::State>& states, const std::string& separator) {
    std::string text;
    for (const syntax::State& state : states) {
      text += (text.empty() ? "" : separator) + state.name.text;
      const bool parallel = state.kind == syntax::State::Kind::Parallel;
      if (!state.children.empty()) text += "(" + outline(state.children, parallel ? " | " : " ") + ")";
    }
    return text;
  }

  Sources sources_;
  Diagnostics diagnostics_;
  Imported imported_;
};

/// The first error, as `line: message`.
inline std::string refusal(const std::string& path, std::string text, const LoadOptions& options = {}) {
  try {
    const Reading reading(path, std::move(text), options);
  } catch (const InputError& error) {
    const Diagnostic& first = error.diagnostics().front();
    return std::to_string(first.location.line) + ": " + first.message;
  }
  return "accepted";
}

/// A folder that lasts for one test.
class Folder {
 public:
  Folder() : path_(std::filesystem::temp_directory_path() / ("fsmcheck-" + std::to_string(std::random_device()()))) {}
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return (path_ / name).string(); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name) << text;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace fsmcheck::testing
