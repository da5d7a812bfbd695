// ExpandKernel.cpp: wraps a per-element function in the loop that a launch runs.
//
//   double scale(double in, RCC_UNIFORM double k)
//
//   int scale.range(begin, end, double *out, const double *in, double k) {
//     for (x = begin; x < end; x++) { rcc_independent(x, 1); out[x] = scale(in[x], k); }
//     return context.abandoned;
//   }
//
// The context and a small accumulator are locals of that loop, so that they become registers once
// the element function is inlined. A launch over a count runs the loop as it is. One over a grid
// runs it for each row:
//
//   int scale.grid(cells, begin, end) {
//     for (at = begin; at < end;) {
//       at = rcc_next_block(grid, may_tile, at, end, &block);
//       for (z, then y, in block) {
//         row = grid->size[0] * (y + grid->size[1] * z);
//         if (scale.range(block.begin[0], block.end[0], out + row, in + row, k)) return 1;
//       }
//     }
//     return 0;
//   }
#include "backend/ExpandKernel.h"

#include "rt_headers/rcc_launch.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace rcc {
namespace {

/// The IR of `struct rcc_launch_state`.
StructType *contextType(IRBuilder<> &B) {
  return StructType::get(B.getInt32Ty(), ArrayType::get(B.getInt64Ty(), 3));
}

/// Whether `Root` looks for interrupts, as code does that may run for long.
bool polls(const Function &Root) {
  SetVector<const Function *> Reached;
  Reached.insert(&Root);
  for (std::size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Instruction &I : instructions(Reached[Next]))
      if (const auto *Call = dyn_cast<CallInst>(&I); Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
  return Reached.contains(Root.getParent()->getFunction("rcc_poll"));
}

class Expander {
public:
  Expander(Module &M, const Kernel &Shape, KernelUses Uses)
      : M(M), Shape(Shape), Uses(Uses), Reduction(Shape.Reduction ? &*Shape.Reduction : nullptr),
        B(M.getContext()), Pointer(B.getPtrTy()), Index(B.getInt64Ty()),
        Written(Reduction ? part(Accumulator) : M.getFunction(Shape.Name)),
        Element(M.getFunction((Written->getName() + FlatSuffix).str())) {
    Element = Element ? Element : Written;
  }

  ExpandedKernel run() {
    for (Function *Inner : {Written, Element})
      if (!Inner->hasFnAttribute(Attribute::NoInline))
        Inner->addFnAttr(Attribute::AlwaysInline);
    createRange();
    ExpandedKernel Result{&Shape, Written, Range, Uses.MayBeSerial};
    Result.CountEntry = Shape.NeedsGrid || Shape.IsSerial ? nullptr : createExpand();
    Result.GridEntry = Uses.OnGrid ? createGridLoop() : nullptr;
    if (Shape.IsSerial && Shape.IsExported)
      new GlobalVariable(M, B.getInt8Ty(), /*isConstant=*/true, linkage(true), B.getInt8(1),
                         Shape.Name + SerialSuffix);
    if (!Reduction)
      return Result;

    Result.Initialize = part(Initializer) ? part(Initializer) : createZeroing();
    Result.Convert = part(OutConverter) ? createConvert() : nullptr;
    Function *Combine = part(Combiner) ? part(Combiner) : createCombiner();
    for (auto [Entry, Suffix] :
         {std::pair{&Result.CountEntry, ReducerSuffix}, {&Result.GridEntry, GridSuffix}})
      if (*Entry)
        *Entry = createDescriptor(Suffix, Result.Initialize, *Entry, Combine);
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

  BasicBlock *block(StringRef Name) {
    return BasicBlock::Create(M.getContext(), Name, B.GetInsertBlock()->getParent());
  }

  /// Emits `for (i = From; i < To; i = Body(i))`, and carries on after it.
  void loop(Value *From, Value *To, function_ref<Value *(Value *)> Body) {
    BasicBlock *Before = B.GetInsertBlock(), *Head = block("head"), *Inside = block("body");
    B.CreateBr(Head);
    B.SetInsertPoint(Head);
    PHINode *Counter = B.CreatePHI(Index, 2);
    Counter->addIncoming(From, Before);

    B.SetInsertPoint(Inside);
    Value *Next = Body(Counter);
    Counter->addIncoming(Next, B.GetInsertBlock());
    B.CreateBr(Head);

    BasicBlock *Done = block("done");
    B.SetInsertPoint(Head);
    B.CreateCondBr(B.CreateICmpSLT(Counter, To), Inside, Done);
    B.SetInsertPoint(Done);
  }

  void countUp(Value *From, Value *To, function_ref<void(Value *)> Body) {
    loop(From, To, [&](Value *Counter) {
      Body(Counter);
      return B.CreateNSWAdd(Counter, B.getInt64(1));
    });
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

  Value *addressOf(const Passing &Each, Value *Array, Value *At) {
    return B.CreateInBoundsGEP(ArrayType::get(B.getInt8Ty(), Each.Size), Array, At);
  }

  /// An input as `Parameter` takes it.
  Value *fetch(const Argument &Parameter, const Passing &Input, Value *Array, Value *At) {
    if (Input.IsIndirect)
      return addressOf(Input, Array, At);
    Type *Stored = inMemory(Parameter.getType());
    return B.CreateTrunc(B.CreateLoad(Stored, B.CreateInBoundsGEP(Stored, Array, At)),
                         Parameter.getType());
  }

  /// The `rcc_index[3]` at `Offset`.
  std::array<Value *, 3> loadAxes(Value *Struct, std::size_t Offset) {
    std::array<Value *, 3> Axes{};
    for (auto [Axis, Loaded] : enumerate(Axes))
      Loaded = B.CreateLoad(Index, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Struct,
                                                                Offset + Axis * sizeof(rcc_index)));
    return Axes;
  }

  Value *loadCell(Value *Cells, unsigned Position, Type *Of) {
    return B.CreateLoad(Of, B.CreateConstGEP1_64(Index, Cells, Position));
  }

  bool hasOutput() const { return Reduction || Shape.Output; }
  static bool takesCell(Role Use) { return Use == Role::Input || Use == Role::Uniform; }

  auto parameters() const {
    return zip(drop_begin(Element->args(), Element->arg_size() - Shape.Roles.size()), Shape.Roles,
               Shape.Parameters);
  }

  /// The grid, y or z of a kernel that needs a grid.
  Value *gridArgument(unsigned Position) const {
    return Range->getArg(Range->arg_size() - Uses.MayBeSerial - 3 + Position);
  }

  /// What holds of a uniform pointer for the whole launch.
  AttributeSet promisesOf(const Argument &Parameter, const Passing &Uniform) const {
    AttrBuilder Promises(M.getContext());
    if (Uniform.IsIndirect || Parameter.hasNoAliasAttr())
      Promises.addAttribute(Attribute::NoAlias);
    if (Uniform.IsIndirect) // It is the launch's own copy, so the elements need not copy it again.
      Promises.addAttribute(Attribute::ReadOnly)
          .addAlignmentAttr(Uniform.Alignment)
          .addDereferenceableAttr(Uniform.Size);
    return AttributeSet::get(M.getContext(), Promises);
  }

  void beginRange() {
    SmallVector<Type *> Types = {Index, Index};
    if (hasOutput())
      Types.push_back(Pointer);
    SmallVector<AttributeSet> Promises(Types.size());
    for (auto [Parameter, Use, Passed] : parameters())
      if (takesCell(Use)) {
        Types.push_back(Use == Role::Input ? Pointer : Parameter.getType());
        Promises.push_back(Use == Role::Input ? AttributeSet() : promisesOf(Parameter, Passed));
      }
    if (Shape.NeedsGrid)
      append_values(Types, Pointer, Index, Index);
    if (Uses.MayBeSerial)
      Types.push_back(B.getInt1Ty());
    Range = begin(".range", B.getInt32Ty(), Types);
    Range->setAttributes(
        AttributeList::get(M.getContext(), Range->getAttributes().getFnAttrs(), {}, Promises));
    if (Reduction && Reduction->AccumulatorSize > RCC_SMALL_ACCUMULATOR)
      Range->addParamAttr(2, Attribute::NoAlias);
  }

  void callElement(Value *X, Value *Context, Value *State) {
    SmallVector<Value *> Arguments;
    if (State)
      Arguments.push_back(State);
    else if (Shape.Output && Shape.Output->IsIndirect)
      Arguments.push_back(addressOf(*Shape.Output, Range->getArg(2), X));
    unsigned Next = hasOutput() ? 3 : 2;
    for (auto [Parameter, Use, Passed] : parameters()) {
      if (Use == Role::Input)
        Arguments.push_back(fetch(Parameter, Passed, Range->getArg(Next++), X));
      else if (Use == Role::Uniform)
        Arguments.push_back(Range->getArg(Next++));
      else if (Use == Role::Context)
        Arguments.push_back(Context);
      else
        Arguments.push_back(Passed.Axis == 0 ? X : gridArgument(Passed.Axis));
    }
    Value *Result = call(Element, Arguments);
    if (!Result->getType()->isVoidTy()) {
      Type *Stored = inMemory(Result->getType());
      B.CreateStore(B.CreateZExt(Result, Stored), B.CreateInBoundsGEP(Stored, Range->getArg(2), X));
    }
  }

  void copyAccumulator(Value *To, Value *From) {
    Align Alignment(Reduction->AccumulatorAlignment);
    if (To != From)
      B.CreateMemCpy(To, Alignment, From, Alignment, Reduction->AccumulatorSize);
  }

  /// Where the loop keeps a reduction's accumulator.
  Value *placeAccumulator() {
    if (Reduction->AccumulatorSize > RCC_SMALL_ACCUMULATOR)
      return Range->getArg(2);
    AllocaInst *Copy = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Reduction->AccumulatorSize));
    Copy->setAlignment(Align(Reduction->AccumulatorAlignment));
    return Copy;
  }

  /// Lets the loader widen the loop. An accumulator in memory ties all elements together.
  void markIndependent(Value *X) {
    if (Shape.IsSerial || (Reduction && Reduction->AccumulatorSize > RCC_SMALL_ACCUMULATOR))
      return;
    Value *Holds = B.getTrue();
    if (Uses.MayBeSerial)
      Holds = Range->getArg(Range->arg_size() - 1);
    B.CreateCall(M.getOrInsertFunction("rcc_independent", B.getVoidTy(), Index, B.getInt1Ty()),
                 {X, Holds});
  }

  /// Returns 1 unless `Status` is 0.
  void abandonIf(Value *Status) {
    BasicBlock *Abandoned = block("abandoned"), *Next = block("next");
    B.CreateCondBr(B.CreateIsNull(Status), Next, Abandoned);
    B.SetInsertPoint(Abandoned);
    B.CreateRet(B.getInt32(1));
    B.SetInsertPoint(Next);
  }

  void createRange() {
    beginRange();
    Value *Context = B.CreateAlloca(contextType(B), nullptr, "context");
    Value *State = Reduction ? placeAccumulator() : nullptr;
    B.CreateStore(B.getInt32(0), Context);
    static_assert(offsetof(rcc_grid, size) == 0);
    if (Shape.NeedsGrid)
      B.CreateMemCpy(B.CreateStructGEP(contextType(B), Context, 1), Align(8), gridArgument(0),
                     Align(8), sizeof(rcc_grid::size));
    if (State)
      copyAccumulator(State, Range->getArg(2));
    const bool MayRunLong = polls(*Element);
    countUp(Range->getArg(0), Range->getArg(1), [&](Value *X) {
      markIndependent(X);
      if (MayRunLong) // This spares the loop a value that it would carry.
        B.CreateStore(B.getInt32(0), Context);
      callElement(X, Context, State);
      if (MayRunLong) // The next element may be one that never ends.
        abandonIf(B.CreateLoad(B.getInt32Ty(), Context));
    });
    if (State)
      copyAccumulator(Range->getArg(2), State);
    B.CreateRet(B.CreateLoad(B.getInt32Ty(), Context));
  }

  /// Starts an `rcc_expanded`. Yields what it gives to `Range` after the bounds, from the cell
  /// `Cell` on.
  SmallVector<Value *> beginExpanded(StringRef Suffix, unsigned Cell) {
    Function *F = begin(Suffix, B.getInt32Ty(), {Pointer, Index, Index, Pointer}, !Reduction);
    SmallVector<Value *> Arguments;
    if (hasOutput())
      Arguments.push_back(Reduction ? F->getArg(3) : loadCell(F->getArg(0), Cell++, Pointer));
    for (Role Use : Shape.Roles)
      if (takesCell(Use))
        Arguments.push_back(
            loadCell(F->getArg(0), Cell++, Range->getArg(2 + Arguments.size())->getType()));
    return Arguments;
  }

  Function *createExpand() {
    SmallVector<Value *> Arguments = beginExpanded(ExpandSuffix, 0);
    Function *Expand = B.GetInsertBlock()->getParent();
    Arguments.insert(Arguments.begin(), {Expand->getArg(1), Expand->getArg(2)});
    if (Uses.MayBeSerial)
      Arguments.push_back(B.getTrue());
    B.CreateRet(B.CreateCall(Range, Arguments));
    return Expand;
  }

  /// Moves the output and the inputs on by `Elements`.
  SmallVector<Value *> advance(SmallVector<Value *> Arguments, Value *Elements) {
    if (Shape.Output)
      Arguments[0] = addressOf(*Shape.Output, Arguments[0], Elements);
    // Inputs and uniforms are the leading parameters.
    for (auto [Given, Use, Passed] :
         zip(drop_begin(Arguments, hasOutput() ? 1 : 0), Shape.Roles, Shape.Parameters))
      if (Use == Role::Input)
        Given = addressOf(Passed, Given, Elements);
    return Arguments;
  }

  Value *takesAnyOrder(Value *Grid) {
    Value *Order = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Grid, offsetof(rcc_grid, order));
    return B.CreateICmpNE(B.CreateLoad(B.getInt32Ty(), Order), B.getInt32(RCC_SERIAL));
  }

