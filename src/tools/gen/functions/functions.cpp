// Brings the header and the implementation file up to date, keeping what is hand-written in them.
#include "tools/gen/functions/functions.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "tools/gen/files.hpp"
#include "tools/gen/functions/plan.hpp"
#include "tools/gen/scan.hpp"

namespace fsmcheck::gen {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// Lines to put into a file, by offset.
using Insertions = std::multimap<size_t, std::string>;

std::string withInsertions(const std::string& text, const Insertions& insertions) {
  const bool isCrlf = text.find("\r\n") != kNowhere;
  std::string result;
  size_t done = 0;
  for (const auto& [offset, lines] : insertions) {
    result.append(text, done, offset - done);
    done = offset;
    const std::string whole = result.empty() || result.back() == '\n' ? lines : '\n' + lines;
    result += isCrlf ? absl::StrReplaceAll(whole, {{"\n", "\r\n"}}) : whole;
  }
  return result.append(text, done);
}

/// Before the skeleton `main` and the comment above it; else within the include guard; else at the end.
size_t placeForStubs(std::string_view text) {
  const std::vector<std::string_view> all = tokens(text);
  for (auto token = all.rbegin(); token != all.rend(); ++token) {
    const auto count = [&](std::string_view sign) { return std::count(token, all.rend(), sign); };
    if (!token->starts_with("#ifdef TEST_MAIN") || count("{") != count("}")) continue;
    const size_t line = token->data() - text.data();
    const size_t above = line < 2 ? 0 : text.rfind('\n', line - 2) + 1;
    const std::string_view comment = text.substr(above, line - above);
    return comment.starts_with("//") && comment.find("*/") == kNowhere ? above : line;
  }
  const bool isGuarded = all.size() > 2 && all[0].starts_with("#ifndef") && all[1].starts_with("#define") &&
                         all.back().starts_with("#endif");
  return isGuarded ? all.back().data() - text.data() : text.size();
}

/// The entries of a table that are not null, each with its row and column.
std::vector<std::string> entriesOf(const Definition& table) {
  std::vector<std::string> entries;
  size_t row = 0, column = 0;
  for (const std::string_view token : tokens(table.text.substr(table.text.find('=') + 1))) {
    if (token == "{") {
      ++row;
      column = 0;
    } else if (token == ",") {
      ++column;
    } else if (token != "}" && token != ";" && token != "NULL") {
      entries.push_back(fmt::format("{} {} {}", row, column, token));
    }
  }
  return entries;
}

/// A C file that gv2fsm wrote has tables and a `run_state` of its own. Once they no longer match the graph, they are
/// turned off in favour of the header's.
void retireStaleTables(const Plan& plan, const GeneratedFile& file, const std::string& text, Insertions& insertions,
                       Diagnostics& diagnostics) {
  const std::vector<Definition> own = definitions(text);
  const auto find = [&](std::string_view name) {
    return std::find_if(own.begin(), own.end(), [&](const Definition& each) { return each.name == name; });
  };
  if (find(plan.fill("$run_state")) == own.end()) {
    if (text.find(plan.fill("%STEM%_DEFINE_TABLES")) == kNowhere)
      insertions.emplace(placeForStubs(text), cTableRequest(plan));
    return;
  }
  const std::string tables = cTables(plan);
  std::set<std::string> replaced = {plan.fill("$run_state"), plan.stopFlag};
  bool isStale = plan.stop != nullptr && !mentions(text, plan.stopFlag);
  for (const Definition& table : definitions(tables)) {
    const auto found = find(table.name);
    isStale = isStale || entriesOf(table) != (found == own.end() ? std::vector<std::string>() : entriesOf(*found));
    replaced.emplace(table.name);
  }
  if (!isStale) return;
  std::string request = cTableRequest(plan);
  for (const Definition& each : own) {
    if (!replaced.contains(std::string(each.name))) continue;
    const size_t start = each.text.data() - text.data();
    const size_t end = start + each.text.size();
    insertions.emplace(start, std::exchange(request, "") + "#if 0  // The header has this now.\n");
    insertions.emplace(text[end] == ';' ? end + 1 : end, "#endif\n");
  }
  diagnostics.warning({},
                      fmt::format("the tables and {}run_state in {} no longer match the graph, so they are now under "
                                  "#if 0 and the header's are used",
                                  plan.prefix, file.path),
                      "remove the switch (next_state) from its state functions, or it will ignore new transitions");
}

GeneratedFile implementationFile(const Plan& plan, GeneratedFile file, const std::set<std::string_view>& defined,
                                 Diagnostics& diagnostics) {
  const bool isCpp = plan.options.language == GenOptions::Language::Cpp;
  if (!file.isMerged) {
    file.text = stamped(isCpp ? cppSource(plan) : cSource(plan));
    return file;
  }
  const std::string& text = file.before.value();
  std::vector<Plan::Function> missing;
  for (const Plan::Function& function : plan.functions) {
    if (defined.contains(function.name)) continue;
    missing.push_back(function);
    file.addedStubs.push_back(function.name);
  }
  Insertions insertions;
  if (!isCpp) retireStaleTables(plan, file, text, insertions, diagnostics);
  if (!missing.empty())
    insertions.emplace(placeForStubs(text), isCpp ? cppStubs(plan, missing) : cStubs(plan, missing));
  file.text = withInsertions(text, insertions);
  return file;
}

/// The top of a C header is the user's, who declares the data there.
GeneratedFile cHeaderFile(const Plan& plan) {
  const auto whole = [&](const std::string& top) {
    return fmt::format("{}{}\n{}", top, kEndOfEditablePart, stamped(cHeaderRest(plan, top)));
  };
  GeneratedFile file = wholeFile(plan.options.output + ".h", whole(cHeaderTop(plan)));
  if (!file.needsBackup) return file;
  const std::string& before = file.before.value();
  size_t end = before.find(kEndOfEditablePart);
  if (end == kNowhere) end = before.find("// List of states");  // gv2fsm's Arduino header has no such line.
  if (end == kNowhere) return file;
  file.text = whole(before.substr(0, end));
  file.needsBackup = !isUntouched(std::string_view(before).substr(before.find('\n', end) + 1));
  return file;
}

}  // namespace

std::vector<GeneratedFile> stateFunctionFiles(const Diagram& diagram, const GenOptions& options,
                                              Diagnostics& diagnostics) {
  const bool isCpp = options.language == GenOptions::Language::Cpp;
  GeneratedFile source{options.output + (isCpp                                         ? "_impl.hpp"
                                         : options.language == GenOptions::Language::C ? ".c"
                                                                                       : ".cpp")};
  source.before = existing(source.path);
  source.isMerged = source.before && !source.before->empty() && !isUntouched(*source.before);

  const std::string space = isCpp ? namespaceOf(options) : "";
  const std::string handWritten = source.isMerged ? source.before.value() : "";
  std::set<std::string_view> defined;
  for (const Definition& each : definitions(handWritten)) {
    if (each.isFunction && each.space == space.substr(space.rfind(':') + 1)) defined.insert(each.name);
  }
  const Plan plan(diagram, options, defined, diagnostics);
  std::vector<GeneratedFile> files;
  if (options.header) files.push_back(isCpp ? wholeFile(options.output + ".hpp", cppHeader(plan)) : cHeaderFile(plan));
  if (options.source) files.push_back(implementationFile(plan, std::move(source), defined, diagnostics));
  return files;
}

}  // namespace fsmcheck::gen
