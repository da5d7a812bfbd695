// LowerKernels.cpp: replaces each launch with a call of the runtime, or of the kernel's own loop.
//
//   status = n <= limit ? kernel.range(0, n, arguments...)
//                       : rcc_run_foreach(kernel.expand, cells, n, &limit);
//
// The first arm exists only for a launch inside a loop, where the runtime's few dozen nanoseconds
// would add up. The runtime sets `limit` from the time that the kernel took. For a reduction the
// limit is fixed, because how elements are grouped must depend on their number alone.
//
// A launch over a grid always calls the runtime. A count becomes a grid if the kernel needs one,
// or is serial, since only a grid can ask for that.
#include "backend/LowerKernels.h"

#include "backend/ExpandKernel.h"
#include "rt_headers/rcc_launch.h"

#include "llvm/ADT/SmallVectorExtras.h"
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

bool hasLargeAccumulator(const Kernel &Shape) {
  return Shape.Reduction && Shape.Reduction->AccumulatorSize > RCC_SMALL_ACCUMULATOR;
}

bool isGivenGrid(const CallInst *Call) { return Call->getArgOperand(1)->getType()->isPointerTy(); }

bool runsOnGrid(const CallInst &Call, const Kernel &Shape) {
  return isGivenGrid(&Call) || Shape.NeedsGrid || Shape.IsSerial || hasLargeAccumulator(Shape);
}

class Launch {
public:
  Launch(CallInst &Call, const ExpandedKernel &Kernel)
      : Call(Call), Kernel(Kernel), B(&Call), Extent(Call.getArgOperand(1)),
        Arguments(drop_begin(Call.args(), 2)), IsOnGrid(runsOnGrid(Call, *Kernel.Shape)) {}

  void lower() {
    if (IsOnGrid && !Extent->getType()->isPointerTy())
      Extent = gridOf(Extent);
    if (Kernel.Shape->IsSerial)
      Extent = inSerialOrder(Extent);
    Value *Status =
        Kernel.Shape->Reduction ? lowerReduce(*Kernel.Shape->Reduction) : lowerForeach();
    Call.replaceAllUsesWith(Status);
    Call.eraseFromParent();
  }

private:
  IRBuilder<> atEntry() const {
    return IRBuilder<>(&*Call.getFunction()->getEntryBlock().getFirstInsertionPt());
  }

  Value *newGrid() const {
    IRBuilder<> Entry = atEntry();
    return Entry.CreateAlloca(
        ArrayType::get(Entry.getInt64Ty(), sizeof(rcc_grid) / sizeof(rcc_index)));
  }

  /// A copy, because the grid may be the caller's own variable.
  Value *inSerialOrder(Value *Grid) {
    Value *Copy = newGrid();
    B.CreateMemCpy(Copy, MaybeAlign(), Grid, MaybeAlign(), sizeof(rcc_grid));
    B.CreateStore(B.getInt32(RCC_SERIAL),
                  B.CreateConstGEP1_64(B.getInt8Ty(), Copy, offsetof(rcc_grid, order)));
    return Copy;
  }

  Value *gridOf(Value *Count) {
    Value *Grid = newGrid();
    B.CreateMemSet(Grid, B.getInt8(0), sizeof(rcc_grid), Align(alignof(rcc_grid)));
    Value *Sizes[] = {B.CreateBinaryIntrinsic(Intrinsic::smax, Count, B.getInt64(0)), B.getInt64(1),
                      B.getInt64(1)};
    for (std::size_t Field : {offsetof(rcc_grid, size), offsetof(rcc_grid, end)})
      for (auto [Axis, Size] : enumerate(Sizes))
        B.CreateStore(Size,
                      B.CreateConstGEP1_64(B.getInt8Ty(), Grid, Field + Axis * sizeof(rcc_index)));
    return Grid;
  }

  Value *packArguments() {
    SmallVector<Value *> Values(IsOnGrid ? 1 : 0, Extent);
    append_range(Values, drop_begin(Arguments, Kernel.Shape->Reduction ? 1 : 0));
    Value *Cells = atEntry().CreateAlloca(ArrayType::get(B.getInt64Ty(), Values.size()));
    for (auto [Position, Item] : enumerate(Values))
      B.CreateStore(Item, B.CreateConstGEP1_64(B.getInt64Ty(), Cells, Position));
    return Cells;
  }

