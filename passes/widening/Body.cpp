// Body.cpp: finds the part of an independent loop that lanes will run, and puts it in order.
//
//   s = sum_in_lanes(row);
//   if (RCC_UNLIKELY(!agrees(s))) s = sum_in_long_double(row);    // left to the scalar loop
//   total += s;                                                   // carried: done lane by lane
//
// The scalar loop stays, so rare paths and failed guards need no second copy: when a lane takes
// one, the whole group of iterations is run again there. That is right as long as no lane has yet
// stored anything that the loop might load, since each has done a prefix of what it will do again.
#include "passes/widening/Body.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace rcc::widening {
namespace {

/// The bound of `for (i = ...; i < bound; i++)`, or null if the loop is of another form.
Value *boundOf(const Loop &Whole, PHINode &Counter) {
  using namespace PatternMatch;
  CmpPredicate Test;
  Value *End = nullptr;
  BasicBlock *Header = Whole.getHeader(), *Then = nullptr, *Else = nullptr;
  if (!Whole.isLoopSimplifyForm() || Whole.getLoopLatch() == Header ||
      !Counter.getType()->isIntegerTy(64) ||
      !match(Counter.getIncomingValueForBlock(Whole.getLoopLatch()),
             m_Add(m_Specific(&Counter), m_One())) ||
      !match(Header->getTerminator(),
             m_Br(m_c_ICmp(Test, m_Specific(&Counter), m_Value(End)), Then, Else)) ||
      Whole.contains(Then) == Whole.contains(Else) ||
      any_of(*Header, [](const Instruction &I) { return I.mayHaveSideEffects() && !isHint(I); }))
    return nullptr;
  ICmpInst::Predicate Stays =
      Whole.contains(Then) ? ICmpInst::Predicate(Test) : ICmpInst::getInversePredicate(Test);
  return ICmpInst::isLT(Stays) && Whole.isLoopInvariant(End) ? End : nullptr;
}

/// A topological order in which each block is followed by those that it dominates, except that the
/// exits of a loop wait for its end.
std::vector<BasicBlock *> orderBlocks(Loop &Whole, const LoopInfo &Loops,
                                      const DominatorTree &Dominators) {
  LoopBlocksRPO Forwards(&Whole);
  Forwards.perform(&Loops);
  DenseMap<BasicBlock *, SmallVector<BasicBlock *, 2>> Within, After;
  for (BasicBlock *Block : drop_begin(Forwards)) {
    BasicBlock *Parent = Dominators[Block]->getIDom()->getBlock();
    const Loop *Left = nullptr;
    for (const Loop *Around = Loops.getLoopFor(Parent); !Around->contains(Block);
         Around = Around->getParentLoop())
      Left = Around;
    (Left ? After[Left->getHeader()] : Within[Parent]).push_back(Block);
  }
  std::vector<BasicBlock *> Order;
  for (SmallVector<BasicBlock *> Pending = {Whole.getHeader()}; !Pending.empty();) {
    BasicBlock *Block = Order.emplace_back(Pending.pop_back_val());
    append_range(Pending, reverse(After[Block]));
    append_range(Pending, reverse(Within[Block]));
  }
  return Order;
}

/// Whether the loop may touch a variable on the stack, which all lanes would share.
bool usesStack(const Loop &Whole) {
  SetVector<const Value *> Pointers;
  for (const BasicBlock &Block : *Whole.getHeader()->getParent())
    Pointers.insert_range(make_filter_range(make_pointer_range(Block), IsaPred<AllocaInst>));
  for (std::size_t Next = 0; Next < Pointers.size(); ++Next)
    for (const Use &Used : Pointers[Next]->uses()) {
      const auto *User = cast<Instruction>(Used.getUser());
      bool IsAccess = isa<LoadInst, MemIntrinsic>(User) || isHint(*User) ||
                      (isa<StoreInst>(User) && Used.getOperandNo() == 1);
      if (Whole.contains(User) || !(IsAccess || isa<GetElementPtrInst, PHINode, SelectInst>(User)))
        return true;
      if (!IsAccess)
        Pointers.insert(User);
    }
  return false;
}

bool mayOverlap(const Value *First, const Value *Second, const Loop &Whole, AAResults &Aliases) {
  SmallVector<const Value *> Firsts, Seconds;
  getUnderlyingObjects(First, Firsts);
  getUnderlyingObjects(Second, Seconds);
  return any_of(Firsts, [&](const Value *A) {
    return any_of(Seconds, [&](const Value *B) {
      return !Whole.isLoopInvariant(A) || !Whole.isLoopInvariant(B) || !Aliases.isNoAlias(A, B);
    });
  });
}

/// The blocks after which an iteration cannot simply be started again.
SmallPtrSet<const BasicBlock *, 4> findUpdates(const Loop &Whole, AAResults &Aliases) {
  SmallVector<const Instruction *> Readers, Stores;
  for (const BasicBlock *Block : Whole.blocks())
    for (const Instruction &I : *Block)
      if (isa<StoreInst>(I))
        Stores.push_back(&I);
      else if (I.mayReadFromMemory() && !isPoll(I) && !isHint(I))
        Readers.push_back(&I);
  SmallPtrSet<const BasicBlock *, 4> Updates;
  for (const Instruction *Store : Stores)
    if (any_of(Readers, [&](const Instruction *Reader) {
          return !isa<LoadInst>(Reader) ||
                 mayOverlap(Store->getOperand(1), Reader->getOperand(0), Whole, Aliases);
        }))
      Updates.insert(Store->getParent());
  return Updates;
}

/// Whether the loop may end on the way that starts with `Way`, before the next iteration.
bool leaves(const Loop &Whole, const Escape &Way) {
  SetVector<const BasicBlock *> Reached;
  Reached.insert(Way.To);
  for (std::size_t Next = 0; Next < Reached.size(); ++Next) {
    if (!Whole.contains(Reached[Next]))
      return true;
    if (Reached[Next] != Whole.getHeader())
      Reached.insert_range(successors(Reached[Next]));
  }
  return false;
}

/// Fills in the nodes that lanes can reach.
Error followEdges(Body &Found, ArrayRef<BasicBlock *> Order,
                  const SmallPtrSetImpl<const BasicBlock *> &Updates) {
  const Loop &Whole = *Found.Whole;
  SmallPtrSet<BasicBlock *, 32> Reached = {Whole.getHeader()};
  std::vector<SmallVector<BasicBlock *, 2>> Followed;
  bool CanRerun = true, CanRerunAtPolls = true;
  for (BasicBlock *Block : make_filter_range(Order, [&](auto *B) { return Reached.contains(B); })) {
    const Loop *Around = Found.Loops->getLoopFor(Block);
    CanRerun &= none_of(Updates, [&](const BasicBlock *Update) {
      return Around == &Whole ? Update == Block : Around->contains(Update);
    });
    if (!isa<BranchInst, SwitchInst>(Block->getTerminator()) || !Around->isLoopSimplifyForm())
      return createStringError("it has a computed jump");
    Found.Positions[Block] = Found.Nodes.size();
    Node &Added = Found.Nodes.emplace_back(Node{Block});
    SmallVector<BasicBlock *, 2> &Targets = Followed.emplace_back();
    for (BasicBlock *To : SetVector<BasicBlock *>(from_range, successors(Block))) {
      bool Exits = !Whole.contains(To);
      if (To == Whole.getHeader() || (Exits && Block == Whole.getHeader()))
        continue;
      if (Around != &Whole && any_of(*To, marksRecurrence))
        return createStringError("an inner loop would have most groups run again");
      if (Exits && none_of(To->phis(), [&](const PHINode &Phi) {
            return Found.defines(Phi.getIncomingValueForBlock(Block));
          }))
        Added.Escapes.push_back({To, false});
      else if (CanRerun && (Exits || any_of(*To, marksRarity)))
        Added.Escapes.push_back({To, true});
      else if (Exits)
        return createStringError("it can stop early, after it has changed memory");
      else
        Reached.insert(Targets.emplace_back(To));
    }
    if (callsPoll(*Block))
      CanRerunAtPolls &= CanRerun;
    else
      Found.MayFail |= any_of(Added.Escapes, [&](const Escape &Way) { return leaves(Whole, Way); });
    if (Targets.empty() != (Block == Whole.getLoopLatch()))
      return createStringError("it seldom gets to the end of an iteration");
  }
  if (Found.Nodes.back().Block != Whole.getLoopLatch())
    return createStringError("it seldom gets to the end of an iteration");
  if (Found.MayFail && !CanRerunAtPolls)
    return createStringError("it may wait for an iteration that should not have run");
  for (auto [Each, Targets] : zip(Found.Nodes, Followed))
    for (BasicBlock *To : Targets)
      Each.Successors.push_back(Found.Positions.at(To));
  return Error::success();
}

/// A cycle with two entrances is no loop to LLVM, and has no order.
bool isReducible(const Loop &Whole, ArrayRef<BasicBlock *> Order, const DominatorTree &Dominators) {
  SmallPtrSet<const BasicBlock *, 32> Seen;
  return all_of(Order, [&](const BasicBlock *Block) {
    Seen.insert(Block);
    return all_of(successors(Block), [&](const BasicBlock *To) {
      return !Whole.contains(To) || !Seen.contains(To) || Dominators.dominates(To, Block);
    });
  });
}

Error findCarried(Body &Found) {
  SmallPtrSet<const Value *, 16> Depends;
  for (PHINode &Phi : Found.Whole->getHeader()->phis())
    if (&Phi != Found.Counter)
      Depends.insert(&Phi);
  for (auto [Position, Each] : enumerate(Found.Nodes))
    for (Instruction &I : *Each.Block) {
      if (isHint(I) || &I == Found.Counter ||
          (!Depends.contains(&I) &&
           none_of(I.operands(), [&](const Value *Used) { return Depends.contains(Used); })))
        continue;
      bool IsPure = !I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I);
      if (Found.loopAt(Position) != Found.Whole || !(IsPure || isa<PHINode>(I)))
        return createStringError("its work depends on earlier iterations");
      Depends.insert(&I);
      Found.Carried.insert(&I);
    }
  return Error::success();
}

} // namespace

Expected<Body> findBody(Loop &Whole, const CallInst &Mark, const LoopInfo &Loops,
                        const DominatorTree &Dominators, AAResults &Aliases) {
  auto *Counter = cast<PHINode>(Mark.getArgOperand(0));
  Body Found{&Whole, &Loops, Counter, boundOf(Whole, *Counter), Mark.getArgOperand(1)};
  if (!Found.End || Found.defines(Found.Holds))
    return createStringError("it does not count up to a fixed bound");
  if (usesStack(Whole))
    return createStringError("it keeps an array on the stack");
  std::vector<BasicBlock *> Order = orderBlocks(Whole, Loops, Dominators);
  if (!isReducible(Whole, Order, Dominators))
    return createStringError("it jumps into a loop");
  if (Error Failure = followEdges(Found, Order, findUpdates(Whole, Aliases)))
    return Failure;
  if (Error Failure = findCarried(Found))
    return Failure;
  return Found;
}

} // namespace rcc::widening
