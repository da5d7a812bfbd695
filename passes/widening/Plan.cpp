// Plan.cpp: which instructions lanes can do, and how.
//
// Only what is listed here is widened. Iterations were promised to be independent on separate
// threads, which is less than being safe to interleave on one: a call that writes memory might use
// its thread's scratch buffer. So such calls are refused, as are atomic and volatile accesses.
#include "passes/widening/Plan.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace rcc::widening {
namespace {

bool fitsLane(const Type *Ty) {
  const Type *Element = Ty->getScalarType();
  return Element->isFloatTy() || Element->isDoubleTy() || Element->isPointerTy() ||
         (Element->isIntegerTy() && Element->getIntegerBitWidth() <= 128);
}

/// sin() and its kind set `errno` at most.
bool isLibraryMaths(const CallInst &Call, const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  LibFunc Known{};
  return Callee && Callee->isDeclaration() && Library.getLibFunc(*Callee, Known) &&
         Call.getType()->isFloatingPointTy() && all_of(Call.args(), [](const Value *Each) {
           return Each->getType()->isFloatingPointTy();
         });
}

bool isAllowed(const Instruction &I, const TargetLibraryInfo &Library) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return Call->getCalledFunction() && !Call->hasOperandBundles() &&
           (Call->onlyReadsMemory() || isLibraryMaths(*Call, Library));
  if (isa<LoadInst, StoreInst>(I))
    return !I.isAtomic() && !I.isVolatile();
  return isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, PHINode,
             GetElementPtrInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst,
             ExtractValueInst, InsertValueInst>(I);
}

Method methodOfAccess(const Instruction &I, Shape Address) {
  Type *Data = dataTypeOf(I);
  auto Bits = static_cast<std::int64_t>(I.getDataLayout().getTypeSizeInBits(Data->getScalarType()));
  if (!is_contained({8, 16, 32, 64}, Bits))
    return Method::Impossible;
  bool IsAdjacent = Address.Stride && std::abs(*Address.Stride) == Bits / 8;
  return IsAdjacent && !Data->isVectorTy() ? Method::Consecutive : Method::Scattered;
}

} // namespace

bool isExactOnVectors(Intrinsic::ID Which) {
  constexpr Intrinsic::ID Exact[] = {
      Intrinsic::sqrt,      Intrinsic::fabs,      Intrinsic::floor,     Intrinsic::ceil,
      Intrinsic::trunc,     Intrinsic::rint,      Intrinsic::nearbyint, Intrinsic::round,
      Intrinsic::roundeven, Intrinsic::fma,       Intrinsic::fmuladd,   Intrinsic::copysign,
      Intrinsic::minnum,    Intrinsic::maxnum,    Intrinsic::minimum,   Intrinsic::maximum,
      Intrinsic::smin,      Intrinsic::smax,      Intrinsic::umin,      Intrinsic::umax,
      Intrinsic::abs,       Intrinsic::ctpop,     Intrinsic::ctlz,      Intrinsic::cttz,
      Intrinsic::fshl,      Intrinsic::fshr,      Intrinsic::bswap,     Intrinsic::sadd_sat,
      Intrinsic::ssub_sat,  Intrinsic::uadd_sat,  Intrinsic::usub_sat,  Intrinsic::scmp,
      Intrinsic::ucmp,      Intrinsic::is_fpclass};
  return is_contained(Exact, Which);
}

unsigned partsOf(const Type *Ty) {
  const auto *Short = dyn_cast<FixedVectorType>(Ty);
  return Short ? Short->getNumElements() : 1;
}

Type *dataTypeOf(const Instruction &I) {
  return (isa<StoreInst>(I) ? I.getOperand(0) : &I)->getType();
}

unsigned Plan::routineLanes(const CallInst &Call, unsigned Most) const {
  for (unsigned Count = Most; Count > 1; Count /= 2)
    if (Library.isFunctionVectorizable(Call.getCalledFunction()->getName(),
                                       ElementCount::getFixed(Count)))
      return Count;
  return 0;
}

Method Plan::methodOf(const Instruction &I) const {
  if (isHint(I) || I.isTerminator())
    return Method::Dropped;
  if (Loop.Carried.contains(const_cast<Instruction *>(&I)))
    return Method::Carried;
  if (!isPoll(I) && !isAllowed(I, Library))
    return Method::Impossible;
  if (!Shapes[&I].isVarying())
    return isa<PHINode>(I) ? Method::Merged : Method::Once;

  if (!fitsLane(dataTypeOf(I)) ||
      !all_of(I.operands(), [](const Value *Used) { return fitsLane(Used->getType()); }))
    return Method::Impossible;
  if (isa<PHINode>(I))
    return Method::Merged;
  if (const Value *Address = getLoadStorePointerOperand(&I))
    return methodOfAccess(I, Shapes[Address]);
  if (isa<ExtractElementInst, InsertElementInst>(I)) {
    const auto *Index = dyn_cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
    bool IsFixed = Index && Index->getValue().ult(partsOf(I.getOperand(0)->getType()));
    return IsFixed ? Method::Rearranged : Method::Impossible;
  }
  if (isa<ShuffleVectorInst>(I))
    return Method::Rearranged;

  auto IsShort = [](const Value *Each) { return Each->getType()->isVectorTy(); };
  bool HasParts = IsShort(&I) || any_of(I.operands(), IsShort);
  if (const auto *Call = dyn_cast<CallInst>(&I);
      Call && !isExactOnVectors(Call->getIntrinsicID())) {
    constexpr unsigned FewestOfAnyPlan = 4;
    return HasParts                               ? Method::Impossible
           : routineLanes(*Call, FewestOfAnyPlan) ? Method::Routine
                                                  : Method::EachLane;
  }
  bool Regroups =
      isa<BitCastInst>(I) && partsOf(I.getType()) != partsOf(I.getOperand(0)->getType());
  return Regroups || (HasParts && isa<GetElementPtrInst>(I)) ? Method::Impossible
                                                             : Method::Elementwise;
}

const Instruction *Plan::findObstacle() const {
  for (const Node &Each : Loop.Nodes)
    for (Instruction &I : *Each.Block) {
      // What the carried instructions take from the lanes comes one number at a time.
      bool IsAwkward =
          Loop.Carried.contains(&I) && any_of(I.operands(), [&](Value *Used) {
            return !fitsLane(Used->getType()) && (isa<PHINode>(I) || Shapes[Used].isVarying());
          });
      if (IsAwkward || methodOf(I) == Method::Impossible)
        return &I;
    }
  return nullptr;
}

bool Plan::usesVectors(const Instruction &I) const {
  return is_contained(
      {Method::Elementwise, Method::Consecutive, Method::Scattered, Method::Routine}, methodOf(I));
}

} // namespace rcc::widening
