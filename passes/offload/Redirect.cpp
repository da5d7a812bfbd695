// Redirect.cpp: the host's half of running on a device.
//
//   rcc_run_foreach(scale.expand, cells, n, &limit)
//   rcc_offload_run_foreach(scale.expand, cells, n, &limit, "scale")
//
// A launch keeps its CPU kernel, for whenever the device cannot run it. C passes arrays as bare
// pointers, so the runtime is also told where each one starts and ends: variables by a table, local
// arrays as they come and go, and the heap by stand-ins for the allocators.
#include "passes/offload/Redirect.h"

#include "passes/offload/Sides.h"

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace rcc {

bool isLaunch(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && Callee->getName().starts_with("rcc_run_");
}

bool managesMemory(const Function &Callee) {
  return Callee.isDeclaration() &&
         is_contained({"rcc_reserve", "rcc_own", "rcc_grow", "rcc_new_doubles", "rcc_new_integers",
                       "rcc_release", "malloc", "calloc", "realloc", "free"},
                      Callee.getName());
}

Value *callHook(IRBuilder<> &B, StringRef Name, Type *Result, ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Each : Arguments)
    Types.push_back(Each->getType());
  Name.consume_front("rcc_");
  return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                          ("rcc_offload_" + Name).str(), FunctionType::get(Result, Types, false)),
                      Arguments);
}

Sides::Sides(Module &Module) {
  for (const GlobalObject &Each : Module.global_objects())
    for (StringRef Suffix : {".expand", ".reducer", ".grid", ".convert"})
      if (Each.getName().ends_with(Suffix))
        addToKernels(Each);
  for (bool HasGrown = true; std::exchange(HasGrown, false);)
    for (const Function &F : Module)
      if (!isInKernel(F) && !mayLaunch(F) &&
          any_of(instructions(F), [&](const Instruction &Step) { return mayLaunch(Step); }))
        HasGrown = Launching.insert(&F).second;
}

bool Sides::mayLaunch(const Instruction &Step) const {
  const auto *Call = dyn_cast<CallBase>(&Step);
  if (!Call || Call->isInlineAsm())
    return false;
  return !Call->getCalledFunction() || isLaunch(*Call) || mayLaunch(*Call->getCalledFunction());
}

void Sides::addToKernels(const Constant &Used) {
  if (isa<ConstantData>(Used) || !InKernels.insert(&Used).second)
    return;
  auto AddOperands = [&](const User &Whole) {
    for (const Value *Part : Whole.operand_values())
      if (const auto *Fixed = dyn_cast_or_null<Constant>(Part))
        addToKernels(*Fixed);
  };
  AddOperands(Used);
  if (const auto *F = dyn_cast<Function>(&Used))
    for_each(instructions(*F), AddOperands);
}

namespace {

void define(Module &Module, StringRef Name, Constant *Contents) {
  auto *New = cast<GlobalVariable>(Module.getOrInsertGlobal(Name, Contents->getType()));
  New->setInitializer(Contents);
  New->setConstant(true);
}

void listVariables(Module &Module) {
  IRBuilder<> B(Module.getContext());
  StructType *Row = StructType::get(B.getPtrTy(), B.getPtrTy(), B.getInt64Ty(), B.getInt64Ty());
  SmallVector<Constant *> Rows;
  for (GlobalVariable *Each : to_vector(make_pointer_range(Module.globals())))
    if (!Each->isDeclaration() && !Each->isThreadLocal() && !Each->hasPrivateLinkage() &&
        !Each->getName().starts_with("llvm."))
      Rows.push_back(ConstantStruct::get(
          Row, B.CreateGlobalString(Each->getName(), "", 0, &Module), Each,
          B.getInt64(Module.getDataLayout().getTypeAllocSize(Each->getValueType())),
          B.getInt64(Each->isConstant())));
  Rows.push_back(Constant::getNullValue(Row));
  define(Module, VariablesSymbol, ConstantArray::get(ArrayType::get(Row, Rows.size()), Rows));
}

void redirect(CallBase &Call) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Arguments(Call.args());
  if (isLaunch(Call))
    Arguments.push_back(B.CreateGlobalString(Arguments[0]->getName().rsplit('.').first));
  Call.replaceAllUsesWith(
      callHook(B, Call.getCalledFunction()->getName(), Call.getType(), Arguments));
  Call.eraseFromParent();
}

/// Those whose address gets out, but for the cells, the grid and the state of a launch itself.
SmallVector<AllocaInst *> findLocalArrays(Function &F) {
  auto IsLaunch = [](const User *Use) {
    return isa<CallBase>(Use) && isLaunch(*cast<CallBase>(Use));
  };
  SmallVector<AllocaInst *> Found;
  for (Instruction &Step : instructions(F))
    if (auto *Local = dyn_cast<AllocaInst>(&Step);
        Local && none_of(Local->users(), IsLaunch) && PointerMayBeCaptured(Local, false))
      Found.push_back(Local);
  return Found;
}

/// Each is known to the runtime until the stack shrinks past it.
void lendLocalArrays(Function &F, ArrayRef<AllocaInst *> Arrays) {
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline); // Its frame must be its own.
  IRBuilder<> B(F.getContext());
  for (AllocaInst *Local : Arrays) {
    B.SetInsertPoint(Local->getNextNode());
    Value *Count = B.CreateZExt(Local->getArraySize(), B.getInt64Ty());
    Value *Size = B.getInt64(F.getDataLayout().getTypeAllocSize(Local->getAllocatedType()));
    callHook(B, "push", B.getVoidTy(), {Local, B.CreateMul(Count, Size)});
  }
  for (Instruction &Step : make_early_inc_range(instructions(F))) {
    B.SetInsertPoint(&Step);
    const auto *Builtin = dyn_cast<IntrinsicInst>(&Step);
    if (Step.isLifetimeStartOrEnd()) // Two arrays would share one place.
      Step.eraseFromParent();
    else if (Builtin && Builtin->getIntrinsicID() == Intrinsic::stackrestore)
      callHook(B, "pop", B.getVoidTy(), {Builtin->getArgOperand(0)});
    else if (isa<ReturnInst>(Step))
      callHook(B, "pop", B.getVoidTy(),
               {B.CreateIntrinsic(Intrinsic::frameaddress, {B.getPtrTy()}, {B.getInt32(0)})});
  }
}

} // namespace

void redirectToDevice(Module &Module, StringRef Program) {
  const Sides Known(Module);
  listVariables(Module);
  define(Module, ProgramSymbol, ConstantDataArray::getString(Module.getContext(), Program));
  SmallVector<CallBase *> Redirected;
  for (Function &F : Module) {
    if (F.isDeclaration() || Known.isInKernel(F) || Program.empty())
      continue;
    const SmallVector<AllocaInst *> Arrays =
        Known.mayLaunch(F) ? findLocalArrays(F) : SmallVector<AllocaInst *>();
    for (Instruction &Step : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&Step);
          Call && Call->getCalledFunction() &&
          (isLaunch(*Call) || managesMemory(*Call->getCalledFunction())))
        Redirected.push_back(Call);
    announceAccesses(F, Known, Arrays);
    if (!Arrays.empty())
      lendLocalArrays(F, Arrays);
  }
  for (CallBase *Call : Redirected)
    redirect(*Call);
}

} // namespace rcc
