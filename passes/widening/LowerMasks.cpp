// LowerMasks.cpp: keeps masks as wide as doubles, on CPUs that have no mask registers.
//
//   %m = phi <8 x i1> ...          %m = phi <8 x i64> ...
//   select %m, %a, %b       ->     select (icmp slt %m, 0), %a, %b
//
// Between blocks, the code generator would hold <8 x i1> as eight 16-bit numbers, and spend half of
// a loop's instructions packing comparisons and unpacking them again. This runs last because
// InstCombine would undo it.
#include "passes/widening/LowerMasks.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Scalar/ADCE.h"

using namespace llvm;

namespace rcc {
namespace {

/// Whether `I` makes a mask of other masks alone.
bool combinesMasks(const Instruction &I) {
  return I.getType()->isVectorTy() && I.getType()->isIntOrIntVectorTy(1) &&
         (isa<PHINode, SelectInst, FreezeInst>(I) || I.isBitwiseLogicOp());
}

class MaskLowering {
public:
  MaskLowering(Function &F, const TargetTransformInfo &Target)
      : F(F), Target(Target), B(F.getContext()) {}

  void run() {
    SmallVector<Instruction *> Masks;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      for (Instruction &I : *Block)
        if (isMask(I))
          Masks.push_back(&I);
    for (Instruction *Mask : Masks) {
      B.SetInsertPoint(Mask->getParent(),
                       isa<PHINode>(Mask) ? Mask->getIterator() : std::next(Mask->getIterator()));
      Value *New = lower(*Mask);
      Lowered[Mask] = New;
    }
    for (Instruction *Mask : Masks) {
      if (auto *Phi = dyn_cast<PHINode>(Mask))
        for (auto [From, Incoming] : zip(Phi->blocks(), Phi->incoming_values())) {
          B.SetInsertPoint(From->getTerminator());
          cast<PHINode>(Lowered[Phi])->addIncoming(wide(Incoming), From);
        }
      for (Use &Used : make_early_inc_range(Mask->uses()))
        if (auto *User = cast<Instruction>(Used.getUser());
            !combinesMasks(*User) && User != Lowered[Mask])
          replace(Used, *User);
    }
  }

private:
  bool isMask(const Instruction &I) const {
    auto *Ty = dyn_cast<FixedVectorType>(I.getType());
    return Ty && Ty->isIntOrIntVectorTy(1) && Ty->getNumElements() <= 8 && !Target.isTypeLegal(Ty);
  }

  Type *wideType(const Value *Mask) { return Mask->getType()->getWithNewBitWidth(64); }

  Value *wide(Value *Mask) {
    Value *Known = Lowered.lookup(Mask);
    return Known ? Known : B.CreateSExt(Mask, wideType(Mask));
  }

  Value *lower(Instruction &Mask) {
    if (!combinesMasks(Mask))
      return wide(&Mask);
    if (isa<PHINode>(Mask))
      return B.CreatePHI(wideType(&Mask), Mask.getNumOperands());
    auto Operand = [&](unsigned Position) { return wide(Mask.getOperand(Position)); };
    if (isa<FreezeInst>(Mask))
      return B.CreateFreeze(Operand(0));
    if (Mask.isBitwiseLogicOp())
      return B.CreateBinOp(cast<BinaryOperator>(Mask).getOpcode(), Operand(0), Operand(1));
    if (!Mask.getOperand(0)->getType()->isVectorTy())
      return B.CreateSelect(Mask.getOperand(0), Operand(1), Operand(2));
    // A select hides the poison in the operand that it does not take.
    using namespace PatternMatch;
    if (match(Mask.getOperand(2), m_Zero()))
      return B.CreateAnd(Operand(0), B.CreateFreeze(Operand(1)));
    if (match(Mask.getOperand(1), m_One()))
      return B.CreateOr(Operand(0), B.CreateFreeze(Operand(2)));
    return B.CreateSelect(B.CreateIsNeg(Operand(0)), Operand(1), Operand(2));
  }

  /// To test for any lane, the registers of a mask are joined first.
  bool replaceTestOfAny(Value *Wide, Instruction &Bits) {
    using namespace PatternMatch;
    const unsigned Half = cast<FixedVectorType>(Wide->getType())->getNumElements() / 2;
    CmpPredicate Test;
    if (!isa<BitCastInst>(Bits) || !Bits.getType()->isIntegerTy() || !Bits.hasOneUse() ||
        Half < 2 || Target.isTypeLegal(Wide->getType()) ||
        !isPowerOf2_32(Bits.getType()->getIntegerBitWidth()) ||
        !match(Bits.user_back(), m_ICmp(Test, m_Value(), m_Zero())) || !ICmpInst::isEquality(Test))
      return false;
    Value *Joined = B.CreateOr(B.CreateShuffleVector(Wide, createSequentialMask(0, Half, 0)),
                               B.CreateShuffleVector(Wide, createSequentialMask(Half, Half, 0)));
    Bits.replaceAllUsesWith(
        B.CreateZExt(B.CreateBitCast(B.CreateIsNeg(Joined), B.getIntNTy(Half)), Bits.getType()));
    return true;
  }

  void replace(Use &Used, Instruction &User) {
    B.SetInsertPoint(&User);
    Value *Wide = Lowered[Used];
    if (!replaceTestOfAny(Wide, User))
      Used = B.CreateIsNeg(Wide);
  }

  Function &F;
  const TargetTransformInfo &Target;
  IRBuilder<> B;
  DenseMap<Value *, Value *> Lowered;
};

} // namespace

PreservedAnalyses LowerMasksPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  if (!F.hasFnAttribute(WidenedAttribute))
    return PreservedAnalyses::all();
  MaskLowering(F, Analyses.getResult<TargetIRAnalysis>(F)).run();
  ADCEPass().run(F, Analyses); // The old masks use one another in cycles.
  return PreservedAnalyses::none();
}

} // namespace rcc
