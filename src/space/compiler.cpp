#include "space/compiler.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace fsmcheck::search {
namespace {

using Kind = Instruction::Kind;

Field constantField(int64_t value) { return {0, 0, 0, value}; }

Instruction store(Field to, Field value, Entry next) { return {Kind::Store, {}, next, 0, value, to}; }

/// Makes a copy of `from` to `to` do the next one too, if both move bits unchanged and those lie side by side.
bool extendCopy(Field& to, Field& from, const Field& nextTo, const Field& nextFrom) {
  const auto isAlike = [](const Field& a, const Field& b) { return a.mask == b.mask && a.offset == b.offset; };
  if (!isAlike(to, from) || !isAlike(nextTo, nextFrom) || !to.adjoins(nextTo) || !from.adjoins(nextFrom)) return false;
  to.mask = from.mask |= nextFrom.mask << std::popcount(from.mask);
  to.offset = from.offset = 0;
  return true;
}

/// Whether it and its operands are integers so small that arithmetic on them needs no checks.
bool isModest(Term term) {
  const auto isSmall = [](Term part) {
    const auto& [low, high] = part.range();
    return part.sort() == Sort::Int && low && high && *low >= INT32_MIN && *high <= INT32_MAX;
  };
  return isSmall(term) && std::all_of(term.operands().begin(), term.operands().end(), isSmall);
}

}  // namespace

Compiler::Compiler(Programs& programs, std::function<Field(Term)> fieldOf, uint32_t firstTemporary,
                   uint64_t mostRecalledBits)
    : programs_(programs),
      fieldOf_(std::move(fieldOf)),
      firstTemporary_(firstTemporary),
      nextTemporary_(firstTemporary),
      words_(firstTemporary),
      mostRecalledBits_(mostRecalledBits) {}

Entry Compiler::condition(Term term, std::span<const Pin> pins) {
  Entry rest = term.isTrue() ? kTrue : kFalse;
  if (!term.isConstant()) {
    const auto [known, isNew] = conditions_.try_emplace(term);
    if (isNew) {
      const std::vector<Term> shared = share({&term, 1});
      const size_t first = programs_.code.size();
      known->second = recalling(term, computeShared(shared, branch(term, kTrue, kFalse)), first);
    }
    rest = known->second;
  }
  if (pins.size() != 1) return branch(pins, rest, kFalse);
  const auto& [field, bits] = pins[0];
  const auto [known, isNew] = pinnedConditions_.try_emplace({rest, field.word, field.mask << field.shift, bits});
  if (isNew) known->second = branch(pins, rest, kFalse);
  return known->second;
}

Entry Compiler::recalling(Term term, Entry body, size_t first) {
  // A test is cheap, and most of a program's are jumped over.
  constexpr size_t kLeastCost = 18;
  size_t cost = 0;
  for (const Instruction& each : std::span(programs_.code).subspan(first)) cost += each.kind == Kind::Test ? 1 : 3;
  if (mostRecalledBits_ == 0 || cost < kLeastCost || body <= kTrue) return body;

  Recollection read;
  uint64_t bits = 0;
  for (const Term leaf : subterms({&term, 1})) {
    const Field field = leaf.op() == Op::Leaf ? fieldOf_(leaf) : Field();
    if (field.mask == 0) continue;
    size_t at = 0;
    while (at < read.words.size() && read.masks[at] != 0 && read.words[at] != field.word) ++at;
    bits += std::popcount(field.mask);
    if (at == read.words.size() || bits > mostRecalledBits_) return body;
    read.words[at] = field.word;
    read.masks[at] |= field.mask << field.shift;
  }
  if (programs_.recollections.empty()) {
    read.firstSlot = words_;
    firstTemporary_ = words_ += Recollection::kFrameWords;
  } else {
    read.firstSlot = programs_.recollections[0].firstSlot;
  }
  programs_.recollections.push_back(read);
  return emit({Kind::Recall, {}, body, static_cast<uint32_t>(programs_.recollections.size() - 1)});
}

Entry Compiler::writes(Term failure, std::span<const Write> writes, Entry next) {
  if (failure.isFalse() && writes.empty()) return next;
  WritesKey key{failure, next, {}};
  for (const auto& [field, value, when] : writes)
    std::get<2>(key).emplace_back(field.word, field.mask << field.shift, value, when);
  const auto [known, isNew] = writes_.try_emplace(std::move(key));
  if (!isNew) return known->second;

  std::vector<Term> roots = {failure};
  for (const Write& write : writes) roots.insert(roots.end(), {write.value, write.when});
  const std::vector<Term> shared = share(roots);
  for (size_t i = 0; i < writes.size();) {
    const Write& write = writes[i++];
    const Entry stores = withValue(write.value, [&](Field value) {
      Field to = write.field;
      // Shifting an array or copying a record moves many fields in one store.
      for (; write.value.op() == Op::Leaf && i < writes.size(); ++i) {
        if (writes[i].when != write.when || writes[i].value.op() != Op::Leaf) break;
        if (!extendCopy(to, value, writes[i].field, fieldOf_(writes[i].value))) break;
      }
      return emit(store(to, value, next));
    });
    next = branch(write.when, stores, next);
  }
  return known->second = computeShared(shared, branch(failure, kFalse, next));
}

