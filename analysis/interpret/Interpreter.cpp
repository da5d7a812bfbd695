#include "analysis/interpret/Interpreter.h"

#include "analysis/interpret/Arithmetic.h"
#include "analysis/interpret/Describe.h"
#include "analysis/interpret/Join.h"
#include "analysis/interpret/Memory.h"
#include "analysis/interpret/Objects.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

constexpr std::int64_t CarefulStepsEach = 200, MostStepsEach = 200, SpareSteps = 400000;
constexpr std::size_t MostExtraHeads = 3, LongestEpilogue = 16;

bool fails(const BasicBlock *Code) { return isa<UnreachableInst>(Code->getTerminator()); }

/// One call of a function.
class Frame {
public:
  Frame(Interpreter &Machine, const FlowGraph &Graph)
      : Machine(Machine), Graph(Graph), Waiting(Graph.Blocks.size()) {}

  Outcomes run(State Entry) {
    Machine.Shared.Steps += std::ssize(Graph.Blocks);
    Waiting[0].push_back(Entry);
    runBlocks(0, Graph.Blocks.size());
    return std::move(Returns);
  }

private:
  auto livenessAt(unsigned Position, unsigned FirstUnset) const {
    return [=, this](unsigned Register) { return Graph.isLive(Register, Position, FirstUnset); };
  }

  auto livenessAt(unsigned Position) const {
    return livenessAt(Position, Graph.Blocks[Position].FirstRegister);
  }

  States take(unsigned Position) { return std::exchange(Waiting[Position], {}); }

  void runBlocks(unsigned Position, unsigned End) {
    while (Position < End && !Machine.isSpent()) {
      const unsigned LoopEnd = Graph.Blocks[Position].LoopEnd;
      if (LoopEnd != 0)
        runLoop(Position);
      else
        runBlock(Position, take(Position));
      Position = std::max(Position + 1, LoopEnd);
    }
  }

  /// True if some path has left the loop, other than to fail.
  bool runIteration(unsigned Head, States Entering) {
    const unsigned End = Graph.Blocks[Head].LoopEnd;
    const auto Earlier = std::exchange(Reach, {Head, Head});
    runBlock(Head, std::move(Entering));
    runBlocks(Head + 1, End);
    const bool HasLeft = Reach.first < Head || Reach.second >= End;
    Reach = {std::min(Reach.first, Earlier.first), std::max(Reach.second, Earlier.second)};
    return HasLeft;
  }

  /// The first iteration of a loop that builds objects is run by itself, and so are the following
  /// ones for as long as the loop is sure to go on. The rest are covered by a fixed point.
  void runLoop(unsigned Position) {
    const FlowGraph::Block &Head = Graph.Blocks[Position];
    for (std::int64_t Count = 0; Head.Builds && Count <= MostItems && Machine.isCareful(); ++Count)
      if (Waiting[Position].empty() || runIteration(Position, take(Position)))
        break;
    settleLoop(Position);
  }

  /// Each path that enters gets a head of its own, and so do the first few that an iteration turns
  /// into something very different.
  void settleLoop(unsigned Position) {
    SmallVector<unsigned> Counters;
    for (const PHINode &Phi : Graph.Blocks[Position].Code->phis())
      if (!Phi.getType()->isPointerTy())
        Counters.push_back(Graph.registerOf(&Phi));
    std::vector<LoopHead> Heads;
    const std::size_t Entries = Waiting[Position].size();
    while (!Waiting[Position].empty() && !Machine.isSpent()) {
      SmallSetVector<std::size_t, 4> Grown;
      for (State &Arriving : take(Position)) {
        auto Apart = [&](const LoopHead &Each) {
          return distanceBetween(Each.Now, Arriving, livenessAt(Position));
        };
        const auto Nearest =
            Heads.size() < Entries ? Heads.end() : std::ranges::min_element(Heads, {}, Apart);
        if (Nearest == Heads.end() ||
            (Machine.isCareful() && Heads.size() < Entries + MostExtraHeads &&
             Apart(*Nearest) == Distance::Wide)) {
          Grown.insert(Heads.size());
          Heads.emplace_back(Arriving, Counters);
        } else if (Nearest->widen(Arriving, livenessAt(Position))) {
          Grown.insert(Nearest - Heads.begin());
        }
      }
      States Entering;
      for (std::size_t Each : Grown)
        Entering.push_back(Heads[Each].Now);
      runIteration(Position, std::move(Entering));
    }
  }

