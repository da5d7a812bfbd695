// ExpandKernel.cpp: wraps a per-element function in the loop that a launch runs.
//
//   double scale(double in, RCC_UNIFORM double k)
//
//   int scale.range(begin, end, double *out, const double *in, double k) {
//     for (x = begin; x < end; x++) out[x] = scale(in[x], k);
//     return context.abandoned;
//   }
//
// The context and a reduction's accumulator are locals of that loop, so that they become
// registers once the element function is inlined.
#include "backend/ExpandKernel.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace rcc {
namespace {

class Expander {
public:
  Expander(Module &M, const Kernel &Shape)
      : M(M), Shape(Shape), Reduction(Shape.Reduction ? &*Shape.Reduction : nullptr),
        B(M.getContext()), Pointer(B.getPtrTy()), Index(B.getInt64Ty()),
        Element(Reduction ? part(Accumulator) : M.getFunction(Shape.Name)) {}

  ExpandedKernel run() {
    if (!Element->hasFnAttribute(Attribute::NoInline))
      Element->addFnAttr(Attribute::AlwaysInline);
    ExpandedKernel Result{&Shape, Element, createRange()};
    Result.Expand = createExpand(*Result.Range);
    if (Reduction) {
      Result.Initialize = part(Initializer) ? part(Initializer) : createZeroing();
      Result.Convert = part(OutConverter) ? createConvert() : nullptr;
      Result.Descriptor = createDescriptor(Result);
    }
    return Result;
  }

private:
  Function *part(ReducePart Part) const { return M.getFunction(Reduction->Parts[Part]); }

  GlobalValue::LinkageTypes linkage(bool IsEntryPoint) const {
    return IsEntryPoint && Shape.IsExported ? GlobalValue::ExternalLinkage
                                            : GlobalValue::InternalLinkage;
  }

  Function *begin(StringRef Suffix, Type *Result, ArrayRef<Type *> Parameters,
                  bool IsEntryPoint = false) {
    Function *F = Function::Create(FunctionType::get(Result, Parameters, false),
                                   linkage(IsEntryPoint), Shape.Name + Suffix, M);
    F->addFnAttr(Attribute::NoUnwind);
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", F));
    return F;
  }

  /// A call that extends narrow integers as the callee's ABI attributes require.
  CallInst *call(Function *Callee, ArrayRef<Value *> Arguments) {
    CallInst *Call = B.CreateCall(Callee, Arguments);
    Call->setAttributes(Callee->getAttributes().removeFnAttributes(M.getContext()));
    return Call;
  }

  Type *inMemory(Type *InRegister) {
    return InRegister->isIntegerTy(1) ? B.getInt8Ty() : InRegister;
  }

  Value *loadElement(Type *Of, Value *Array, Value *At) {
    return B.CreateTrunc(B.CreateLoad(inMemory(Of), B.CreateInBoundsGEP(inMemory(Of), Array, At)),
                         Of);
  }

  bool hasOutput() const { return Reduction || !Element->getReturnType()->isVoidTy(); }

  auto parameters() const {
    return zip(drop_begin(Element->args(), Reduction ? 1 : 0), Shape.Roles);
  }

  Function *beginRange() {
    SmallVector<Type *> Types = {Index, Index};
    SmallVector<unsigned> Restricted;
    if (hasOutput())
      Types.push_back(Pointer);
    for (auto [Parameter, Use] : parameters()) {
      if (Use == Role::Uniform && Parameter.hasNoAliasAttr())
        Restricted.push_back(Types.size());
      if (Use == Role::Input || Use == Role::Uniform)
        Types.push_back(Use == Role::Input ? Pointer : Parameter.getType());
    }
    Function *Range = begin(".range", B.getInt32Ty(), Types);
    for (unsigned Position : Restricted) // `restrict` holds for the whole launch.
      Range->addParamAttr(Position, Attribute::NoAlias);
    return Range;
  }

  void callElement(Function &Range, Value *X, Value *Context, Value *State) {
    SmallVector<Value *> Arguments;
    if (State)
      Arguments.push_back(State);
    unsigned Next = hasOutput() ? 3 : 2;
    for (auto [Parameter, Use] : parameters()) {
      if (Use == Role::Input)
        Arguments.push_back(loadElement(Parameter.getType(), Range.getArg(Next++), X));
      else if (Use == Role::Uniform)
        Arguments.push_back(Range.getArg(Next++));
      else
        Arguments.push_back(Use == Role::Context ? Context : X);
    }
    Value *Result = call(Element, Arguments);
    if (!Result->getType()->isVoidTy()) {
      Type *Stored = inMemory(Result->getType());
      B.CreateStore(B.CreateZExt(Result, Stored), B.CreateInBoundsGEP(Stored, Range.getArg(2), X));
    }
  }

