// Takes a written formula apart, a level at a time, so that what a trace does to it can be said in its author's words.
// Its model has lost that shape: quantifiers are expanded, and conditions on one state are folded into single terms.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "model/data/text.hpp"
#include "model/elaborator.hpp"

namespace fsmcheck::model {

class Dissection {
 public:
  /// It is valid as long as the dissection and the query are.
  struct Part {
    const syntax::Expr* expr = nullptr;
    Context context;
    Formula formula;
    /// For a case of a quantifier, whether its domain has that value, which is the first of `context.bindings`.
    Term present;
  };
  /// A quantifier's operands are its cases. With no operand, the part cannot be taken apart.
  struct Split {
    syntax::ExprKind kind = syntax::ExprKind::True;
    std::vector<Part> operands;
  };

  explicit Dissection(const Model& model);

  Part partOf(const syntax::Expr& expr, const Context& context = {});
  /// What a use of a `def`, or of its parameter, stands for.
  std::optional<Part> expansion(const Part& part);
  Split split(const Part& part);
  /// The values that it compares, as in `queue[2] = 3`, or with `withConditions` all that it reads.
  std::vector<std::string> readings(const Part& part, Valuation valuation, bool withConditions);

 private:
  struct Reader;

  Value valueOf(const syntax::Expr& expr, const Context& context);
  /// Copies the bindings that are newer than `outer` out of their stack frames.
  const Binding* keep(const Binding* binding, const Binding* outer);
  std::vector<Part> cases(const syntax::Expr& quantifier, const Context& context);

  Elaborator elaborator_;
  std::deque<Binding> bindings_;
  std::vector<syntax::ExprPtr> made_;
};

}  // namespace fsmcheck::model
