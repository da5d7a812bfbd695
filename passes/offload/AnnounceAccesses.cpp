// AnnounceAccesses.cpp: lets arrays stay on a device until the host really uses them.
//
//   for (step...) {
//     launch(u, v);
//     v[0] = 0;                   // announced as these 8 bytes, which alone are copied
//     for (i...) s += u[i];       // announced as all of `u`, once, before the loop
//   }
//
// The invariant: between a launch and an access there is always an announcement that covers it. So
// one is hoisted only out of loops that launch nothing. A call of code that makes no announcements
// stands for all that the code may touch.
#include "passes/offload/Sides.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

#include <set>

using namespace llvm;

namespace rcc {
namespace {

/// The pointer from which `Address` is reached. That of `*p++` is where `p` started.
Value *baseOf(Value *Address) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, 0);
  return Objects.size() == 1 ? const_cast<Value *>(Objects[0]) : getUnderlyingObject(Address, 0);
}

/// Whether it is used as a pointer to this struct of rt_headers/.
bool pointsTo(const Value &Base, StringRef Struct) {
  return !isa<Constant>(Base) && any_of(Base.users(), [&](const User *Use) {
    const auto *Offset = dyn_cast<GetElementPtrInst>(Use);
    const auto *Whole = Offset ? dyn_cast<StructType>(Offset->getSourceElementType()) : nullptr;
    return Whole && Whole->hasName() && Whole->getName() == Struct;
  });
}

/// What a function may touch, if it announces nothing itself.
enum class Reach : std::uint8_t { Nothing, Arguments, Anything };

Reach reachOfExternal(const CallBase &Call, const Function &Callee) {
  const StringRef Name = Callee.getName();
  if (Call.doesNotAccessMemory() || Call.onlyAccessesInaccessibleMemory() ||
      Call.isLifetimeStartOrEnd() || isLaunch(Call) || managesMemory(Callee) ||
      Name == "rcc_retain")
    return Reach::Nothing;
  if (Callee.isIntrinsic())
    return Callee.getIntrinsicID() == Intrinsic::stackrestore ? Reach::Nothing : Reach::Arguments;
  // Slots lead to other memory, and R may do anything.
  const bool GoesFurther =
      !Name.starts_with("rcc_") || Name.starts_with("rcc_call_") ||
      any_of(Call.args(), [](Value *Given) {
        return Given->getType()->isPointerTy() && pointsTo(*baseOf(Given), "struct.rcc_slot");
      });
  return GoesFurther ? Reach::Anything : Reach::Arguments;
}

Reach reachOf(const CallBase &Call, SmallPtrSetImpl<const Function *> &Seen) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return Call.doesNotAccessMemory() ? Reach::Nothing : Reach::Anything;
  if (Callee->isDeclaration())
    return reachOfExternal(Call, *Callee);
  auto IsNear = [](Value *Operand) {
    if (!Operand->getType()->isPointerTy())
      return true;
    const Value *Base = baseOf(Operand);
    const auto *Variable = dyn_cast<GlobalVariable>(Base);
    return Variable ? Variable->isConstant() || Variable->isDeclaration()
                    : isa<Argument, AllocaInst, Constant>(Base);
  };
  auto StaysNear = [&](const Instruction &Step) {
    const auto *Inner = dyn_cast<CallBase>(&Step);
    return !Step.mayReadOrWriteMemory() ||
           (all_of(Step.operands(), IsNear) &&
            (!Inner || (!isLaunch(*Inner) && reachOf(*Inner, Seen) != Reach::Anything)));
  };
  return !Seen.insert(Callee).second || all_of(instructions(*Callee), StaysNear) ? Reach::Arguments
                                                                                 : Reach::Anything;
}

class Announcer {
public:
  Announcer(Function &F, const Sides &Known, ArrayRef<AllocaInst *> Lent)
      : Known(Known), Lent(Lent), Dominators(F), Loops(Dominators), B(F.getContext()) {
    for (Loop *Each : Loops.getLoopsInPreorder()) // A branch that skips it must skip the copy too.
      if (!Each->getLoopPreheader())
        InsertPreheaderForLoop(Each, &Dominators, &Loops, nullptr, false);
    for (Instruction &Step : instructions(F))
      if (Known.mayLaunch(Step))
        for (Loop *Around = Loops.getLoopFor(Step.getParent()); Around;
             Around = Around->getParentLoop())
          Launching.insert(Around);
  }

