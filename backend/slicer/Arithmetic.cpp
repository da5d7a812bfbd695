// Arithmetic.cpp: keeps polynomials true in the face of conversions and wrap-around.
//
//   y[(short)i]       is y[i], with the proviso that `i` fits in a short
//   y[i + n / 2]      is y[i + h], where h is a new invariant whose text is `n / 2`
//
// What does not vary becomes an invariant rather than gaining a proviso. So an invariant can be
// computed before any proviso has been tested.
#include "backend/slicer/Arithmetic.h"

using namespace clang;

namespace rcc::slicer {
namespace {

constexpr std::size_t MostTerms = 12, HighestDegree = 6, LongestText = 400;

Number ifSmall(const Polynomial &Value) {
  bool IsSmall = Value.Terms.size() <= MostTerms && llvm::all_of(Value.Terms, [](const auto &Term) {
                   return Term.first.size() <= HighestDegree;
                 });
  return IsSmall ? Number(Value) : std::nullopt;
}

bool isUnsigned(QualType Type) { return Type->isUnsignedIntegerOrEnumerationType(); }

} // namespace

Polynomial Arithmetic::invariant(const std::string &Text, const Risks &Taken, QualType Type) {
  Polynomial Value = Terms.invariant(Text, Taken);
  if (Context.getIntWidth(Type) < 64)
    Terms.learn(Value, rangeOf(Context, Type));
  return Value;
}

std::string Arithmetic::cast(const Polynomial &Value, QualType Type) const {
  QualType Plain = Context.getIntTypeForBitwidth(Context.getIntWidth(Type), !isUnsigned(Type));
  return "(" + Plain.getAsString() + ")" + Terms.print(Value);
}

Polynomial Arithmetic::fit(const Polynomial &Value, QualType Type) {
  Range Limits = rangeOf(Context, Type);
  if (Context.getIntWidth(Type) == 64 || Terms.isKnownWithin(Value, Limits))
    return Value;
  if (Terms.isInvariant(Value) && Terms.print(Value).size() < LongestText)
    return invariant(cast(Value, Type), Terms.risksOf(Value), Type);
  return Terms.assumeWithin(Value, Limits);
}

Number Arithmetic::exact(const Number &Value, QualType Type) {
  return Value && isUnsigned(Type) ? fit(*Value, Type) : Value;
}

Number Arithmetic::convert(const Number &Value, QualType From, QualType To) {
  if (!Value || !isCountingType(Context, From) || !isCountingType(Context, To))
    return std::nullopt;
  if (Context.getIntWidth(To) > Context.getIntWidth(From))
    return exact(Value, From);
  bool IsSame = !isUnsigned(From) && Context.getIntWidth(To) == Context.getIntWidth(From);
  return isUnsigned(To) || IsSame ? Value : fit(*Value, To);
}

Number Arithmetic::opaque(BinaryOperatorKind Operation, const Polynomial &Left,
                          const Polynomial &Right, QualType Type, bool IsCertain) {
  if (!Terms.isInvariant(Left) || !Terms.isInvariant(Right))
    return std::nullopt;
  std::string Text = "(" + cast(Left, Type) + " " + BinaryOperator::getOpcodeStr(Operation).str() +
                     " " + cast(Right, Type) + ")";
  if (Text.size() > LongestText)
    return std::nullopt;
  Risks Taken = Terms.risksOf(Left);
  Taken.merge(Terms.risksOf(Right));
  Range Harmless = BinaryOperator::isShiftOp(Operation) ? Range{0, Context.getIntWidth(Type) - 1}
                                                        : Range{1, INT32_MAX};
  if (!BinaryOperator::isBitwiseOp(Operation) && !Terms.isKnownWithin(Right, Harmless))
    Taken.insert(Text);
  if (IsCertain)
    Terms.accept(Text);
  return invariant(Text, Taken, Type);
}

Number Arithmetic::apply(BinaryOperatorKind Operation, const Number &Left, const Number &Right,
                         QualType Type, bool IsCertain) {
  if (!Left || !Right || !isCountingType(Context, Type))
    return std::nullopt;
  switch (Operation) {
  case BO_Add:
    return ifSmall(*Left + *Right);
  case BO_Sub:
    return ifSmall(*Left - *Right);
  case BO_Mul:
    if (!Terms.countersOf(*Left).empty() && !Terms.countersOf(*Right).empty())
      return std::nullopt;
    return ifSmall(*Left * *Right);
  case BO_Shl:
    if (std::int64_t Bits = Right->constant().value_or(-1); Bits >= 0 && Bits < 31) {
      Polynomial Shifted = (*Left * (1LL << Bits)).relyingOn(*Right);
      return isUnsigned(Type) ? Shifted : fit(Shifted, Type);
    }
    [[fallthrough]];
  case BO_Shr:
  case BO_Div:
  case BO_Rem:
  case BO_And:
  case BO_Or:
  case BO_Xor:
    return opaque(Operation, *Left, *Right, Type, IsCertain);
  default:
    return std::nullopt;
  }
}

// The nest is only launched if its counters stay within their limits.
Polynomial Arithmetic::counter(const SlicedLoop &Loop) {
  Polynomial First = Loop.First ? *Loop.First : Terms.invariant(Loop.FirstText);
  Polynomial Stride = Loop.Stride ? *Loop.Stride : Terms.invariant(Loop.StrideText);
  Polynomial Value = First + Stride * Polynomial({Loop.Iteration}, 1);
  Terms.learn(Value, Loop.Limits);
  return Value;
}

/// False if passing a limit would be signed overflow, which a program may not do.
bool Arithmetic::mayWrap(const CountedLoop &Loop) const {
  QualType Type = Loop.Counter->getType();
  if (isUnsigned(Type) || isUnsigned(Loop.Bound->getType()) ||
      Context.getIntWidth(Type) < Context.getIntWidth(Context.IntTy))
    return true;
  return Loop.Step && Context.getIntWidth(Loop.Step->getType()) + isUnsigned(Loop.Step->getType()) >
                          Context.getIntWidth(Type);
}

Number Arithmetic::counter(const CountedLoop &Loop, const Number &Start, const Number &Bound,
                           const Number &Step) {
  if (!Start || !Bound || (!Loop.Stride && !Step))
    return std::nullopt;
  Polynomial First = *exact(Start, Loop.Counter->getType());
  Polynomial End = *exact(Bound, Loop.Bound->getType());
  Polynomial Last = Loop.includesBound() ? End : End - Loop.Direction;
  Polynomial Stride =
      Loop.Stride ? *Loop.Stride : *exact(Step, Loop.Step->getType()) * (Loop.Subtracts ? -1 : 1);
  Polynomial Distance = (Last - First) * Loop.Direction;

  // Counting from the start keeps `b * size + j` apart for different blocks `b`.
  bool IsBlock = !Terms.countersOf(First).empty() && Terms.countersOf(Distance).empty();
  Polynomial Value = IsBlock              ? First + Terms.counter(0, Distance) * Loop.Direction
                     : Loop.Direction > 0 ? Terms.counter(First, Last)
                                          : Terms.counter(Last, First);
  auto Require = [&](const Polynomial &Subject, Range Limits) {
    Value = Value.relyingOn(Terms.assumeWithin(Subject, Limits));
  };
  Require(Stride * Loop.Direction, {1, INT64_MAX});
  if (Loop.Comparison == BO_NE)
    Require(Distance + 1, {0, INT64_MAX});
  if (mayWrap(Loop)) {
    Require(First, Loop.Limits);
    Require(End, rangeOf(Context, Loop.Bound->getType()));
    Require(Last + Stride, Loop.Limits);
  }
  Terms.learn(Value, Loop.Limits);
  return Value;
}

} // namespace rcc::slicer
