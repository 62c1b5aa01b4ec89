// The same code that is not translated gives the same answer in two files only if it is asked about the same data. The
// variables do not tell all of that, so its identity takes in the code that stores the rest.
#include "import/xstate/translate.hpp"

namespace fsmcheck::xstate {

js::Fingerprint writersOf(const Setting& setting, std::set<std::string> fields) {
  js::Fingerprint all;
  for (size_t before = 0; before != fields.size();) {
    before = fields.size();
    all = {};
    for (const auto& [field, print] : setting.writers) {
      if (fields.contains(field) || fields.contains("")) all.add(print);
    }
    fields.insert(all.fields.begin(), all.fields.end());
  }
  for (const std::string& field : setting.changedInPlace) {
    if (fields.empty() || (!field.empty() && !fields.contains(field) && !fields.contains(""))) continue;
    for (const syntax::Name& code : setting.unmodelled) all.add(code.text);
    break;
  }
  return all;
}

void includeWriters(const Setting& setting, Draft& draft) {
  std::map<std::set<std::string>, js::Fingerprint> byFields;
  const auto include = [&](const ExprPtr& choice) {
    const std::string identity = js::identityOf(*choice);
    const js::Fingerprint* pure = setting.evaluator.pureCode(identity);
    const auto read = setting.fieldsRead.find(identity);
    if (!pure && read == setting.fieldsRead.end()) return choice;
    const std::set<std::string>& fields = pure ? pure->fields : read->second;
    const auto [writers, isNew] = byFields.try_emplace(fields);
    if (isNew) writers->second = writersOf(setting, fields);
    js::Fingerprint print{writers->second.hash};
    print.add(identity);
    return js::identified(choice, js::identityOf(print));
  };
  draft.forEachBlock([&](Block& block) { js::replaceUnknowns(block, include); });
  for (Move& move : draft.moves) {
    move.guard = js::replaceUnknowns(move.guard, include);
    move.guardThrows.when = js::replaceUnknowns(move.guardThrows.when, include);
  }
}

}  // namespace fsmcheck::xstate