  const Term *valueOf(const State &Now, const Value *Operand) const {
    if (const auto *Fixed = dyn_cast<Constant>(Operand))
      return termOf(*Now.Shared, *Fixed);
    const Term *Held =
        isa<Instruction, Argument>(Operand) ? Now.Registers[Graph.registerOf(Operand)] : nullptr;
    return Held ? Held : Now.make().Undefined;
  }

  void runBlock(unsigned Position, States Active) {
    const BasicBlock &Code = *Graph.Blocks[Position].Code;
    for (const Instruction &Step : make_range(Code.getFirstNonPHIIt(), Code.end())) {
      Machine.Shared.Steps += std::ssize(Active);
      if (Active.empty() || Machine.isSpent())
        return;
      if (!Step.isTerminator())
        Active = runStep(Position, Step, Active);
    }
    for (State &Now : Active)
      leave(Position, Now);
  }

  States runStep(unsigned Position, const Instruction &Step, const States &Active) {
    const unsigned Register = Graph.registerOf(&Step);
    States Next;
    bool HasForked = false;
    for (const State &Before : Active) {
      Outcomes All = execute(Before, Step);
      HasForked |= All.size() > 1;
      for (auto &[Now, Value] : All) {
        if (!Step.use_empty())
          Now.Registers.set(Machine.Shared.Arena, Register, Value);
        Next.push_back(Now);
      }
    }
    if (HasForked)
      for (State &Now : std::exchange(Next, {}))
        addState(Next, Now, livenessAt(Position, Register + 1), Machine.isCareful());
    return Next;
  }

  Outcomes execute(State Now, const Instruction &Step) {
    SmallVector<const Term *, 4> Operands;
    for (const Value *Operand : Step.operands())
      Operands.push_back(valueOf(Now, Operand));
    if (const auto *Call = dyn_cast<CallBase>(&Step))
      return Machine.call(Now, *Call, Operands.back(),
                          ArrayRef(Operands).take_front(Call->arg_size()));
    if (isa<SelectInst>(Step) && !Step.getType()->isVectorTy())
      return select(Now, Step, Operands[0], Operands[1], Operands[2]);

    const Term *Value = Now.make().Undefined;
    if (isa<AllocaInst>(Step))
      Value = Now.allocate(Term::Stack, {});
    else if (isa<LoadInst>(Step))
      Value = load(Now, Operands[0], Step.getType());
    else if (isa<StoreInst>(Step))
      store(Now, Operands[1], Operands[0], Step.getOperand(0)->getType());
    else
      Value = compute(Now, Step, Operands);
    if (!Value) {
      for (const Term *Operand : Operands)
        lose(Now, Operand);
      Machine.Shared.Found.WritesElsewhere |= Step.mayWriteToMemory();
      Value = Now.make().unknown(Step.getType()->isPointerTy());
    }
    return {{Now, Value}};
  }

  Outcomes select(State Now, const Instruction &Step, const Term *Flag, const Term *IfTrue,
                  const Term *IfFalse) {
    Terms &Make = Now.make();
    auto Not = [&](const Term *Of) { return isWithin(Make, Of, Ranges::only(0)); };
    if (Step.getType()->isIntegerTy(1) && IfFalse == Make.integer(0))
      return {{Now, operate(Make, op::Both, Flag, IfTrue)}};
    if (Step.getType()->isIntegerTy(1) && IfTrue == Make.integer(1))
      return {{Now, Not(operate(Make, op::Both, Not(Flag), Not(IfFalse)))}};
    Outcomes All;
    for (bool Side : {true, false})
      if (State Taken = Now; branch(Taken, Step, Flag, Ranges::only(Side), Side))
        All.push_back({Taken, Side ? IfTrue : IfFalse});
    return All;
  }

