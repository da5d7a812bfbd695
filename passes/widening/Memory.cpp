// Memory.cpp: widens loads and stores.
//
//   x[i]           one masked load
//   x[n - i]       one masked load, reversed
//   x[index[i]]    a gather
//
// An inactive lane's address may be anything, so no memory is ever touched through it.
#include "passes/widening/Values.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace rcc::widening {

Value *Values::consecutive(Instruction &I, Value *Mask) {
  Value *Pointer = getLoadStorePointerOperand(&I), *Address = scalar(Pointer);
  const std::int64_t Stride = *Chosen.Shapes[Pointer].Stride;
  auto InMemoryOrder = [&](Value *Vector) {
    return Stride < 0 ? B.CreateVectorReverse(Vector) : Vector;
  };
  if (Stride < 0)
    Address = B.CreatePtrAdd(Address, B.getInt64(Stride * (Lanes - 1)));
  Align Alignment = commonAlignment(getLoadStoreAlignment(&I), std::abs(Stride));
  // Before AVX-512, a masked store can cost as much as twenty plain ones, and a masked load takes
  // the place of a multiplication. That is worth a branch in an inner loop.
  const bool IsLoad = isa<LoadInst>(I);
  Type *Ty = wideType(dataTypeOf(I));
  if (IsLoad && (!IsFull || Chosen.Target.isTypeLegal(Mask->getType()) ||
                 Chosen.Loop.Loops->getLoopFor(I.getParent()) == Chosen.Loop.Whole))
    return InMemoryOrder(B.CreateMaskedLoad(Ty, Address, Alignment, InMemoryOrder(Mask)));

  Value *Data = IsLoad ? nullptr : InMemoryOrder(wide(I.getOperand(0)));
  BasicBlock *All = newBlock("all"), *Some = newBlock("some"), *Done = newBlock("accessed");
  B.CreateCondBr(IsFull ? B.CreateNot(IsFull) : any(B.CreateNot(Mask)), Some, All);
  B.SetInsertPoint(All);
  Value *Plain = IsLoad ? static_cast<Value *>(B.CreateAlignedLoad(Ty, Address, Alignment))
                        : B.CreateAlignedStore(Data, Address, Alignment);
  B.CreateBr(Done);
  B.SetInsertPoint(Some);
  Value *Masked = IsLoad ? B.CreateMaskedLoad(Ty, Address, Alignment, InMemoryOrder(Mask))
                         : B.CreateMaskedStore(Data, Address, Alignment, InMemoryOrder(Mask));
  B.CreateBr(Done);
  B.SetInsertPoint(Done);
  if (!IsLoad)
    return nullptr;
  PHINode *Loaded = B.CreatePHI(Ty, 2);
  Loaded->addIncoming(Plain, All);
  Loaded->addIncoming(Masked, Some);
  return InMemoryOrder(Loaded);
}

Value *Values::scattered(Instruction &I, unsigned Part, Value *Mask) {
  VectorType *Ty = wideType(dataTypeOf(I));
  const std::uint64_t Offset = Part * I.getDataLayout().getTypeStoreSize(Ty->getElementType());
  Align Alignment = commonAlignment(getLoadStoreAlignment(&I), Offset);
  Value *Addresses = B.CreatePtrAdd(wide(getLoadStorePointerOperand(&I)), B.getInt64(Offset));
  if (!(isa<LoadInst>(I) ? Chosen.Target.isLegalMaskedGather(Ty, Alignment)
                         : Chosen.Target.isLegalMaskedScatter(Ty, Alignment))) {
    // LLVM would branch for each lane. It is quicker to point the inactive ones at a spare place.
    AllocaInst *Spare = newSlot(Ty->getElementType());
    Spare->setAlignment(std::max(Spare->getAlign(), Alignment));
    Addresses = B.CreateSelect(Mask, Addresses, B.CreateVectorSplat(Lanes, Spare));
    Mask = nullptr;
  }
  if (isa<LoadInst>(I))
    return B.CreateMaskedGather(Ty, Addresses, Alignment, Mask);
  return B.CreateMaskedScatter(wide(I.getOperand(0), Part), Addresses, Alignment, Mask);
}

} // namespace rcc::widening
