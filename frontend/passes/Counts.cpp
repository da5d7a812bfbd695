#include "frontend/passes/Counts.h"

#include "llvm/ADT/SetVector.h"

#include <set>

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

/// The ops of `Body` that depend on `Variable`, and the variables that they write.
llvm::DenseSet<const Op *> webOf(ir::Block &Body, const Op &Variable) {
  llvm::DenseSet<const Op *> Web = {&Variable};
  for (std::size_t Before = 0; Before != Web.size();) {
    Before = Web.size();
    ir::walk(Body, [&](const Op &Each) {
      if (Each.Symbol == rt::IsNaN ||
          llvm::none_of(Each.Operands, [&](const Op *Part) { return Web.contains(Part); }))
        return;
      Web.insert(&Each);
      if (Each.is(Opcode::Write))
        Web.insert(Each.Operands[0]);
    });
  }
  return Web;
}

/// The write that is all of an arm, or null.
const Op *onlyWriteOf(const ir::Block &Arm) {
  return Arm.Ops.size() == 1 && Arm.Ops[0]->is(Opcode::Write) ? Arm.Ops[0] : nullptr;
}

} // namespace

std::optional<Count> countIn(ir::Block &Body, Op &Variable) {
  if (Variable.Ty != ir::Type::Index)
    return std::nullopt;
  Count Found{&Variable, webOf(Body, Variable)};
  auto Holds = [&](const Op *Each) { return Found.Web.contains(Each); };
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

std::optional<Extreme> extremeIn(ir::Block &Body, Op &Variable) {
  if (Variable.Ty != ir::Type::Double)
    return std::nullopt;
  const llvm::DenseSet<const Op *> Web = webOf(Body, Variable);
  std::set<rt::Symbol> Merges;
  std::set<const Op *> Improvements;
  // Only min() and max() can make it NA, which a test in a later part would then miss.
  auto IsTested = [&](const Op &Each) {
    return Each.Symbol == rt::IsNaN && Web.contains(Each.Operands[0]);
  };
  auto Fits = [&](const Op &Each) {
    const llvm::ArrayRef<Op *> Parts = Each.Operands;
    if (Each.Symbol == rt::Min || Each.Symbol == rt::Max) {
      Merges.insert(Each.Symbol);
      return !Web.contains(Parts[1]) && !ir::any(Body, IsTested);
    }
    if (Each.is(Opcode::If) && Parts[0]->is(Opcode::Less)) {
      const llvm::ArrayRef<Op *> Compared = Parts[0]->Operands;
      const bool IsMax = Web.contains(Compared[0]);
      const Op *Then = onlyWriteOf(*Each.Bodies[0]), *Else = onlyWriteOf(*Each.Bodies[1]);
      Merges.insert(IsMax ? rt::Max : rt::Min);
      Improvements.insert(Then);
      return Then && Else && Then->Operands[0] == Else->Operands[0] &&
             !Web.contains(Compared[IsMax]) && Then->Operands[1] == Compared[IsMax] &&
             Else->Operands[1] == Compared[!IsMax];
    }
    if (Each.is(Opcode::Write))
      return (Web.contains(Parts[1]) || Improvements.contains(&Each)) &&
             (Parts[0] == &Variable || Body.contains(*Parts[0]));
    return Each.is(Opcode::Variable) || Each.is(Opcode::Read) || Each.is(Opcode::Less);
  };
  if (ir::any(Body, [&](const Op &Each) { return Web.contains(&Each) && !Fits(Each); }) ||
      Merges.size() != 1)
    return std::nullopt;
  return Extreme{&Variable, *Merges.begin()};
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