  void runBlock(Value *Grid, Value *Block, const SmallVector<Value *> &Unpacked) {
    std::array Size = loadAxes(Grid, offsetof(rcc_grid, size));
    std::array Begin = loadAxes(Block, offsetof(rcc_block, begin));
    std::array End = loadAxes(Block, offsetof(rcc_block, end));
    countUp(Begin[2], End[2], [&](Value *Z) {
      countUp(Begin[1], End[1], [&](Value *Y) {
        Value *Row = B.CreateNSWMul(Size[0], B.CreateNSWAdd(Y, B.CreateNSWMul(Size[1], Z)));
        SmallVector<Value *> Arguments = {Begin[0], End[0]};
        append_range(Arguments, advance(Unpacked, Row));
        if (Shape.NeedsGrid)
          append_values(Arguments, Grid, Y, Z);
        if (Uses.MayBeSerial)
          Arguments.push_back(takesAnyOrder(Grid));
        abandonIf(B.CreateCall(Range, Arguments));
      });
    });
  }

  Function *createGridLoop() {
    SmallVector<Value *> Unpacked = beginExpanded(Reduction ? ".blocks" : GridSuffix, 1);
    Function *Loop = B.GetInsertBlock()->getParent();
    Value *Grid = loadCell(Loop->getArg(0), 0, Pointer), *End = Loop->getArg(2);
    Value *Block = B.CreateAlloca(ArrayType::get(Index, sizeof(rcc_block) / sizeof(rcc_index)));
    FunctionCallee NextBlock = M.getOrInsertFunction("rcc_next_block", Index, Pointer,
                                                     B.getInt32Ty(), Index, Index, Pointer);
    loop(Loop->getArg(1), End, [&](Value *At) {
      // A combiner need not be commutative, so a reduction keeps to index order.
      Value *MayTile = B.getInt32(Reduction ? 0 : 1);
      Value *Next = B.CreateCall(NextBlock, {Grid, MayTile, At, End, Block});
      runBlock(Grid, Block, Unpacked);
      return Next;
    });
    B.CreateRet(B.getInt32(0));
    return Loop;
  }

