// Divergence.cpp: finds the values that need no vector.
//
//   a[i + k * rows]     `k` and `rows` are uniform, `i` has stride 1, the address has stride 8
//
// A uniform value is computed once, and a branch on it stays a branch. A strided one is held as its
// value in lane 0, so a load through it is one vector load. A shape is a promise about the lanes
// that are active where the value is defined, and about no others.
//
// Values are assumed uniform until shown otherwise. Besides through its operands, a value varies if
// it is a phi that lanes reach at different times: after arms that they parted for, or after a loop
// that they left in different rounds. So shapes and the route are worked out together.
#include "passes/widening/Divergence.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace rcc::widening {
namespace {

/// Strides stay small, so that arithmetic on them cannot overflow.
Shape strided(std::int64_t Stride, bool IsExact) {
  if (!isInt<31>(Stride))
    return {};
  return {Stride, IsExact || Stride == 0};
}

Shape meet(Shape A, Shape B) {
  return A.Stride == B.Stride ? Shape{A.Stride, A.IsExact && B.IsExact} : Shape{};
}

/// What `I` multiplies its first operand by, if that is a small constant.
std::optional<std::int64_t> factorOf(const Instruction &I) {
  const auto *Number = dyn_cast<ConstantInt>(I.getOperand(1));
  if (!Number || !Number->getValue().isSignedIntN(31))
    return std::nullopt;
  if (I.getOpcode() == Instruction::Mul)
    return Number->getSExtValue();
  return Number->getValue().ult(30) ? std::optional(1 << Number->getZExtValue()) : std::nullopt;
}

} // namespace

Value *conditionOf(const BasicBlock &Block) {
  const Instruction *End = Block.getTerminator();
  if (const auto *Branch = dyn_cast<BranchInst>(End))
    return Branch->isConditional() ? Branch->getCondition() : nullptr;
  return cast<SwitchInst>(End)->getCondition();
}

Divergence::Divergence(const Body &Loop, Route &Path) : Loop(Loop) {
  for (bool Changed = true; Changed;) {
    Changed = update(Path);
    Changed |= Path.update();
  }
}

bool Divergence::update(Route &Path) {
  bool Changed = false;
  for (auto [Position, Each] : enumerate(Loop.Nodes)) {
    for (Instruction &I : *Each.Block) {
      Shape New = &I == Loop.Counter          ? strided(1, true)
                  : Loop.Carried.contains(&I) ? Shape{}
                  : isa<PHINode>(I)           ? ofPhi(cast<PHINode>(I), Path)
                                              : of(I);
      auto [Known, IsFirst] = Shapes.try_emplace(&I, New);
      New = meet(Known->second, New);
      Changed |= std::exchange(Known->second, New) != New || IsFirst;
    }
    if (Each.Successors.size() > 1 && !(*this)[conditionOf(*Each.Block)].isUniform())
      Path.diverge(Position);
  }
  return Changed;
}

Shape Divergence::ofPhi(const PHINode &Phi, const Route &Path) const {
  if (Path.isDeferred(Loop.Positions.at(Phi.getParent())))
    return {};
  std::optional<Shape> All;
  for (auto [From, Incoming] : zip(Phi.blocks(), Phi.incoming_values()))
    if (Loop.hasEdge(From, Phi.getParent()) &&
        (!Loop.defines(Incoming) || Shapes.contains(Incoming)))
      All = All ? meet(*All, (*this)[Incoming]) : (*this)[Incoming];
  return All.value_or(Shape{});
}

Shape Divergence::ofAddress(const GetElementPtrInst &Address) const {
  SmallMapVector<Value *, APInt, 4> Terms;
  APInt Fixed(64, 0);
  if (!Address.collectOffset(Address.getDataLayout(), 64, Terms, Fixed))
    return {};
  Shape Total = (*this)[Address.getPointerOperand()];
  for (const auto &[Index, Scale] : Terms) {
    Shape Term = (*this)[Index];
    if (Term.isUniform())
      continue;
    if (Total.isVarying() || !Index->getType()->isIntegerTy(64) || !Scale.isSignedIntN(31))
      return {};
    Total = strided(*Total.Stride + *Term.Stride * Scale.getSExtValue(), false);
  }
  return Total;
}

Shape Divergence::ofInteger(const Instruction &I) const {
  Shape A = (*this)[I.getOperand(0)], B = (*this)[I.getOperand(I.getNumOperands() > 1)];
  bool AreExact = A.IsExact && B.IsExact;
  switch (I.getOpcode()) {
  case Instruction::Add:
    return strided(*A.Stride + *B.Stride, AreExact && I.hasNoSignedWrap());
  case Instruction::Or:
    return cast<PossiblyDisjointInst>(I).isDisjoint() ? strided(*A.Stride + *B.Stride, AreExact)
                                                      : Shape{};
  case Instruction::Sub:
    return strided(*A.Stride - *B.Stride, AreExact && I.hasNoSignedWrap());
  case Instruction::Mul:
  case Instruction::Shl:
    if (std::optional<std::int64_t> Factor = factorOf(I))
      return strided(*A.Stride * *Factor, AreExact && I.hasNoSignedWrap());
    return {};
  case Instruction::Trunc:
    return strided(*A.Stride, AreExact && I.hasNoSignedWrap());
  case Instruction::SExt:
    return AreExact ? A : Shape{};
  case Instruction::ZExt:
    return AreExact && I.hasNonNeg() ? A : Shape{};
  case Instruction::ICmp: {
    const auto &Test = cast<ICmpInst>(I);
    bool KeepsOrder = AreExact && (Test.isSigned() || Test.hasSameSign());
    return A.Stride == B.Stride && (Test.isEquality() || KeepsOrder) ? Shape::uniform() : Shape{};
  }
  default:
    return {};
  }
}

Shape Divergence::of(const Instruction &I) const {
  if (all_of(I.operands(), [&](const Value *Used) { return (*this)[Used].isUniform(); }))
    return Shape::uniform();
  if (!I.getType()->isIntOrPtrTy() ||
      any_of(I.operands(), [&](const Value *Used) { return (*this)[Used].isVarying(); }))
    return {};
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return ofAddress(*Address);
  if (isa<SelectInst>(I) && (*this)[I.getOperand(0)].isUniform())
    return meet((*this)[I.getOperand(1)], (*this)[I.getOperand(2)]);
  return I.getOperand(0)->getType()->isIntegerTy() ? ofInteger(I) : Shape{};
}

} // namespace rcc::widening