  void visit(Instruction &Step) {
    auto SizeOf = [&](Type *Of) { return B.getInt64(Step.getDataLayout().getTypeStoreSize(Of)); };
    if (auto *Load = dyn_cast<LoadInst>(&Step))
      announce(Step, Load->getPointerOperand(), SizeOf(Load->getType()), false);
    else if (auto *Store = dyn_cast<StoreInst>(&Step))
      announce(Step, Store->getPointerOperand(), SizeOf(Store->getAccessType()), true);
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Step))
      announce(Step, Step.getOperand(0), nullptr, true);
    else if (auto *Call = dyn_cast<CallBase>(&Step))
      visitCall(*Call);
  }

private:
  void visitCall(CallBase &Call) {
    if (auto *Fill = dyn_cast<MemIntrinsic>(&Call)) {
      if (auto *Copy = dyn_cast<MemTransferInst>(Fill))
        announce(Call, Copy->getRawSource(), Copy->getLength(), false);
      return announce(Call, Fill->getRawDest(), Fill->getLength(), true);
    }
    const Function *Callee = Call.getCalledFunction();
    const bool AnnouncesItself = Callee && !Callee->isDeclaration() && !Known.isInKernel(*Callee);
    SmallPtrSet<const Function *, 8> Seen;
    const Reach Far = AnnouncesItself ? Reach::Nothing : reachOf(Call, Seen);
    if (Far == Reach::Anything)
      return emit(placeFor(Call, nullptr), "use_all", {});
    for (Use &Given : Call.args())
      if (Given->getType()->isPointerTy() &&
          (Far == Reach::Arguments || Call.isByValArgument(Given.getOperandNo())))
        announce(Call, Given, nullptr, true);
  }

  /// Whether a device can never have it.
  bool isHostsOwn(const Value &Base) const {
    if (const auto *Variable = dyn_cast<GlobalVariable>(&Base))
      return Variable->isConstant() || Variable->isDeclaration();
    if (const auto *Call = dyn_cast<CallBase>(&Base);
        Call && Call->getCalledOperand()->getName() == "rcc_current_task")
      return true;
    return isa<Constant>(Base) || (isa<AllocaInst>(Base) && !is_contained(Lent, &Base)) ||
           pointsTo(Base, "struct.rcc_slot") || pointsTo(Base, "struct.rcc_undo");
  }

  /// Before the outermost loop around `Step` that launches nothing and leaves `Base` as it is.
  Instruction *placeFor(Instruction &Step, const Value *Base) const {
    Instruction *Place = &Step;
    for (Loop *Around = Loops.getLoopFor(Step.getParent()); Around && !Launching.contains(Around);
         Around = Around->getParentLoop()) {
      BasicBlock *Before = Around->getLoopPreheader();
      if (!Before || (Base && !Dominators.dominates(Base, Before->getTerminator())))
        break;
      Place = Before->getTerminator();
    }
    return Place;
  }

  /// Without a `Size`, it is of the whole array.
  void announce(Instruction &Step, Value *Address, Value *Size, bool Writes) {
    Value *Base = baseOf(Address);
    if (isHostsOwn(*Base))
      return;
    if (!Dominators.dominates(Base, &Step))
      Base = Address;
    Instruction *Place = placeFor(Step, Base);
    if (Size && Place == &Step && Size->getType()->isIntegerTy(64))
      emit(Place, "touch", {Address, Size, B.getInt32(Writes)});
    else
      emit(Place, "use", {Base, B.getInt32(Writes)});
  }

  void emit(Instruction *Place, StringRef Hook, const std::vector<Value *> &Arguments) {
    if (!Made.emplace(Place, Arguments).second)
      return;
    B.SetInsertPoint(Place);
    callHook(B, Hook, B.getVoidTy(), Arguments);
  }

  const Sides &Known;
  ArrayRef<AllocaInst *> Lent;
  DominatorTree Dominators;
  LoopInfo Loops;
  IRBuilder<> B;
  SmallPtrSet<const Loop *, 8> Launching;
  std::set<std::pair<Instruction *, std::vector<Value *>>> Made;
};

} // namespace

void announceAccesses(Function &F, const Sides &Known, ArrayRef<AllocaInst *> Lent) {
  Announcer Each(F, Known, Lent);
  for (Instruction *Step : to_vector(make_pointer_range(instructions(F))))
    Each.visit(*Step);
}

} // namespace rcc