Entry Compiler::patch(std::span<const Patch> patches, Entry next) {
  for (const auto& [keep, set, word] : patches)
    next = emit(store({word, 0, ~keep}, constantField(static_cast<int64_t>(set)), next));
  return next;
}

std::optional<Pin> Compiler::pinOf(Term term, bool truth) const {
  if (term.op() == Op::Not) return pinOf(term[0], !truth);
  const bool isEquality = term.op() == Op::Equal && term[1].isConstant();
  const Term leaf = isEquality ? term[0] : term;
  if (leaf.op() != Op::Leaf) return std::nullopt;
  const Field field = fieldOf_(leaf);
  if (field.isWhole() || field.mask == 0 || (!truth && field.mask != 1)) return std::nullopt;
  const Word bits = isEquality ? term[1].value().small() - field.offset : 1;
  return Pin{field, truth ? bits : bits ^ 1};
}

std::vector<Term> Compiler::share(std::span<const Term> roots) {
  // Sharing also cuts a very deep term into pieces, which bounds the recursion below.
  constexpr int kDeepest = 100;
  shared_.clear();
  nextTemporary_ = firstTemporary_;
  const std::vector<Term> all = subterms(roots);
  TermMap<int> uses;
  for (const Term root : roots) ++uses[root];
  for (const Term term : all) {
    for (const Term operand : term.operands()) ++uses[operand];
  }
  std::vector<Term> shared;
  TermMap<int> depth;
  for (const Term term : all) {
    int below = 0;
    for (const Term operand : term.operands()) below = std::max(below, depth[operand] + (term.op() == Op::Not ? 0 : 1));
    const bool isCheap = below <= 1 && term.operands().size() <= 2 && term.sort() == Sort::Bool;
    if (!direct(term) && ((uses[term] > 1 && !isCheap) || below > kDeepest)) {
      shared_[term] = newTemporary();
      shared.push_back(term);
      below = 0;
    }
    depth[term] = below;
  }
  return shared;
}

Entry Compiler::computeShared(std::span<const Term> shared, Entry next) {
  for (auto term = shared.rbegin(); term != shared.rend(); ++term) next = computeInto(*term, shared_.at(*term), next);
  return next;
}

Entry Compiler::branch(std::span<const Pin> pins, Entry yes, Entry no) {
  const Entry first = programs_.code.size();
  for (const auto& [field, bits] : pins) {
    const auto sameWord = [&, word = field.word](const Instruction& test) { return test.a.word == word; };
    auto test = std::find_if(programs_.code.begin() + first, programs_.code.end(), sameWord);
    if (test == programs_.code.end()) {
      yes = emit({Kind::Test, {}, yes, no, {field.word}});
      test = programs_.code.end() - 1;
    }
    const Word mask = field.mask << field.shift;
    const auto value = static_cast<int64_t>(bits << field.shift);
    if ((test->a.mask & mask & static_cast<Word>(test->a.offset ^ value)) != 0) return no;
    test->a.mask |= mask;
    test->a.offset |= value;
  }
  return yes;
}

Entry Compiler::branch(Term term, Entry yes, Entry no) {
  if (term.isConstant()) return term.isTrue() ? yes : no;
  if (const auto field = direct(term)) return branch(std::array{Pin{*field, 1}}, yes, no);
  return branchAnew(term, yes, no);
}

Entry Compiler::branchAnew(Term term, Entry yes, Entry no) {
  switch (term.op()) {
    case Op::Not: return branch(term[0], no, yes);
    case Op::And:
    case Op::Or: return junction(term, yes, no);
    case Op::Ite:
    case Op::Select: return choose(term, [&](Term option) { return branch(option, yes, no); });
    default: break;
  }
  if (const auto pin = pinOf(term)) return branch({&*pin, 1}, yes, no);
  if (term.op() == Op::LessEqual && term[0].op() == Op::Leaf && term[1].isConstant()) {
    if (const Field field = fieldOf_(term[0]); !field.isWhole()) {
      const Field span{.mask = field.place(term[1].value().small())};
      return emit({Kind::Test, {}, yes, no, {field.word, 0, field.mask << field.shift}, span});
    }
  }
  return withValue(term[0], [&](Field a) {
    return withValue(term[1], [&](Field b) { return emit({Kind::Compare, term.op(), yes, no, a, b}); });
  });
}

