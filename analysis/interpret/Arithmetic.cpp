// Arithmetic.cpp: comparisons are brought into one form, so that `n > 0`, `0 < n` and `!(n < 1)`
// are known to agree: each is Within(n, [1, ...)).
#include "analysis/interpret/Arithmetic.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

/// Every walk over a term is bounded by this.
constexpr unsigned DeepestTerm = 7;

bool isInteger(const Term *Value, std::int64_t Number) {
  return Value->Is == Term::Integer && Value->Number == Number;
}

bool isSmallInteger(const Type *Of) { return Of->isIntegerTy() && Of->getIntegerBitWidth() <= 64; }

std::optional<std::int64_t> fold(std::int64_t Operator, std::int64_t A, std::int64_t B) {
  return Operator == op::Add        ? checkedAdd(A, B)
         : Operator == op::Subtract ? checkedSub(A, B)
         : Operator == op::Multiply ? checkedMul(A, B)
                                    : std::nullopt;
}

const Term *invert(Terms &Make, const Term *Flag) { return isWithin(Make, Flag, Ranges::only(0)); }

/// An instruction of which only the identity is known.
const Term *opaque(Terms &Make, const Instruction &Step, unsigned Variant, const Term *A,
                   const Term *B) {
  const Type *Result = Step.getType();
  const std::int64_t Width = Result->getScalarSizeInBits() * 2 + Result->isIntegerTy();
  return operate(Make, op::Instruction + ((Width * 256 + Variant) * 256 + Step.getOpcode()), A, B,
                 Result->isIntegerTy(1) ? Ranges(0, 1) : Ranges::all());
}

Ranges satisfying(CmpInst::Predicate Test, std::int64_t Limit, unsigned Bits) {
  if (Bits == 1)
    return Ranges::only(Limit == (Test == CmpInst::ICMP_EQ));
  const ConstantRange Region =
      ConstantRange::makeExactICmpRegion(Test, APInt(Bits, Limit, true, /*implicitTrunc=*/true));
  if (Region.isEmptySet() || Region.isFullSet())
    return Region.isFullSet() ? Ranges::all() : Ranges();
  // A term may be shared with a wider type, so the set goes on beyond this one.
  const APInt &First = Region.getLower(), Last = Region.getUpper() - 1;
  const Ranges Above = First.isMinSignedValue() && First != Last
                           ? Ranges::all()
                           : Ranges::from(First.getSExtValue());
  const Ranges Below =
      Last.isMaxSignedValue() ? Ranges::all() : Ranges(Ranges::Lowest, Last.getSExtValue());
  return First.sle(Last) ? Above & Below : Above | Below;
}

const Term *areSame(State &Now, const Term *A, const Term *B) {
  Terms &Make = Now.make();
  if (A->Id > B->Id)
    std::swap(A, B);
  auto IsDistinct = [](const Term *Of) {
    return Of->isTracked() || Of->Is == Term::Symbol || Of->Is == Term::Null;
  };
  if (A == B || (IsDistinct(A) && IsDistinct(B)))
    return Make.integer(A == B);
  if (A->Is == Term::Nil && !is_contained(B->Alternatives, Make.Null))
    return B->Is == Term::Null ? Make.integer(0) : isWithin(Make, Now.typeOf(B), Ranges::only(0));
  const bool IsObject = B->Is == Term::Coerced || B->Is == Term::Data || B->Is == Term::Chars ||
                        B->Is == Term::String ||
                        (B->Is == Term::Constant && isa<GlobalValue>(B->constant()) &&
                         !cast<GlobalValue>(B->constant())->hasExternalWeakLinkage());
  return A->Is == Term::Null && IsObject ? Make.integer(0) : operate(Make, op::Equal, A, B);
}

