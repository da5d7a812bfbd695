#include "frontend/lower/Estimate.h"

#include "rt_headers/rcc_scalar.h"

#include <cmath>

namespace rcc {

using ir::Opcode;
using ir::SlotField;

namespace {

double hintFor(const Region &Plan, const SlotField &Slot) {
  if (std::cmp_greater_equal(Slot.Number, Plan.Inputs.size())) // It has been read from text.
    return RCC_NAN;
  const auto &Hint = Plan.Inputs[Slot.Number].Expected.Hint;
  return Slot.Is == SlotField::Length    ? Hint.Length
         : Slot.Is == SlotField::Rows    ? Hint.Rows
         : Slot.Is == SlotField::Columns ? Hint.Columns
         : Slot.Position == 0            ? Hint.Number
                                         : RCC_NAN;
}

double larger(double A, double B) { return A < B || std::isnan(B) ? B : A; }

/// NaN if nothing is known. Each loop is taken to have done the share `Done` of its iterations.
double guess(const Region &Plan, const ir::Op &Number, double Done = 0.5, int Depth = 0) {
  constexpr int Deepest = 10;
  auto Operand = [&](int Position) {
    return guess(Plan, *Number.Operands[Position], Done, Depth + 1);
  };
  if (Depth > Deepest)
    return RCC_NAN;
  if (Number.Symbol == rt::IndexMin)
    return std::fmin(Operand(0), Operand(1));
  if (Number.Symbol == rt::IndexMax)
    return larger(Operand(0), Operand(1));
  if (Number.Symbol == rt::NaturalHighBits)
    return std::floor(Operand(0) / std::exp2(Operand(1)));
  switch (Number.Symbol == rt::AsIndex ? Opcode::Convert : Number.Code) {
  case Opcode::Constant:
    return ir::isFloating(Number.Ty) ? Number.Real : static_cast<double>(Number.Integer);
  case Opcode::Input:
    return hintFor(Plan, Number.Slot);
  case Opcode::Counter:
    return guess(Plan, *Number.Target, Done, Depth + 1) * Done;
  case Opcode::Convert:
    return Operand(0);
  case Opcode::Add:
    return Operand(0) + Operand(1);
  case Opcode::Subtract:
    return Operand(0) - Operand(1);
  case Opcode::Multiply:
    return Operand(0) * Operand(1);
  case Opcode::Negate:
    return -Operand(0);
  case Opcode::Select:
    return larger(Operand(1), Operand(2));
  default:
    return RCC_NAN;
  }
}

/// What R takes for the work of one op, in seconds.
struct Costs {
  bool IsUpper;
  double InVector, OfNumber, OfMaths, OfRoutine;
};
constexpr Costs Lower{false, 0.8e-9, 3e-9, 6e-9, 3e-9}, Upper{true, 5e-9, 30e-9, 100e-9, 500e-9};

bool mayEndEarly(const ir::Op &Loop) {
  return ir::any(*Loop.Bodies[0], [&](const ir::Op &Each) {
    return Each.is(Opcode::Goto) && !Loop.Bodies[0]->contains(*Each.Target);
  });
}

class Timer {
public:
  /// The loop `Once`, if any, is counted for one iteration.
  Timer(const Region &Plan, const Costs &Bound, const Node *Once)
      : Plan(Plan), Bound(Bound), Once(Once) {}

  double timeOf(const ir::Block &Body, bool IsInVector) const {
    double Total = 0;
    for (const ir::Op *Each : Body.Ops)
      Total += timeOf(*Each, IsInVector);
    return Total;
  }

private:
  double iterationsOf(const ir::Op &Loop) const {
    const bool IsCounted = !Loop.Operands.empty() && (Bound.IsUpper || !mayEndEarly(Loop));
    const double Count = IsCounted ? guess(Plan, *Loop.Operands[0]) : RCC_NAN;
    if (!Loop.Facts->Repeats || isOnce(Loop))
      return 1;
    return !std::isnan(Count) ? std::fmax(Count, 0) : Bound.IsUpper ? Unknown : 1;
  }

  bool isOnce(const ir::Op &Loop) const {
    return !Loop.Facts->IsElementwise && Plan.Sites[Loop.Facts->Site].Code == Once;
  }

  double timeOf(const ir::Op &Each, bool IsInVector) const {
    switch (Each.Code) {
    case Opcode::Loop:
      return iterationsOf(Each) * timeOf(*Each.Bodies[0], Each.Facts->IsElementwise);
    case Opcode::If: {
      const double Then = timeOf(*Each.Bodies[0], IsInVector),
                   Else = timeOf(*Each.Bodies[1], IsInVector);
      return Bound.IsUpper ? std::fmax(Then, Else) : std::fmin(Then, Else);
    }
    case Opcode::Scope:
      return timeOf(*Each.Bodies[0], IsInVector);
    case Opcode::Invoke:
      return Bound.IsUpper ? Unknown : 0;
    case Opcode::Effect:
      return Each.has(ir::flag::Commit) || Each.Symbol == rt::CallBack ? 0 : Bound.OfRoutine;
    case Opcode::Read:
    case Opcode::Write:
    case Opcode::Output:
      return Bound.IsUpper || IsInVector ? 0 : Bound.OfNumber;
    default:
      return Each.has(ir::flag::Pinned) ? Bound.OfMaths
             : IsInVector               ? Bound.InVector
                                        : Bound.OfNumber;
    }
  }

  static constexpr double Unknown = 1e9;

  const Region &Plan;
  const Costs &Bound;
  const Node *Once;
};

} // namespace

Prospect estimateProspect(const Region &Plan, ir::Block &Body, const Point &Start) {
  const Node *Loop = Start.Is == Point::LoopHead ? Start.At : nullptr;
  Prospect Found{.Least = Timer(Plan, Lower, Loop).timeOf(Body, false),
                 .Most = Timer(Plan, Upper, Loop).timeOf(Body, false)};
  ir::walk(Body, [&](const ir::Op &Each) {
    if (!Each.is(Opcode::Guard) || !Each.Operands[0]->isFalse() ||
        Plan.Guards[Each.GuardNumber].Then != Guard::Deoptimise ||
        Plan.Guards[Each.GuardNumber].Why.Id == ReasonId::ShapeUnlike)
      return;
    Found.HasGaps = true;
    // Only a branch, or a loop that can end by another way, lets control pass it by.
    const bool IsSure = ir::any(Body, [&](const ir::Op &Around) {
      return Around.is(Opcode::Loop) && !Around.Facts->Repeats && Around.Bodies[0]->contains(Each);
    });
    if (IsSure || Each.Parent == &Body)
      Found.SureExit = Each.GuardNumber;
  });
  return Found;
}

bool startsAt(const Lowering &L, Val Index, Val Length) {
  return guess(L.Result, *Index.Def, 0) == guess(L.Result, *Length.Def, 0);
}

double expectedValue(const Region &Plan, const ir::Op &Number) { return guess(Plan, Number); }

double estimate(const Lowering &L, Val Number) {
  return std::fmin(guess(L.Result, *Number.Def), static_cast<double>(Number.Bounds.High));
}

} // namespace rcc
