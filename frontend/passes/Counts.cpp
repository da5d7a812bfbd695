#include "frontend/passes/Counts.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

/// The most that a term can be, if it is never negative.
std::optional<std::int64_t> boundOf(const Op &Term) {
  if (Term.is(Opcode::Constant))
    return Term.Integer >= 0 ? std::optional(Term.Integer) : std::nullopt;
  if (Term.is(Opcode::Convert) && Term.Operands[0]->Ty == ir::Type::Bool)
    return 1;
  if (!Term.is(Opcode::Select) && !Term.is(Opcode::Add))
    return std::nullopt;
  const std::optional<std::int64_t> A = boundOf(*Term.Operands.end()[-2]),
                                    B = boundOf(*Term.Operands.back());
  return A && B ? std::optional(*A + *B) : std::nullopt;
}

} // namespace

std::optional<Count> countIn(ir::Block &Body, Op &Variable) {
  if (Variable.Ty != ir::Type::Index)
    return std::nullopt;
  Count Found{&Variable, {&Variable}};
  auto Holds = [&](const Op *Each) { return Found.Web.contains(Each); };
  for (std::size_t Before = 0; Before != Found.Web.size();) {
    Before = Found.Web.size();
    ir::walk(Body, [&](const Op &Each) {
      if (llvm::none_of(Each.Operands, Holds))
        return;
      Found.Web.insert(&Each);
      if (Each.is(Opcode::Write))
        Found.Web.insert(Each.Operands[0]);
    });
  }
  // A check may be of the count plus an offset, so the terms of a check are allowed for.
  std::int64_t Slack = 0;
  auto Fits = [&](const Op &Each) {
    const llvm::ArrayRef<Op *> Parts = Each.Operands;
    switch (Each.Code) {
    case Opcode::Variable:
    case Opcode::Read:
      return true;
    case Opcode::Write:
      return Holds(Parts[1]) && (Parts[0] == &Variable || Body.contains(*Parts[0]));
    case Opcode::Select:
      return !Holds(Parts[0]) && Holds(Parts[1]) && Holds(Parts[2]);
    case Opcode::Add: {
      const std::optional<std::int64_t> Bound = boundOf(*Parts[Holds(Parts[0]) ? 1 : 0]);
      Slack = std::max(Slack, Bound.value_or(0));
      return Bound.has_value();
    }
    case Opcode::Check:
      Found.Limit = std::min(Found.Limit, Parts[1]->Integer);
      return Parts[1]->is(Opcode::Constant) && !Holds(Parts[2]);
    default:
      return false;
    }
  };
  if (ir::any(Body, [&](const Op &Each) { return Holds(&Each) && !Fits(Each); }))
    return std::nullopt;
  Found.Limit -= 2 * Slack;
  return Found.Limit > 0 ? std::optional(std::move(Found)) : std::nullopt;
}

std::vector<Op *> carriedBy(ir::Block &Body) {
  llvm::SetVector<Op *, std::vector<Op *>> Variables;
  ir::walk(Body, [&](const Op &Each) {
    if (Each.is(Opcode::Write) && !Body.contains(*Each.Operands[0]))
      Variables.insert(Each.Operands[0]);
  });
  return Variables.takeVector();
}

} // namespace rcc