  Function *createRange() {
    Function *Range = beginRange();
    Value *Context = B.CreateAlloca(B.getInt32Ty(), nullptr, "context");
    B.CreateStore(B.getInt32(0), Context);
    AllocaInst *State = nullptr;
    Align Alignment(Reduction ? Reduction->AccumulatorAlignment : 1);
    if (Reduction) {
      State = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Reduction->AccumulatorSize));
      State->setAlignment(Alignment);
      B.CreateMemCpy(State, Alignment, Range->getArg(2), Alignment, Reduction->AccumulatorSize);
    }
    BasicBlock *Entry = B.GetInsertBlock();
    auto *Head = BasicBlock::Create(M.getContext(), "head", Range);
    auto *Body = BasicBlock::Create(M.getContext(), "element", Range);
    auto *Done = BasicBlock::Create(M.getContext(), "done", Range);
    B.CreateBr(Head);

    B.SetInsertPoint(Head);
    PHINode *X = B.CreatePHI(Index, 2, "x");
    B.CreateCondBr(B.CreateICmpSLT(X, Range->getArg(1)), Body, Done);

    B.SetInsertPoint(Body);
    callElement(*Range, X, Context, State);
    X->addIncoming(Range->getArg(0), Entry);
    X->addIncoming(B.CreateNSWAdd(X, B.getInt64(1)), Body);
    B.CreateBr(Head);

    B.SetInsertPoint(Done);
    if (Reduction)
      B.CreateMemCpy(Range->getArg(2), Alignment, State, Alignment, Reduction->AccumulatorSize);
    B.CreateRet(B.CreateLoad(B.getInt32Ty(), Context));
    return Range;
  }

  Function *createExpand(Function &Range) {
    Function *Expand =
        begin(ExpandSuffix, B.getInt32Ty(), {Pointer, Index, Index, Pointer}, !Reduction);
    SmallVector<Value *> Arguments = {Expand->getArg(1), Expand->getArg(2)};
    if (Reduction)
      Arguments.push_back(Expand->getArg(3));
    for (unsigned Cell = 0; Arguments.size() < Range.arg_size(); ++Cell)
      Arguments.push_back(B.CreateLoad(Range.getArg(Arguments.size())->getType(),
                                       B.CreateConstGEP1_64(Index, Expand->getArg(0), Cell)));
    B.CreateRet(B.CreateCall(&Range, Arguments));
    return Expand;
  }

  Function *createZeroing() {
    Function *Zero = begin(".initialize", B.getVoidTy(), {Pointer});
    B.CreateMemSet(Zero->getArg(0), B.getInt8(0), Reduction->AccumulatorSize, MaybeAlign());
    B.CreateRetVoid();
    return Zero;
  }

  Function *createCombiner() {
    Function *Combine = begin(".combine", B.getVoidTy(), {Pointer, Pointer});
    call(Element, {Combine->getArg(0),
                   loadElement(Element->getArg(1)->getType(), Combine->getArg(1), B.getInt64(0))});
    B.CreateRetVoid();
    return Combine;
  }

  Function *createConvert() {
    Function *Convert = begin(ConvertSuffix, B.getVoidTy(), {Pointer, Pointer}, true);
    call(part(OutConverter), {Convert->getArg(0), Convert->getArg(1)});
    B.CreateRetVoid();
    return Convert;
  }

  GlobalVariable *createDescriptor(const ExpandedKernel &Parts) {
    Constant *Halt = part(Halter) ? part(Halter) : Constant::getNullValue(Pointer);
    Constant *Fields = ConstantStruct::getAnon(
        {B.getInt64(Reduction->AccumulatorSize), Parts.Initialize, Parts.Expand,
         part(Combiner) ? part(Combiner) : createCombiner(), Halt});
    return new GlobalVariable(M, Fields->getType(), /*isConstant=*/true, linkage(true), Fields,
                              Shape.Name + ReducerSuffix);
  }

  Module &M;
  const Kernel &Shape;
  const Reducer *Reduction;
  IRBuilder<> B;
  Type *Pointer;
  Type *Index;
  Function *Element;
};

} // namespace

ExpandedKernel expandKernel(Module &Module, const Kernel &Shape) {
  return Expander(Module, Shape).run();
}

} // namespace rcc
