// Values.cpp: widens arithmetic.
//
//   %t = fmul double %a, %k      ->      %t = fmul <8 x double> %a, splat(%k)
//
// Inactive lanes compute too, on whatever they hold, which may be poison. That is harmless for
// every operation but an integer division, whose divisor is therefore 1 in those lanes.
#include "passes/widening/Values.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace rcc::widening {

Instruction *insertCopy(IRBuilder<> &B, const Instruction &I) {
  Instruction *Copy = B.Insert(I.clone());
  Copy->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa});
  return Copy;
}

VectorType *Values::wideType(const Type *Ty) const {
  return FixedVectorType::get(Ty->getScalarType(), Lanes);
}

Constant *Values::steps(Type *Integer, std::int64_t Stride) const {
  SmallVector<Constant *, 16> Steps;
  for (std::int64_t Lane = 0; Lane < Lanes; ++Lane)
    Steps.push_back(ConstantInt::getSigned(Integer, Lane * Stride, /*ImplicitTrunc=*/true));
  return ConstantVector::get(Steps);
}

BasicBlock *Values::newBlock(StringRef Name) const {
  return BasicBlock::Create(B.getContext(), Name, B.GetInsertBlock()->getParent());
}

AllocaInst *Values::newSlot(Type *Ty) const {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty);
}

Value *Values::scalar(Value *Original) const {
  return Chosen.Loop.defines(Original) ? Copies.at({Original, 0}) : Original;
}

Value *Values::wide(Value *Original, unsigned Part) {
  Type *Ty = Original->getType();
  Shape Known = Chosen.Shapes[Original];
  if (Known.isVarying())
    return Copies.at({Original, Ty->isVectorTy() ? Part : 0});
  Value *First = scalar(Original);
  if (Known.isUniform())
    return B.CreateVectorSplat(Lanes,
                               Ty->isVectorTy() ? B.CreateExtractElement(First, Part) : First);
  if (Ty->isPointerTy())
    return B.CreatePtrAdd(First, steps(B.getInt64Ty(), *Known.Stride));
  return B.CreateAdd(B.CreateVectorSplat(Lanes, First), steps(Ty, *Known.Stride));
}

Value *Values::inLane(Value *Original, Value *Lane) {
  Type *Ty = Original->getType();
  Shape Known = Chosen.Shapes[Original];
  if (Known.isUniform())
    return scalar(Original);
  if (!Known.isVarying()) {
    Value *Offset = B.CreateMul(B.CreateZExt(Lane, B.getInt64Ty()), B.getInt64(*Known.Stride));
    return Ty->isPointerTy() ? B.CreatePtrAdd(scalar(Original), Offset)
                             : B.CreateAdd(scalar(Original), B.CreateSExtOrTrunc(Offset, Ty));
  }
  if (!Ty->isVectorTy())
    return B.CreateExtractElement(wide(Original), Lane);
  Value *Short = PoisonValue::get(Ty);
  for (unsigned Part = 0; Part < partsOf(Ty); ++Part)
    Short = B.CreateInsertElement(Short, B.CreateExtractElement(wide(Original, Part), Lane), Part);
  return Short;
}

Value *Values::once(Instruction &I, Value *Mask) {
  bool IsUniform =
      all_of(I.operands(), [&](const Value *Used) { return Chosen.Shapes[Used].isUniform(); });
  if (!IsUniform && isa<SExtInst, ZExtInst, ICmpInst>(I)) {
    // Lane 0 may have wrapped around. An active lane has not.
    Value *Lane = B.CreateBinaryIntrinsic(Intrinsic::cttz, bitsOf(Mask), B.getFalse());
    Value *First = inLane(I.getOperand(0), Lane);
    if (auto *Test = dyn_cast<ICmpInst>(&I))
      return B.CreateICmp(Test->getPredicate(), First, inLane(I.getOperand(1), Lane));
    Value *Stride = ConstantInt::getSigned(I.getType(), *Chosen.Shapes[&I].Stride, true);
    return B.CreateSub(B.CreateSExt(First, I.getType()),
                       B.CreateMul(B.CreateZExtOrTrunc(Lane, I.getType()), Stride));
  }
  if (!IsUniform && I.getOpcode() == Instruction::Or) // The bits are apart in active lanes only.
    return B.CreateAdd(scalar(I.getOperand(0)), scalar(I.getOperand(1)));
  Instruction *Copy = insertCopy(B, I);
  for (Use &Operand : Copy->operands())
    Operand = scalar(Operand);
  if (!IsUniform)
    Copy->dropPoisonGeneratingFlags();
  return Copy;
}