  Function *createZeroing() {
    Function *Zero = begin(".initialize", B.getVoidTy(), {Pointer});
    B.CreateMemSet(Zero->getArg(0), B.getInt8(0), Reduction->AccumulatorSize, MaybeAlign());
    B.CreateRetVoid();
    return Zero;
  }

  Function *createCombiner() {
    Function *Combine = begin(".combine", B.getVoidTy(), {Pointer, Pointer});
    call(Element, {Combine->getArg(0), fetch(*Element->getArg(1), Shape.Parameters[0],
                                             Combine->getArg(1), B.getInt64(0))});
    B.CreateRetVoid();
    return Combine;
  }

  Function *createConvert() {
    Function *Convert = begin(ConvertSuffix, B.getVoidTy(), {Pointer, Pointer}, true);
    call(part(OutConverter), {Convert->getArg(0), Convert->getArg(1)});
    B.CreateRetVoid();
    return Convert;
  }

  Constant *createDescriptor(StringRef Suffix, Function *Initialize, Constant *Accumulate,
                             Function *Combine) {
    Constant *Halt = part(Halter) ? part(Halter) : Constant::getNullValue(Pointer);
    Constant *Fields = ConstantStruct::getAnon(
        {B.getInt64(Reduction->AccumulatorSize), Initialize, Accumulate, Combine, Halt});
    return new GlobalVariable(M, Fields->getType(), /*isConstant=*/true, linkage(true), Fields,
                              Shape.Name + Suffix);
  }

  Module &M;
  const Kernel &Shape;
  const KernelUses Uses;
  const Reducer *Reduction;
  IRBuilder<> B;
  Type *Pointer;
  Type *Index;
  Function *Written;
  Function *Element; ///< `Written`, or its flat adapter if it has one.
  Function *Range = nullptr;
};

} // namespace

ExpandedKernel expandKernel(Module &Module, const Kernel &Shape, KernelUses Uses) {
  return Expander(Module, Shape, Uses).run();
}

} // namespace rcc