  /// Narrows the path to one side of a branch. If another branch has tested what is probably the
  /// same value, the two may be tied in a way that the facts do not show.
  static bool branch(State &Now, const Instruction &Step, const Term *Tested, const Ranges &Bounds,
                     unsigned Side) {
    const Term *Subject = Tested->Is == Term::Within ? Tested->A : Tested;
    if (Subject->Like && !Now.Facts[Subject->Id] && !Now.rangeOf(Tested).isWithin(Bounds)) {
      const Ranges Here = Ranges::only(std::bit_cast<std::int64_t>(&Step));
      const Ranges *Earlier = Now.Facts[Subject->Like->Id];
      if (!Earlier)
        Now.setFact(*Subject->Like, Here);
      else if (*Earlier != Here && !Now.Doubt)
        std::tie(Now.Doubt, Now.DoubtedSide) = std::pair(&Step, Side);
    }
    return Now.assume(Tested, Bounds);
  }

  void leave(unsigned Position, const State &Now) {
    const Instruction &Step = *Graph.Blocks[Position].Code->getTerminator();
    if (const auto *Return = dyn_cast<ReturnInst>(&Step)) {
      const Value *Result = Return->getReturnValue();
      return Returns.push_back({Now, Result ? valueOf(Now, Result) : Now.make().Undefined});
    }
    if (Step.getNumSuccessors() == 1)
      jump(Position, Step.getSuccessor(0), Now);
    if (Step.getNumSuccessors() <= 1)
      return;
    const Term *Tested = valueOf(Now, Step.getOperand(0));
    const bool IsCheck = count_if(successors(&Step), std::not_fn(fails)) <= 1;
    for (auto [Side, Way] : enumerate(waysOut(Step)))
      if (State Taken = Now; IsCheck ? Taken.assume(Tested, Way.second)
                                     : branch(Taken, Step, Tested, Way.second, Side))
        jump(Position, Way.first, Taken);
  }

  /// Each successor, and the values of the condition that lead to it.
  SmallVector<std::pair<const BasicBlock *, Ranges>, 2> waysOut(const Instruction &Step) const {
    const auto *Switch = dyn_cast<SwitchInst>(&Step);
    if (!Switch)
      return {{Step.getSuccessor(0), Ranges::only(1)}, {Step.getSuccessor(1), Ranges::only(0)}};
    Machine.Shared.Steps += Switch->getNumCases();
    MapVector<const BasicBlock *, std::vector<std::int64_t>> Cases;
    std::vector<std::int64_t> Listed;
    SmallVector<std::pair<const BasicBlock *, Ranges>, 2> Ways;
    for (const auto &Case : Switch->cases())
      if (const Term *Label = termOf(Machine.Shared, *Case.getCaseValue());
          Label->Is == Term::Integer)
        Cases[Case.getCaseSuccessor()].push_back(Listed.emplace_back(Label->Number));
      else
        Ways.emplace_back(Case.getCaseSuccessor(), Ranges::all());
    for (auto &[Target, Labels] : Cases)
      Ways.emplace_back(Target, Ranges::of(std::move(Labels)));
    Ways.emplace_back(Switch->getDefaultDest(), ~Ranges::of(std::move(Listed)));
    return Ways;
  }

  void jump(unsigned From, const BasicBlock *Target, State Now) {
    const unsigned To = Graph.positionOf(Target);
    const State Before = Now;
    Now.Registers.removeAllWith(FlowGraph::Temporary);
    for (const auto &[Register, Given] : Graph.assignments(From, To))
      Now.Registers.set(Machine.Shared.Arena, Register, valueOf(Before, Given));
    Machine.Shared.Steps += std::ssize(Graph.assignments(From, To));
    if (!fails(Target))
      Reach = {std::min(Reach.first, To), std::max(Reach.second, To)};
    // Nothing is saved by joining paths just before the routine returns.
    if (Machine.Depth == 0 && isa<ReturnInst>(Target->getTerminator()) &&
        hasNItemsOrLess(*Target, LongestEpilogue))
      Waiting[To].push_back(Now);
    else
      addState(Waiting[To], Now, livenessAt(To), Machine.isCareful());
  }

  Interpreter &Machine;
  const FlowGraph &Graph;
  std::vector<States> Waiting; ///< At each block.
  /// The first and the last block that the current iteration has jumped to.
  std::pair<unsigned, unsigned> Reach;
  Outcomes Returns;
};