  /// Emits `Name(entry, cells, extent, More...)`.
  Value *callRuntime(StringRef Name, ArrayRef<Value *> More = {}) {
    SmallVector<Value *> Given = {IsOnGrid ? Kernel.GridEntry : Kernel.CountEntry, packArguments(),
                                  Extent};
    append_range(Given, More);
    auto *Signature = FunctionType::get(
        B.getInt32Ty(), map_to_vector(Given, [](Value *Each) { return Each->getType(); }), false);
    return B.CreateCall(Call.getModule()->getOrInsertFunction(Name, Signature), Given);
  }

  /// Emits `Extent <= Limit ? the kernel's own loop : Slow()`.
  Value *bypassIfShort(Value *Limit, function_ref<Value *()> Slow) {
    if (!isInLoop(*Call.getParent()))
      return Slow();
    Instruction *ShortEnd = nullptr, *LongEnd = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateICmpSLE(Extent, Limit), &Call, &ShortEnd, &LongEnd);

    B.SetInsertPoint(ShortEnd);
    SmallVector<Value *> Direct = {B.getInt64(0), Extent};
    append_range(Direct, Arguments);
    if (Kernel.TakesOrder)
      Direct.push_back(B.getTrue());
    CallInst *Short = B.CreateCall(Kernel.Range, Direct);
    if (!hasLoop(*Kernel.Written))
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
    if (IsOnGrid)
      return callRuntime("rcc_run_foreach_grid");
    IRBuilder<> Entry = atEntry();
    Value *Limit = Entry.CreateAlloca(B.getInt64Ty(), nullptr, "limit");
    Entry.CreateStore(B.getInt64(0), Limit);
    return bypassIfShort(B.CreateLoad(B.getInt64Ty(), Limit),
                         [&] { return callRuntime("rcc_run_foreach", {Limit}); });
  }

  Value *lowerReduce(const Reducer &Reduction) {
    if (hasLargeAccumulator(*Kernel.Shape))
      return callRuntime(
          "rcc_run_large_reduce",
          {Arguments[0], Kernel.Convert ? Kernel.Convert : Constant::getNullValue(B.getPtrTy())});
    AllocaInst *State =
        atEntry().CreateAlloca(ArrayType::get(B.getInt8Ty(), Reduction.AccumulatorSize));
    State->setAlignment(Align(Reduction.AccumulatorAlignment));
    Value *Result = std::exchange(Arguments[0], State);
    B.CreateCall(Kernel.Initialize, {State});
    Value *Status = IsOnGrid ? callRuntime("rcc_run_reduce_grid", {State})
                             : bypassIfShort(B.getInt64(RCC_REDUCE_GRAIN), [&] {
                                 return callRuntime("rcc_run_reduce", {State});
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
  Value *Extent; ///< A count, or the address of a grid.
  SmallVector<Value *> Arguments;
  bool IsOnGrid;
};

/// A foreach launch names its kernel by address, and a reduce launch by a string.
StringRef kernelName(const CallInst &Call) {
  StringRef Name = Call.getArgOperand(0)->getName();
  getConstantStringInfo(Call.getArgOperand(0), Name);
  return Name;
}

/// The launches of each kernel.
StringMap<SmallVector<CallInst *>> findLaunches(Module &Module) {
  StringMap<SmallVector<CallInst *>> Launches;
  for (StringRef Launcher : {LaunchForeach, LaunchReduce})
    if (Function *Placeholder = Module.getFunction(Launcher))
      for (User *Use : Placeholder->users())
        if (auto *Call = dyn_cast<CallInst>(Use); Call && Call->getCalledFunction() == Placeholder)
          Launches[kernelName(*Call)].push_back(Call);
  return Launches;
}

} // namespace

void lowerKernels(Module &Module, ArrayRef<Kernel> Kernels) {
  StringMap<SmallVector<CallInst *>> Launches = findLaunches(Module);
  for (const Kernel &Shape : Kernels) {
    ArrayRef<CallInst *> Calls = Launches[Shape.Name];
    auto RunsOnGrid = [&](const CallInst *Call) { return runsOnGrid(*Call, Shape); };
    ExpandedKernel Expanded = expandKernel(Module, Shape,
                                           {.OnGrid = Shape.IsExported || any_of(Calls, RunsOnGrid),
                                            .MayBeSerial = any_of(Calls, isGivenGrid)});
    for (CallInst *Call : Calls)
      Launch(*Call, Expanded).lower();
  }
}

} // namespace rcc
