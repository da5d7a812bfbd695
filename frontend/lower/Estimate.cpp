#include "frontend/lower/Estimate.h"

#include "rt_headers/rcc_scalar.h"

#include <cmath>

namespace rcc {

using ir::Opcode;
using ir::SlotField;

namespace {

double hintFor(const Lowering &L, const SlotField &Slot) {
  const auto &Hint = L.Result.Inputs[Slot.Number].Expected.Hint;
  return Slot.Is == SlotField::Length    ? Hint.Length
         : Slot.Is == SlotField::Rows    ? Hint.Rows
         : Slot.Is == SlotField::Columns ? Hint.Columns
         : Slot.Position == 0            ? Hint.Number
                                         : RCC_NAN;
}

double larger(double A, double B) { return A < B || std::isnan(B) ? B : A; }

/// NaN if nothing is known.
double guess(const Lowering &L, const ir::Op &Number, int Depth) {
  constexpr int Deepest = 10;
  auto Operand = [&](int Position) { return guess(L, *Number.Operands[Position], Depth + 1); };
  if (Depth > Deepest)
    return RCC_NAN;
  if (Number.Symbol == rt::IndexMin)
    return std::fmin(Operand(0), Operand(1));
  if (Number.Symbol == rt::IndexMax)
    return larger(Operand(0), Operand(1));
  switch (Number.Symbol == rt::AsIndex ? Opcode::Convert : Number.Code) {
  case Opcode::Constant:
    return ir::isFloating(Number.Ty) ? Number.Real : static_cast<double>(Number.Integer);
  case Opcode::Input:
    return hintFor(L, Number.Slot);
  case Opcode::Counter:
    return guess(L, *Number.Target, Depth + 1) / 2;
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

} // namespace

double estimate(const Lowering &L, Val Number) {
  return std::fmin(guess(L, *Number.Def, 0), static_cast<double>(Number.Bounds.High));
}

} // namespace rcc