/// The operands that are pins are tested first, a word at a time.
Entry Compiler::junction(Term term, Entry yes, Entry no) {
  const bool all = term.op() == Op::And;
  const Entry decided = all ? no : yes;
  Entry next = all ? yes : no;
  std::vector<Pin> pins;
  for (auto operand = term.operands().rbegin(); operand != term.operands().rend(); ++operand) {
    if (const auto pin = pinOf(*operand, all)) {
      pins.push_back(*pin);
    } else {
      next = all ? branch(*operand, next, decided) : branch(*operand, decided, next);
    }
  }
  return branch(pins, next, decided);
}

Entry Compiler::choose(Term term, absl::FunctionRef<Entry(Term)> take) {
  if (term.op() == Op::Ite) {
    const Entry otherwise = take(term[2]);
    return branch(term[0], take(term[1]), otherwise);
  }
  std::vector<Entry> options;
  for (const Term option : term.operands().subspan(1)) options.push_back(take(option));
  const auto table = static_cast<uint32_t>(programs_.jumps.size());
  programs_.jumps.insert(programs_.jumps.end(), options.begin(), options.end());
  return withValue(term[0], [&](Field index) {
    return emit({Kind::Switch, {}, kFalse, table, index, constantField(std::ssize(options))});
  });
}

std::optional<Field> Compiler::direct(Term term) const {
  if (term.isConstant()) return constantField(programs_.numbers.encode(term.value()));
  if (term.op() == Op::Leaf) return fieldOf_(term);
  if (const auto found = shared_.find(term); found != shared_.end()) return Field::whole(found->second);
  if (term.op() == Op::Add && term.operands().size() == 2 && term[0].op() == Op::Leaf && term[1].isConstant()) {
    Field field = fieldOf_(term[0]);
    const Number& addend = term[1].value();
    if (field.isWhole() || !addend.isSmall() || !Interval{INT32_MIN, INT32_MAX}.contains(addend)) return std::nullopt;
    field.offset += addend.small();
    return field;
  }
  return std::nullopt;
}

Entry Compiler::withValue(Term term, absl::FunctionRef<Entry(Field)> use) {
  if (const auto field = direct(term)) return use(*field);
  const uint32_t word = newTemporary();
  return computeInto(term, word, use(Field::whole(word)));
}

Entry Compiler::computeInto(Term term, uint32_t word, Entry next) {
  const Field result = Field::whole(word);
  const auto give = [&](Field value) { return emit(store(result, value, next)); };
  if (term.sort() == Sort::Bool) {
    const Entry no = give(constantField(0));
    return branchAnew(term, give(constantField(1)), no);
  }
  if (term.op() == Op::Ite || term.op() == Op::Select) {
    return choose(term, [&](Term option) {
      const auto field = direct(option);
      return field ? give(*field) : computeInto(option, word, next);
    });
  }
  if (term.op() == Op::Add && isModest(term)) return sumInto(term, word, next);
  const auto combine = [&](Field a, Term operand) {
    return withValue(operand, [&](Field b) { return emit({Kind::Compute, term.op(), next, word, a, b}); });
  };
  for (size_t i = term.operands().size() - 1; i > 1; --i) next = combine(result, term[i]);
  return withValue(term[0], [&](Field a) { return combine(a, term[1]); });
}

Entry Compiler::sumInto(Term sum, uint32_t word, Entry next) {
  int64_t constant = 0;
  for (const Term operand : sum.operands()) {
    const bool counts = operand.op() == Op::Ite && operand[1].isConstant() && operand[2].isConstant();
    if (operand.isConstant()) {
      constant += operand.value().small();
    } else if (const auto pin = counts ? pinOf(operand[0]) : std::nullopt) {
      const auto& [field, bits] = *pin;
      const Field tested{field.word, 0, field.mask << field.shift, static_cast<int64_t>(bits << field.shift)};
      constant += operand[2].value().small();
      next =
          emit({Kind::Count, {}, next, word, tested, constantField((operand[1].value() - operand[2].value()).small())});
    } else {
      const bool isMultiple = operand.op() == Op::Multiply && operand[0].isConstant() && isModest(operand);
      const Field factor = constantField(isMultiple ? operand[0].value().small() : 1);
      next = withValue(isMultiple ? operand[1] : operand, [&](Field value) {
        return emit({Kind::Accumulate, {}, next, word, value, factor});
      });
    }
  }
  return emit(store(Field::whole(word), constantField(constant), next));
}

uint32_t Compiler::newTemporary() {
  words_ = std::max(words_, nextTemporary_ + 1);
  return nextTemporary_++;
}

Entry Compiler::emit(const Instruction& instruction) {
  programs_.code.push_back(instruction);
  return programs_.code.size() - 1;
}

}  // namespace fsmcheck::search