Value *Values::elementwise(Instruction &I, unsigned Part, Value *Mask) {
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    Intrinsic::ID Which = Call->getIntrinsicID();
    SmallVector<Value *> Arguments;
    for (auto [Position, Argument] : enumerate(Call->args()))
      Arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(Which, Position, &Chosen.Target)
                              ? scalar(Argument)
                              : wide(Argument, Part));
    return B.CreateIntrinsic(wideType(I.getType()), Which, Arguments);
  }
  SmallVector<Value *> Operands;
  for (const Use &Operand : I.operands()) {
    bool MayStayScalar = isa<GetElementPtrInst>(I) || (isa<SelectInst>(I) && Operands.empty() &&
                                                       !Operand->getType()->isVectorTy());
    Operands.push_back(MayStayScalar && Chosen.Shapes[Operand].isUniform() ? scalar(Operand)
                                                                           : wide(Operand, Part));
  }
  if (I.isIntDivRem() && !(isa<Constant>(I.getOperand(1)) && isSafeToSpeculativelyExecute(&I)))
    Operands[1] = B.CreateSelect(Mask, Operands[1], ConstantInt::get(Operands[1]->getType(), 1));
  Instruction *Copy = insertCopy(B, I);
  Copy->mutateType(wideType(I.getType()));
  for (auto [Operand, New] : zip(Copy->operands(), Operands))
    Operand = New;
  return Copy;
}

Value *Values::rearranged(Instruction &I, unsigned Part) {
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    int From = Shuffle->getMaskValue(Part);
    unsigned Each = partsOf(I.getOperand(0)->getType());
    return From < 0 ? PoisonValue::get(wideType(I.getType()))
                    : wide(I.getOperand(From / Each), From % Each);
  }
  unsigned Index = cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1))->getZExtValue();
  if (isa<ExtractElementInst>(I))
    return wide(I.getOperand(0), Index);
  return Part == Index ? wide(I.getOperand(1)) : wide(I.getOperand(0), Part);
}

void Values::widen(Instruction &I, Value *Mask) {
  B.SetCurrentDebugLocation(I.getDebugLoc());
  auto ForEachPart = [&](function_ref<Value *(unsigned)> Make) {
    for (unsigned Part = 0; Part < partsOf(dataTypeOf(I)); ++Part)
      define(&I, Part, Make(Part));
  };
  switch (Chosen.methodOf(I)) {
  case Method::Once:
    return define(&I, 0, once(I, Mask));
  case Method::Elementwise:
    return ForEachPart([&](unsigned Part) { return elementwise(I, Part, Mask); });
  case Method::Rearranged:
    return ForEachPart([&](unsigned Part) { return rearranged(I, Part); });
  case Method::Consecutive:
    return define(&I, 0, consecutive(I, Mask));
  case Method::Scattered:
    return ForEachPart([&](unsigned Part) { return scattered(I, Part, Mask); });
  case Method::Routine:
    return define(&I, 0, byRoutine(cast<CallInst>(I), Mask));
  case Method::EachLane:
    return define(&I, 0, forEachLane(cast<CallInst>(I), Mask));
  case Method::Dropped:
  case Method::Merged:
  case Method::Carried:
  case Method::Impossible:
    return;
  }
}

} // namespace rcc::widening