const Term *compareIntegers(State &Now, const ICmpInst &Step, const Term *A, const Term *B) {
  Terms &Make = Now.make();
  CmpInst::Predicate Test = Step.getPredicate();
  const Type *Compared = Step.getOperand(0)->getType();
  if (!isSmallInteger(Compared) || (Compared->isIntegerTy(1) && !Step.isEquality())) {
    if (!Compared->isPointerTy() || !Step.isEquality())
      return opaque(Make, Step, Test, A, B);
    return Test == CmpInst::ICMP_EQ ? areSame(Now, A, B) : invert(Make, areSame(Now, A, B));
  }
  if (A->Is == Term::Integer || (B->Is != Term::Integer && A->Id > B->Id)) {
    std::swap(A, B);
    Test = CmpInst::getSwappedPredicate(Test);
  }
  if (const std::optional<std::int64_t> Limit = Now.constantOf(B))
    return isWithin(Make, A, satisfying(Test, *Limit, Compared->getIntegerBitWidth()));
  if (A == B)
    return Make.integer(CmpInst::isTrueWhenEqual(Test));
  if (CmpInst::isUnsigned(Test) && (Now.rangeOf(A).low() < 0 || Now.rangeOf(B).low() < 0))
    return opaque(Make, Step, Test, A, B);
  if (ICmpInst::isGT(Test) || ICmpInst::isLE(Test))
    std::swap(A, B);
  const Term *Flag = operate(Make, Step.isEquality() ? op::Equal : op::Less, A, B);
  if (!Step.isEquality() && A->Owner != 0)
    Now.Shared->Limits[A] = Flag;
  return Test == CmpInst::ICMP_NE || CmpInst::isNonStrictPredicate(Test) ? invert(Make, Flag)
                                                                         : Flag;
}

const Term *compareReals(Terms &Make, const FCmpInst &Step, const Term *A, const Term *B) {
  CmpInst::Predicate Test = Step.getPredicate();
  if (A->Id > B->Id) {
    std::swap(A, B);
    Test = CmpInst::getSwappedPredicate(Test);
  }
  return CmpInst::isUnordered(Test)
             ? invert(Make, opaque(Make, Step, CmpInst::getInversePredicate(Test), A, B))
             : opaque(Make, Step, Test, A, B);
}

/// A size is taken to fit 32 bits, wherever the routine itself takes it to.
const Term *convert(State &Now, const CastInst &Step, const Term *From) {
  Terms &Make = Now.make();
  const unsigned Bits = Step.getDestTy()->getScalarSizeInBits();
  const unsigned SourceBits = Step.getSrcTy()->getScalarSizeInBits();
  const Ranges Known = Now.rangeOf(From);
  const bool IsWhole = isSmallInteger(Step.getSrcTy()) && isSmallInteger(Step.getDestTy());
  if (IsWhole && isa<TruncInst>(Step) &&
      (Known.isWithin(Bits == 1 ? Ranges(0, 1) : Ranges(minIntN(Bits), maxIntN(Bits))) ||
       (Bits >= 32 && From->Is == Term::Length)))
    return From;
  if (IsWhole && (isa<SExtInst>(Step) ? SourceBits > 1 : isa<ZExtInst>(Step)) &&
      (isa<SExtInst>(Step) || SourceBits == 1 || Known.low() >= 0 || Step.hasNonNeg()))
    return From;
  if (std::min(Bits, SourceBits) < 32 || isa<BitCastInst>(Step) || Step.getDestTy()->isFloatTy())
    return opaque(Make, Step, SourceBits, From, nullptr);
  return operate(Make, op::Convert, From, Make.integer(Bits * 256 + Step.getOpcode()));
}

const Term *combineFlags(Terms &Make, const BinaryOperator &Step, const Term *A, const Term *B) {
  if (Step.getOpcode() == Instruction::And)
    return operate(Make, op::Both, A, B);
  if (Step.getOpcode() == Instruction::Or)
    return invert(Make, operate(Make, op::Both, invert(Make, A), invert(Make, B)));
  return Step.getOpcode() == Instruction::Xor && isInteger(B, 1) ? invert(Make, A)
                                                                 : opaque(Make, Step, 0, A, B);
}

