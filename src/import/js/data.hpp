// A machine's data and its events' payloads, and the variables, parameters and enums that they become.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "import/js/cell.hpp"

namespace fsmcheck::js {

class Data {
 public:
  Data(const syntax::Name& machine, std::string prefix);

  /// A variable that would have this name, which a state or an event has, is called `prefix.name`.
  void take(const std::string& name) { taken_.insert(name); }
  /// Takes a name that nothing has yet: this one, or else one like it.
  std::string takeUnused(std::string name);

  /// XState's context, or SCXML's data model.
  Cell& root() { return root_; }
  Cell& payload(const std::string& event);
  /// For what the translation itself must remember. Its variables rest at a fixed value while they are not in use.
  Cell& scratch(const std::string& name);

  /// The keys of the fields that code may change in place, each with that code.
  using Mutations = std::map<std::string, Node, std::less<>>;
  /// They are kept from round to round, since one in which the cells have just been cleared finds only some.
  void addMutations(const Mutations& mutations);
  /// Null if nothing changes a field with this key in place.
  Node mutationOf(std::string_view key) const;
  /// Makes any value of each such field. No other write to one has any effect.
  Block mutate();
  /// Whether two fields may hold one object.
  bool mayShare() const { return mayShare_; }
  void noteSharing() { usesChanged_ |= !std::exchange(mayShare_, true); }

  /// The keys of the fields that may hold a `null` or `undefined` of the machine's own making, or a payload's missing
  /// field.
  std::set<std::string, std::less<>> nullableKeys();
  /// Notes that the translation relies on the cell's declared type.
  void trustType(Cell& cell) { trusted_.insert(&cell); }
  /// The cells on whose declared types it does.
  const std::set<Cell*>& trusted() const { return trusted_; }

  /// Notes that it relies on a cell with no type to hold what it is used as.
  void presume(Cell& cell) { presumed_.insert(&cell); }
  const std::set<Cell*>& presumed() const { return presumed_; }

  /// Notes that it relies on a value not to be missing.
  void presumePresent(Place use) { presumedPresent_ = presumedPresent_.source ? presumedPresent_ : use; }
  /// The first code that does. It has no source if there is none.
  Place presumedPresent() const { return presumedPresent_; }

  /// Notes that it relies on whoever sent an array to leave its length alone.
  void trustUnchanged(Cell& length) { lent_.insert(&length); }
  const std::set<Cell*>& lent() const { return lent_; }

  /// Has each assignment to this field of the root leave a mark. The empty key stands for all.
  void watch(const std::string& key) { usesChanged_ |= watched_.insert(key).second; }
  bool isWatched(const std::string& key) const { return watched_.contains(key) || watched_.contains(""); }
  bool watchesAny() const { return !watched_.empty(); }
  /// A value was stored in this field of the root, and the variables do not tell everything about it.
  void noteLoss(const std::string& key) { losses_.insert(key); }
  std::set<std::string> takeLosses() { return std::exchange(losses_, {}); }

  /// Calls `translate` until the cells have learnt their types, so that its last result holds.
  void settle(const std::function<void()>& translate);
  void usesChanged() { usesChanged_ = true; }
  void contentsChanged() { contentsChanged_ = true; }

  /// Takes the assignments of a block as the values that variables start with.
  void start(const Block& block);
  /// Assigns its resting value to each variable of a cell.
  Block rest(Cell& cell, Place place);
  /// Makes any value of each variable of a cell.
  Block havoc(Cell& cell, Node cause);

  std::string distinctName(const std::string& path, Cell::Role role, bool clashes);
  ExprPtr enumMember(const Cell& cell, const std::string& member);
  /// A variable of the same type, for a snapshot's value.
  std::string copyOf(const std::string& variable, const std::string& snapshot);
  ExprPtr restingValue(const std::string& variable);

  /// Declares the variables, their enums, and the parameters that the transitions of the file's one machine read.
  void declare(syntax::File& file);

 private:
  struct Part {
    syntax::Variable variable;  // Its initial value is the resting one.
    Cell* cell = nullptr;
  };

  std::vector<Part> partsOf(Cell& cell);
  std::vector<Part> allVariables();
  const std::string& enumName(const Cell& cell);

  std::string machine_;
  std::string prefix_;
  std::set<std::string> taken_;
  Cell root_;
  std::map<std::string, Cell> payloads_;
  std::map<std::string, Cell> scratches_;
  Mutations mutations_;
  std::set<std::string> watched_;
  std::set<std::string> losses_;
  bool mayShare_ = false;
  bool usesChanged_ = false;
  bool contentsChanged_ = false;

  // Of the present translation.
  std::set<Cell*> trusted_;
  std::set<Cell*> presumed_;
  Place presumedPresent_;
  std::set<Cell*> lent_;
  std::map<std::string, ExprPtr> initial_;
  std::map<std::string, std::string> originals_;           // By copy.
  std::map<std::vector<std::string>, std::string> enums_;  // Cells with the same members share one.
};

}  // namespace fsmcheck::js