/// `if (n == 0) return allocVector(REALSXP, 0)` gives a result of length `n` too.
const Term *commonLength(const Outcomes &Returns) {
  const auto *Symbolic = find_if(Returns, [](const Outcome &Each) {
    return Each.Now.lengthOf(Each.Value)->Is != Term::Integer;
  });
  const Term *Length =
      Symbolic == Returns.end() ? nullptr : Symbolic->Now.lengthOf(Symbolic->Value);
  auto Agrees = [&](const Outcome &Each) {
    const Term *Own = Each.Now.lengthOf(Each.Value);
    const bool IsOfNull = Length->Is == Term::Length && Each.Now.typesOf(Length->A) == type::Null;
    const std::optional<std::int64_t> Here = IsOfNull ? 0 : Each.Now.constantOf(Length);
    return sizeOf(Own) == sizeOf(Length) || (Here && Here == Each.Now.constantOf(Own));
  };
  return Length && sizeOf(Length) && all_of(Returns, Agrees) ? Length : nullptr;
}

/// The length that an argument is sure to have had, if the function returns.
Size requiredLength(const Outcomes &Returns, const Term *Argument) {
  Ranges Lengths;
  for (const Outcome &Each : Returns)
    Lengths = (Lengths | Each.Now.rangeOf(Each.Now.lengthOf(Argument))).coarsened();
  return Lengths.single() ? Size{Size::Constant, Lengths.low()} : Size();
}

} // namespace

Interpreter::Interpreter(const Program &Whole, const Findings &Known, const Definition &Root)
    : Shared{Whole, Root.Code->getDataLayout()}, Known(Known), Root(Root) {
  const auto Size = static_cast<std::int64_t>(Known.at(&Root).Graph->size());
  CarefulSteps = Root.ConcernsObjects ? CarefulStepsEach * Size + SpareSteps : 0;
  MostSteps = CarefulSteps + MostStepsEach * Size + SpareSteps;
}

Outcomes Interpreter::follow(const FlowGraph &Graph, const Function &Code, State Caller,
                             ArrayRef<const Term *> Arguments) {
  const Tree<Term> Saved = std::exchange(Caller.Registers, {});
  for (const Argument &Each : Code.args())
    Caller.Registers.set(Shared.Arena, Each.getArgNo(), Arguments[Each.getArgNo()]);
  Outcomes Returns = Frame(*this, Graph).run(Caller);
  for (Outcome &Each : Returns)
    Each.Now.Registers = Saved;
  return Returns;
}

bool Interpreter::run(std::optional<unsigned> ArgumentList) {
  const FlowGraph &Graph = *Known.at(&Root).Graph;
  if (Graph.Blocks.empty())
    return false;
  SmallVector<const Term *> Arguments;
  for (const Argument &Each : Root.Code->args())
    Arguments.push_back(!ArgumentList
                            ? Shared.Make.parameter(Each.getArgNo(), Each.getType()->isPointerTy())
                        : Each.getArgNo() == ArgumentList
                            ? Shared.Make.shared({.Is = Term::Arguments, .IsPointer = true})
                            : Shared.Make.pointer());
  Shared.Found.Arguments.resize(ArgumentList ? 0 : Arguments.size());
  const Outcomes Returns = follow(Graph, *Root.Code, State(Shared), Arguments);
  if (isSpent())
    return false;
  summarize(Returns);
  return true;
}

void Interpreter::summarize(const Outcomes &Returns) {
  Summary &Found = Shared.Found;
  Found.Returns = !Returns.empty();
  const bool IsPointer = Root.Code->getReturnType()->isPointerTy();
  const Term *Length = IsPointer ? commonLength(Returns) : nullptr;
  for (const auto &[Now, Value] : Returns)
    if (IsPointer)
      describeResult(Now, Value, Length);
    else
      Found.Number = (Found.Number | Now.rangeOf(Value)).coarsened();

  std::vector<Use> Uses = Found.Arguments;
  for (Outcome Each : Returns)
    if (Each.Value->Is != Term::Parameter)
      lose(Each.Now, Each.Value);
  for (auto [Position, Argument] : enumerate(Uses)) {
    Argument.IsExposed = Found.Arguments[Position].IsLost;
    const Term *Parameter = Shared.Make.parameter(Position, true);
    if (!Found.Returns || !Argument.IsObject)
      continue;
    Argument.Required = 0;
    for (const Outcome &Each : Returns)
      Argument.Required |= Each.Now.typesOf(Parameter);
    Argument.Length = requiredLength(Returns, Parameter);
  }
  Found.Arguments = std::move(Uses);
}

} // namespace rcc::analysis
