// The worker's side. An error of Z3's ends the process, since it may have left the context in any state.
#include "solver/backend/z3_worker.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <z3++.h>

#include "term/term.hpp"

namespace fsmcheck::z3_worker {
namespace {

/// Making one takes as long as a thousand easy checks, so the fork server does it for every worker.
z3::context* preparedContext = nullptr;

class Problem {
 public:
  explicit Problem(Link& link) : link_(link) { solver_.set("ctrl_c", false); }

  void obey(Request request) {
    switch (request) {
      case kConstant: return expressions_.push_back(constant());
      case kLeaf: return expressions_.push_back(leaves_.emplace_back(leaf()));
      case kOperation: return expressions_.push_back(operation());
      case kAssert: return solver_.add(expression());
      case kCheck: return check();
      case kModel:
        for (const z3::expr& each : leaves_) putValue(each);
        return;
      case kEvaluate: return putValue(expression());
      case kDrop: return;
    }
  }

 private:
  const z3::expr& expression() { return expressions_.at(link_.word()); }

  z3::expr number(const std::string& text, Sort sort) {
    return sort == Sort::Int ? z3_.int_val(text.c_str()) : z3_.real_val(text.c_str());
  }

  z3::expr constant() {
    const auto sort = static_cast<Sort>(link_.word());
    const std::string value = link_.text();
    return sort == Sort::Bool ? z3_.bool_val(value != "0") : number(value, sort);
  }

  z3::expr fresh(const z3::sort& sort) { return z3_.constant(z3_.int_symbol(names_++), sort); }

  z3::expr leaf() {
    const auto sort = static_cast<Sort>(link_.word());
    const std::string low = link_.text();
    const std::string high = link_.text();
    if (sort == Sort::Bool) return fresh(z3_.bool_sort());
    z3::expr value = fresh(sort == Sort::Int ? z3_.int_sort() : z3_.real_sort());
    if (!low.empty()) solver_.add(value >= number(low, sort));
    if (!high.empty()) solver_.add(value <= number(high, sort));
    return value;
  }

  z3::expr operation() {
    const auto op = static_cast<Op>(link_.word());
    const auto common = static_cast<Sort>(link_.word());
    const bool isPositive = link_.word() != 0;
    z3::expr_vector in(z3_);
    for (uint32_t left = link_.word(); left > 0; --left) {
      const z3::expr& value = expression();
      if (common != Sort::Real || !value.is_int()) {
        in.push_back(value);
      } else {
        std::string text;
        in.push_back(value.is_numeral(text) ? number(text, common) : z3::to_real(value));
      }
    }
    // Z3's integer division is ours only for a positive divisor.
    const auto bySign = [&](const z3::expr& positive, const z3::expr& negative) {
      return isPositive ? positive : z3::ite(in[1] > 0, positive, z3::ite(in[1] == 0, in[1], negative));
    };
    switch (op) {
      case Op::Not: return !in[0];
      case Op::And: return z3::mk_and(in);
      case Op::Or: return z3::mk_or(in);
      case Op::Ite: return z3::ite(in[0], in[1], in[2]);
      case Op::Equal: return in[0] == in[1];
      case Op::LessEqual: return in[0] <= in[1];
      case Op::Less: return in[0] < in[1];
      case Op::Add: return z3::sum(in);
      case Op::Multiply: return in[0] * in[1];
      case Op::Divide: return z3::ite(in[1] == 0, in[1], in[0] / in[1]);
      case Op::FloorDivide:
        if (common == Sort::Real) return z3::to_expr(z3_, Z3_mk_real2int(z3_, in[0]));
        return bySign(in[0] / in[1], -in[0] / -in[1]);
      case Op::Modulo: return bySign(z3::mod(in[0], in[1]), -z3::mod(-in[0], -in[1]));
      default: throw z3::exception("no such operation");
    }
  }

  /// A new Bool that implies the condition.
  z3::expr demand(const z3::expr& condition) {
    z3::expr name = fresh(z3_.bool_sort());
    solver_.add(z3::implies(name, condition));
    return name;
  }

  const z3::expr& proxy(uint32_t assumption) {
    if (const auto found = proxies_.find(assumption); found != proxies_.end()) return found->second;
    const z3::expr& condition = expressions_.at(assumption);
    const z3::expr atom = condition.is_not() ? condition.arg(0) : condition;
    const bool isLiteral = atom.is_const() && atom.decl().decl_kind() == Z3_OP_UNINTERPRETED;
    return proxies_.emplace(assumption, isLiteral ? condition : demand(condition)).first->second;
  }

  void check() {
    model_.reset();
    if (temporary_) solver_.add(!*std::exchange(temporary_, {}));
    std::vector<uint32_t> assumptions(link_.word());
    z3::expr_vector assumed(z3_);
    for (uint32_t& assumption : assumptions) assumed.push_back(proxy(assumption = link_.word()));
    z3::expr_vector options(z3_);
    for (uint32_t left = link_.word(); left > 0; --left) options.push_back(expression());
    if (!options.empty()) assumed.push_back(temporary_.emplace(demand(z3::mk_or(options))));

    const z3::check_result result = solver_.check(assumed);
    link_.put(result == z3::sat ? kSatisfiable : result == z3::unsat ? kUnsatisfiable : kUnknown);
    if (result == z3::unknown) link_.put(solver_.reason_unknown());
    if (result != z3::unsat) return;
    std::set<unsigned> core;
    for (const z3::expr& member : solver_.unsat_core()) core.insert(member.id());
    std::erase_if(assumptions, [&](uint32_t assumption) { return !core.contains(proxy(assumption).id()); });
    link_.put(static_cast<uint32_t>(assumptions.size()));
    for (const uint32_t assumption : assumptions) link_.put(assumption);
  }

  void putValue(const z3::expr& asked) {
    if (!model_) model_ = solver_.get_model();
    const z3::expr value = model_->eval(asked, true);
    std::string text = value.is_true() ? "1" : value.is_false() ? "0" : "";
    if (!value.is_algebraic()) value.is_numeral(text);
    link_.put(text);
  }

  Link& link_;
  z3::context& z3_ = *preparedContext;
  z3::solver solver_{z3_, z3::solver::simple()};
  int names_ = 0;
  std::vector<z3::expr> expressions_;
  std::vector<z3::expr> leaves_;
  std::map<uint32_t, z3::expr> proxies_;
  std::optional<z3::expr> temporary_;
  std::optional<z3::model> model_;
};

void prepare() {
  if (!preparedContext) preparedContext = new z3::context;
}

[[noreturn]] void serve(Link& link) {
  std::map<uint32_t, Problem> problems;
  for (;;) {
    const auto request = static_cast<Request>(link.word());
    const uint32_t solver = link.word();
    if (request == kDrop) {
      problems.erase(solver);
    } else {
      problems.try_emplace(solver, link).first->second.obey(request);
    }
  }
}

}  // namespace

Worker::Job job() { return {prepare, serve}; }

}  // namespace fsmcheck::z3_worker
