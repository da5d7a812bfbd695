// LowerKernels.cpp: replaces each launch with a call of the runtime, or of the kernel's own loop.
//
//   status = n <= limit ? kernel.range(0, n, arguments...)
//                       : rcc_run_foreach(kernel.expand, cells, n, &limit);
//
// The first arm exists only for a launch inside a loop, where the runtime's few dozen nanoseconds
// would add up. The runtime sets `limit` from the time that the kernel took. For a reduction the
// limit is fixed, because how elements are grouped must depend on their number alone.
#include "backend/LowerKernels.h"

#include "backend/ExpandKernel.h"
#include "rt_headers/rcc_launch.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace rcc {
namespace {

bool hasLoop(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty();
}

bool isInLoop(const BasicBlock &Block) {
  SmallPtrSet<const BasicBlock *, 32> Seen;
  SmallVector<const BasicBlock *> Pending(successors(&Block));
  while (!Pending.empty())
    if (const BasicBlock *Next = Pending.pop_back_val(); Seen.insert(Next).second)
      append_range(Pending, successors(Next));
  return Seen.contains(&Block);
}

class Launch {
public:
  Launch(CallInst &Call, const ExpandedKernel &Kernel)
      : Call(Call), Kernel(Kernel), B(&Call), Count(Call.getArgOperand(1)),
        Arguments(drop_begin(Call.args(), 2)) {}

  void lower() {
    Value *Status =
        Kernel.Shape->Reduction ? lowerReduce(*Kernel.Shape->Reduction) : lowerForeach();
    Call.replaceAllUsesWith(Status);
    Call.eraseFromParent();
  }

private:
  IRBuilder<> atEntry() const {
    return IRBuilder<>(&*Call.getFunction()->getEntryBlock().getFirstInsertionPt());
  }

  Value *pack(ArrayRef<Value *> Values) {
    Value *Cells = atEntry().CreateAlloca(ArrayType::get(B.getInt64Ty(), Values.size()));
    for (auto [Position, Item] : enumerate(Values))
      B.CreateStore(Item, B.CreateConstGEP1_64(B.getInt64Ty(), Cells, Position));
    return Cells;
  }

  Value *callRuntime(StringRef Name, Value *Code, ArrayRef<Value *> Packed, Value *Last) {
    FunctionCallee Runtime = Call.getModule()->getOrInsertFunction(
        Name, B.getInt32Ty(), B.getPtrTy(), B.getPtrTy(), B.getInt64Ty(), B.getPtrTy());
    return B.CreateCall(Runtime, {Code, pack(Packed), Count, Last});
  }

  /// Emits `Count <= Limit ? the kernel's own loop : Slow()`.
  Value *bypassIfShort(Value *Limit, function_ref<Value *()> Slow) {
    if (!isInLoop(*Call.getParent()))
      return Slow();
    Instruction *ShortEnd = nullptr, *LongEnd = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateICmpSLE(Count, Limit), &Call, &ShortEnd, &LongEnd);

    B.SetInsertPoint(ShortEnd);
    SmallVector<Value *> Direct = {B.getInt64(0), Count};
    append_range(Direct, Arguments);
    CallInst *Short = B.CreateCall(Kernel.Range, Direct);
    if (!hasLoop(*Kernel.Element))
      Short->addFnAttr(Attribute::AlwaysInline);

    B.SetInsertPoint(LongEnd);
    Value *Long = Slow();

    B.SetInsertPoint(&Call);
    PHINode *Status = B.CreatePHI(B.getInt32Ty(), 2);
    Status->addIncoming(Short, ShortEnd->getParent());
    Status->addIncoming(Long, LongEnd->getParent());
    return Status;
  }

  Value *lowerForeach() {
    IRBuilder<> Entry = atEntry();
    Value *Limit = Entry.CreateAlloca(B.getInt64Ty(), nullptr, "limit");
    Entry.CreateStore(B.getInt64(0), Limit);
    return bypassIfShort(B.CreateLoad(B.getInt64Ty(), Limit), [&] {
      return callRuntime("rcc_run_foreach", Kernel.Expand, Arguments, Limit);
    });
  }

  Value *lowerReduce(const Reducer &Reduction) {
    AllocaInst *State =
        atEntry().CreateAlloca(ArrayType::get(B.getInt8Ty(), Reduction.AccumulatorSize));
    State->setAlignment(Align(Reduction.AccumulatorAlignment));
    Value *Result = std::exchange(Arguments[0], State);
    B.CreateCall(Kernel.Initialize, {State});
    Value *Status = bypassIfShort(B.getInt64(RCC_REDUCE_GRAIN), [&] {
      return callRuntime("rcc_run_reduce", Kernel.Descriptor, ArrayRef(Arguments).drop_front(),
                         State);
    });
    if (Kernel.Convert)
      B.CreateCall(Kernel.Convert, {Result, State});
    else
      B.CreateMemCpy(Result, MaybeAlign(), State, State->getAlign(), Reduction.AccumulatorSize);
    return Status;
  }

  CallInst &Call;
  const ExpandedKernel &Kernel;
  IRBuilder<> B;
  Value *Count;
  SmallVector<Value *> Arguments;
};

/// A foreach launch names its kernel by address, and a reduce launch by a string.
StringRef kernelName(const CallInst &Call) {
  StringRef Name = Call.getArgOperand(0)->getName();
  getConstantStringInfo(Call.getArgOperand(0), Name);
  return Name;
}

} // namespace

void lowerKernels(Module &Module, ArrayRef<Kernel> Kernels) {
  StringMap<ExpandedKernel> Expanded;
  for (const Kernel &Shape : Kernels)
    Expanded[Shape.Name] = expandKernel(Module, Shape);

  for (StringRef Launcher : {LaunchForeach, LaunchReduce}) {
    Function *Placeholder = Module.getFunction(Launcher);
    if (!Placeholder)
      continue;
    for (User *Use : make_early_inc_range(Placeholder->users()))
      if (auto *Call = dyn_cast<CallInst>(Use); Call && Call->getCalledFunction() == Placeholder)
        Launch(*Call, Expanded.at(kernelName(*Call))).lower();
  }
}

} // namespace rcc
