// Calls.cpp: widens calls of functions that write no memory.
//
// A function with a vector form, such as rcc_simd_exp, gives the same bits through it. Any other is
// called for the active lanes alone, since it may be slow or undefined for what the others hold.
#include "passes/widening/Values.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace rcc::widening {

Value *Values::byRoutine(CallInst &Call, Value *Mask) {
  const unsigned Each = Chosen.routineLanes(Call, Lanes);
  auto *Ty = FixedVectorType::get(Call.getType(), Each);
  FunctionCallee Routine = Call.getModule()->getOrInsertFunction(
      Chosen.Library.getVectorizedFunction(Call.getCalledFunction()->getName(),
                                           ElementCount::getFixed(Each)),
      FunctionType::get(Ty, SmallVector<Type *>(Call.arg_size(), Ty), false));

  SmallVector<Value *> Arguments, Results;
  Value *Harmless = ConstantFP::get(wideType(Ty), 1);
  for (Value *Argument : Call.args())
    Arguments.push_back(Chosen.Shapes[Argument].isUniform()
                            ? wide(Argument)
                            : B.CreateSelect(Mask, wide(Argument), Harmless));
  for (unsigned First = 0; First < Lanes; First += Each) {
    SmallVector<Value *> Pieces;
    for (Value *Argument : Arguments)
      Pieces.push_back(B.CreateShuffleVector(Argument, createSequentialMask(First, Each, 0)));
    CallInst *Piece = B.CreateCall(Routine, Pieces);
    Piece->setDoesNotAccessMemory();
    Results.push_back(Piece);
  }
  return Results.size() == 1 ? Results[0] : concatenateVectors(B, Results);
}

Value *Values::forEachLane(CallInst &Call, Value *Mask) {
  Value *Active = bitsOf(Mask);
  BasicBlock *Before = B.GetInsertBlock(), *Head = newBlock("lane.head");
  BasicBlock *Inside = newBlock("lane.call"), *Done = newBlock("lane.done");
  B.CreateBr(Head);
  B.SetInsertPoint(Head);
  PHINode *Left = B.CreatePHI(Active->getType(), 2);
  PHINode *Results = B.CreatePHI(wideType(Call.getType()), 2);
  Left->addIncoming(Active, Before);
  Results->addIncoming(PoisonValue::get(Results->getType()), Before);
  B.CreateCondBr(B.CreateIsNotNull(Left), Inside, Done);

  B.SetInsertPoint(Inside);
  Value *Lane = B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue());
  SmallVector<Value *> Arguments;
  for (Value *Argument : Call.args())
    Arguments.push_back(inLane(Argument, Lane));
  Instruction *Result = insertCopy(B, Call);
  for (auto [Position, Argument] : enumerate(Arguments))
    Result->setOperand(Position, Argument);
  Results->addIncoming(B.CreateInsertElement(Results, Result, Lane), Inside);
  Left->addIncoming(B.CreateAnd(Left, B.CreateSub(Left, ConstantInt::get(Left->getType(), 1))),
                    Inside);
  B.CreateBr(Head);
  B.SetInsertPoint(Done);
  return Results;
}

} // namespace rcc::widening