const Term *combine(State &Now, const BinaryOperator &Step, const Term *A, const Term *B) {
  Terms &Make = Now.make();
  const unsigned Bits = Step.getType()->getIntegerBitWidth();
  if (Bits == 1 || (Step.isBitwiseLogicOp() && Now.rangeOf(A).isWithin({0, 1}) &&
                    Now.rangeOf(B).isWithin({0, 1})))
    return combineFlags(Make, Step, A, B);
  if (Step.getOpcode() == Instruction::SDiv)
    return operate(Make, op::Divide, A, B);
  if (!isa<OverflowingBinaryOperator>(Step) || !Step.hasNoSignedWrap())
    return opaque(Make, Step, 0, A, B);
  if (Step.getOpcode() == Instruction::Shl)
    return B->Is == Term::Integer && B->Number >= 0 && B->Number < 31
               ? operate(Make, op::Multiply, A, Make.integer(1LL << B->Number))
               : opaque(Make, Step, 0, A, B);
  return operate(Make,
                 Step.getOpcode() == Instruction::Add   ? op::Add
                 : Step.getOpcode() == Instruction::Sub ? op::Subtract
                                                        : op::Multiply,
                 A, B);
}

const Term *address(State &Now, const GetElementPtrInst &Step, ArrayRef<const Term *> Operands) {
  Terms &Make = Now.make();
  const DataLayout &Layout = Now.Shared->Layout;
  const Term *Result = Operands[0];
  auto Level = gep_type_begin(Step);
  for (const Term *Index : Operands.drop_front()) {
    StructType *Struct = Level.getStructTypeOrNull();
    const TypeSize Stride = Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index->Number)
                                   : Level.getSequentialElementStride(Layout);
    const Term *Bytes = Stride.isScalable() ? Make.number() : Make.integer(Stride.getFixedValue());
    Result = offsetFrom(Make, Result, Struct ? Bytes : operate(Make, op::Multiply, Index, Bytes));
    ++Level;
  }
  return Result;
}

const Term *foldConstants(State &Now, const Instruction &Step, ArrayRef<const Term *> Operands) {
  SmallVector<Constant *, 2> Known;
  for (auto [Operand, Value] : zip(Step.operands(), Operands))
    if (Value->Is == Term::Constant && !Value->IsPointer)
      Known.push_back(Value->constant());
    else if (Value->Is == Term::Integer && Operand->getType()->isIntegerTy())
      Known.push_back(ConstantInt::get(Operand->getType(), Value->Number, true, true));
    else
      return nullptr;
  const Constant *Result = ConstantFoldInstOperands(&Step, Known, Now.Shared->Layout);
  return Result && !isa<UndefValue>(Result) ? termOf(*Now.Shared, *Result) : nullptr;
}

} // namespace

const Term *operate(Terms &Make, std::int64_t Operator, const Term *A, const Term *B,
                    Ranges Bounds) {
  if (Operator == op::Less || Operator == op::Equal || Operator == op::Both)
    Bounds = {0, 1};
  if (Operator < op::Less) {
    if (A->Is == Term::Integer && B->Is == Term::Integer)
      if (const std::optional<std::int64_t> Folded = fold(Operator, A->Number, B->Number))
        return Make.integer(*Folded);
    if (A->Is == Term::Integer && (Operator == op::Add || Operator == op::Multiply))
      std::swap(A, B);
    if (Operator == op::Subtract && B->Is == Term::Integer && B->Number != Ranges::Lowest)
      return operate(Make, op::Add, A, Make.integer(-B->Number));
    if (isInteger(B, Operator <= op::Subtract ? 0 : 1))
      return A;
    if (Operator == op::Add && B->Is == Term::Integer && A->Is == Term::Operation &&
        A->Number == op::Add && A->B->Is == Term::Integer)
      return operate(Make, op::Add, A->A, operate(Make, op::Add, A->B, B));
  }
  auto IsUnfit = [](const Term *Operand) {
    return Operand && (Operand->Depth >= DeepestTerm || Operand->Is == Term::Varying ||
                       Operand->Is == Term::Undefined);
  };
  if (IsUnfit(A) || IsUnfit(B))
    return Make.number(std::move(Bounds));
  const bool HasLike = A->Like || (B && B->Like);
  return Make.shared(
      {.Is = Term::Operation,
       .Number = Operator,
       .A = A,
       .B = B,
       .Bounds = std::move(Bounds),
       .Like = HasLike ? Make.alike(std::bit_cast<const void *>(Operator), A, B) : nullptr});
}

