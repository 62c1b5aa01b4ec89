#include "report/mutants.hpp"

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/table.hpp"

namespace fsmcheck::report {
namespace {

const char* mutantStatusName(Mutant::Status status) {
  return status == Mutant::Status::Noticed ? "noticed" : status == Mutant::Status::Unnoticed ? "unnoticed" : "unknown";
}

}  // namespace

std::string changeText(const Mutant& mutant) {
  const auto shown = [&](const std::string& text) {
    return mutant.part == "guard" ? '[' + text + ']' : '\'' + text + '\'';
  };
  return fmt::format("{} {} {}", mutant.part, shown(mutant.before),
                     mutant.after.empty() ? "is removed" : "becomes " + shown(mutant.after));
}

std::string mutationText(const Mutation& mutation, const Style& style) {
  Table table;
  size_t noticed = 0;
  for (const Mutant& mutant : mutation.mutants) {
    if (mutant.status == Mutant::Status::Noticed) {
      ++noticed;
      continue;
    }
    const Location& at = mutant.location;
    table.add({{mutantStatusName(mutant.status), Ink::Doubtful},
               {fmt::format("{}{}", at.file == mutation.file ? "line " : printable(at.file) + ':', at.line), Ink::Dim},
               {printable(changeText(mutant))}});
  }
  return fmt::format("The queries notice {} of {}\n{}", noticed, counted(mutation.mutants.size(), "change"),
                     table.text(style, 2));
}

void write(JsonWriter& json, std::span<const Mutation> mutations) {
  json.beginArray(JsonWriter::Layout::Lines);
  for (const auto& [file, sweep, mutants] : mutations) {
    for (const Mutant& mutant : mutants) {
      json.beginObject().field("spec", file);
      writeConstants(json, sweep);
      json.field("file", mutant.location.file).field("line", mutant.location.line).field("part", mutant.part);
      json.field("before", mutant.before).field("after", mutant.after).field("status", mutantStatusName(mutant.status));
      if (mutant.status == Mutant::Status::Noticed) json.field("by", mutant.noticedBy);
      json.end();
    }
  }
  json.end();
}

}  // namespace fsmcheck::report
