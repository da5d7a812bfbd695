#include "backend/CallThunks.h"

#include "metadata/Types.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace rcc {
namespace {

bool isIndirect(const DataType &Type) { return !Type.isArray() && !Type.isDirect(); }

/// How a cell's value is passed to a function.
Type *inRegister(const DataType &Data, IRBuilder<> &B) {
  if (Data.isArray() || isIndirect(Data) || Data.isHandle() || Data.Kind == Leaf::String ||
      Data.Kind == Leaf::Object)
    return B.getPtrTy();
  if (Data.Kind == Leaf::Real)
    return Data.Size == 2 ? B.getHalfTy() : Data.Size == 4 ? B.getFloatTy() : B.getDoubleTy();
  return Data.Kind == Leaf::Void ? B.getVoidTy()
                                 : B.getIntNTy(Data.Kind == Leaf::Bool ? 1 : 8 * Data.Size);
}

void addThunk(Module &Module, StringRef Name, const Resolved &Signature) {
  IRBuilder<> B(Module.getContext());
  // An indirect result is written through a pointer that comes first, and so is in the first cell.
  const bool ReturnsInPlace = !Signature.Type.isDirect();
  SmallVector<Type *> Parameters(ReturnsInPlace ? 1 : 0, B.getPtrTy());
  for (const DataType &Parameter : Signature.Parameters)
    Parameters.push_back(inRegister(Parameter, B));
  Type *Result = ReturnsInPlace ? B.getVoidTy() : inRegister(Signature.Type, B);

  const bool IsFlat = ReturnsInPlace || any_of(Signature.Parameters, isIndirect);
  Function *Target = Module.getFunction(IsFlat ? (Name + FlatSuffix).str() : Name.str());
  if (!Target || Target->getFunctionType() != FunctionType::get(Result, Parameters, false))
    return;

  Function *Thunk = Function::Create(FunctionType::get(B.getVoidTy(), {B.getPtrTy()}, false),
                                     GlobalValue::ExternalLinkage, Name + CallSuffix, Module);
  B.SetInsertPoint(BasicBlock::Create(Module.getContext(), "", Thunk));
  auto InMemory = [&](Type *Of) { return Of->isIntegerTy(1) ? B.getInt8Ty() : Of; };
  auto LoadCell = [&](Type *Of, size_t Cell) {
    Value *Address = B.CreateConstGEP1_64(B.getInt64Ty(), Thunk->getArg(0), Cell);
    return B.CreateTrunc(B.CreateLoad(InMemory(Of), Address), Of);
  };
  SmallVector<Value *> Arguments;
  for (Type *Parameter : Parameters)
    Arguments.push_back(LoadCell(Parameter, Arguments.size() + (ReturnsInPlace ? 0 : 1)));
  CallInst *Call = B.CreateCall(Target, Arguments);
  Call->setCallingConv(Target->getCallingConv());
  Call->setAttributes(Target->getAttributes().removeFnAttributes(Module.getContext()));
  Call->setIsNoInline(); // A second copy of the function would double the time to load.
  if (!Result->isVoidTy())
    B.CreateStore(B.CreateZExt(Call, InMemory(Result)), LoadCell(B.getPtrTy(), 0));
  B.CreateRetVoid();
}

} // namespace

void addCallThunks(Module &Module, const Exports &Records) {
  for (const ExportedFunction &Function : Records.Functions)
    if (!isForRuntime(Function))
      if (Resolved Signature = resolve(Records, Function); !Signature.Problem)
        addThunk(Module, Function.Name, Signature);
}

} // namespace rcc