const Term *isWithin(Terms &Make, const Term *Number, const Ranges &Bounds) {
  if (Number->Is == Term::Integer)
    return Make.integer(Bounds.has(Number->Number));
  if (Number->Is != Term::Within)
    return Make.fresh({.Is = Term::Within, .A = Number, .Bounds = Bounds});
  if (Bounds.has(0) == Bounds.has(1))
    return Make.integer(Bounds.has(0));
  return Bounds.has(1) ? Number : isWithin(Make, Number->A, ~Number->Bounds);
}

const Term *offsetFrom(Terms &Make, const Term *Pointer, const Term *Bytes) {
  if (Pointer->Is == Term::Offset)
    return offsetFrom(Make, Pointer->A, operate(Make, op::Add, Pointer->B, Bytes));
  if (isInteger(Bytes, 0))
    return Pointer;
  return Make.shared({.Is = Term::Offset,
                      .A = Pointer,
                      .B = Bytes,
                      .IsPointer = true,
                      .Like = Pointer->Like ? Make.alike("offset", Pointer, Bytes) : nullptr});
}

const Term *compute(State &Now, const Instruction &Step, ArrayRef<const Term *> Operands) {
  if (Step.getType()->isVectorTy() || Operands.empty() ||
      Step.getOperand(0)->getType()->isVectorTy())
    return nullptr;
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&Step))
    return address(Now, *Address, Operands);
  if (isa<FreezeInst>(Step))
    return Operands[0]->Is == Term::Undefined ? nullptr : Operands[0];
  if (!isa<CmpInst, CastInst, BinaryOperator>(Step))
    return nullptr;
  if (const Term *Folded = foldConstants(Now, Step, Operands))
    return Folded;
  if (const auto *Comparison = dyn_cast<ICmpInst>(&Step))
    return compareIntegers(Now, *Comparison, Operands[0], Operands[1]);
  if (const auto *Comparison = dyn_cast<FCmpInst>(&Step))
    return compareReals(Now.make(), *Comparison, Operands[0], Operands[1]);
  if (Step.getType()->isPointerTy() || Step.getOperand(0)->getType()->isPointerTy()) {
    auto IsDifference = [](const User *By) { return Operator::getOpcode(By) == Instruction::Sub; };
    return isa<PtrToIntInst>(Step) && all_of(Step.users(), IsDifference) ? Now.make().number()
                                                                         : nullptr;
  }
  if (const auto *Cast = dyn_cast<CastInst>(&Step))
    return convert(Now, *Cast, Operands[0]);
  return isSmallInteger(Step.getType())
             ? combine(Now, cast<BinaryOperator>(Step), Operands[0], Operands[1])
             : nullptr;
}

const Term *termOf(World &Shared, const Constant &Value) {
  Terms &Make = Shared.Make;
  const bool IsPointer = Value.getType()->isPointerTy();
  if (const auto *Whole = dyn_cast<ConstantInt>(&Value); Whole && isSmallInteger(Value.getType()))
    return Make.integer(Whole->getBitWidth() == 1 ? Whole->isOne() : Whole->getSExtValue());
  if (isa<UndefValue>(Value))
    return Make.Undefined;
  if (IsPointer && Value.isNullValue())
    return Make.Null;
  APInt Bytes(IsPointer ? Shared.Layout.getIndexTypeSizeInBits(Value.getType()) : 64, 0);
  const llvm::Value *Base =
      IsPointer ? Value.stripAndAccumulateConstantOffsets(Shared.Layout, Bytes, true) : &Value;
  const Term *Start = Make.shared(
      {.Is = Term::Constant, .Number = std::bit_cast<std::int64_t>(Base), .IsPointer = IsPointer});
  return offsetFrom(Make, Start, Make.integer(Bytes.getSExtValue()));
}

} // namespace rcc::analysis
