// Verifier.cpp: checks what the passes and the C printer take for granted.
//
//   if %c { %x = ... }       ; `%x` may not be used below, where C would read an unset variable
//
// One walk, in the order of execution, checks each op against the tables and against its place. It
// carries the set of values that every path to that place has defined. A block is no scope: a value
// that is defined before a loop's only `goto` may be used after the loop. An exit is checked at
// each guard that leads to it, since that is where its operands must be ready.
#include "frontend/ir/RegionIR.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;

namespace {

struct Violation {
  const Op &At;
  std::string Rule;
};

void require(bool Holds, const Op &At, const llvm::Twine &Rule) {
  if (!Holds)
    throw Violation{At, Rule.str()};
}

// ---- Types

llvm::StringRef nameOf(Type Ty) { return infoOf(Ty).Name; }

/// A truth value also serves as a 0 or a 1.
bool fits(Type Given, Type Wanted) {
  return Given == Wanted || (Given == Type::Bool && isIntegral(Wanted)) ||
         (isPointer(Given) && Wanted == Type::AnyPointer);
}

void requireSignature(const Op &Each, Type Result, llvm::ArrayRef<Type> Parameters) {
  require(Each.Operands.size() == Parameters.size(), Each,
          "it takes " + llvm::Twine(Parameters.size()) + " operands");
  for (std::size_t Index = 0; Index < Parameters.size(); ++Index)
    if (const Type Given = Each.Operands[Index]->Ty; !fits(Given, Parameters[Index]))
      require(false, Each,
              "operand " + llvm::Twine(Index + 1) + " is " + nameOf(Given) + ", not " +
                  nameOf(Parameters[Index]));
  require(Result == Type::AnyPointer ? Each.isPointer() : Each.Ty == Result, Each,
          "it gives " + nameOf(Result));
}

void checkCall(const Op &Call) {
  const ir::SymbolInfo &Routine = ir::infoOf(Call.Symbol);
  require(Routine.IsRoutine, Call, "it names no routine");
  require(Call.is(Opcode::Effect) || Routine.has(ir::flag::Pure), Call, "its routine is not pure");
  requireSignature(Call, Routine.Result, Routine.parameters());
}

Type resultTypeOf(const Op &Result) {
  const ir::Subroutine *Callee = Result.Operands[0]->Callee;
  require(Callee && Result.Position < std::ssize(Callee->Results), Result,
          "its operand has no such result");
  return Callee->Results[Result.Position]->Ty;
}

void checkTypes(const Op &Each) {
  using enum Type;
  const Type Ty = Each.Ty, First = Each.Operands.empty() ? Void : Each.Operands[0]->Ty;
  auto Is = [&](Type Result, llvm::ArrayRef<Type> Operands) {
    requireSignature(Each, Result, Operands);
  };
  switch (Each.Code) {
  case Opcode::Add:
    if (Each.isPointer())
      return Is(Ty, {Ty, Index});
    [[fallthrough]];
  case Opcode::Subtract:
  case Opcode::Multiply:
  case Opcode::Divide:
  case Opcode::Negate:
    require(Ty == Index || Ty == Int || isFloating(Ty), Each, "it cannot compute " + nameOf(Ty));
    return Is(Ty, llvm::SmallVector<Type>(Each.Operands.size(), Ty));
  case Opcode::Less:
  case Opcode::LessEqual:
  case Opcode::Equal: {
    const Type Common = widerOf(First, Each.Operands[1]->Ty);
    return Is(Bool, {Common, Common});
  }
  case Opcode::And:
  case Opcode::Or:
    return Is(Bool, {Bool, Bool});
  case Opcode::Not:
    return Is(Bool, {Bool});
  case Opcode::Select:
    return Is(Ty, {Bool, Ty, Ty});
  case Opcode::Cell:
    return Is(Index, {Index, Index, Index});
  case Opcode::Call:
  case Opcode::Effect:
    return checkCall(Each);
  case Opcode::Result:
    return Is(resultTypeOf(Each), {Void});
  case Opcode::Read:
    return Is(First, {First});
  case Opcode::Write:
    return Is(Void, {First, First});
  case Opcode::Load:
    return Is(pointeeOf(First), {AnyPointer, Index});
  case Opcode::Store:
    return Is(Void, {AnyPointer, Index, pointeeOf(First)});
  case Opcode::Output:
    return Is(Void, {Each.Slot.Is == ir::SlotField::Data     ? AnyPointer
                     : Each.Slot.Is == ir::SlotField::Values ? Double
                                                             : Index});
  case Opcode::Guard:
  case Opcode::If:
    return Is(Void, {Bool});
  case Opcode::Check:
    return Is(Void, {Index, Index, Bool});
  case Opcode::Loop:
  case Opcode::Launch:
    return Is(Void, llvm::SmallVector<Type>(Each.Operands.size(), Index));
  case Opcode::Invoke: {
    llvm::SmallVector<Type> Parameters;
    for (const Op *Parameter : Each.Callee->Parameters)
      Parameters.push_back(Parameter->Ty);
    return Is(Void, Parameters);
  }
  case Opcode::Poll:
  case Opcode::Scope:
  case Opcode::Goto:
    return Is(Void, {});
  case Opcode::Array:
    return Is(Ty == IntPointer ? IntPointer : DoublePointer, {});
  case Opcode::Counter:
    return Is(Index, {});
  case Opcode::Constant:
  case Opcode::Name:
    return require(false, Each, "it may only be an operand");
  case Opcode::Convert:
  case Opcode::Input:
  case Opcode::Answer:
  case Opcode::Parameter:
  case Opcode::Variable:
    return require(Ty != Void && Ty != AnyPointer, Each, "it has no type");
  }
}

/// That it has the parts which its opcode calls for, and no others.
void checkForm(const Op &Each) {
  const ir::OpcodeInfo &Row = infoOf(Each.Code);
  const std::size_t Count = Each.Operands.size();
  require(Count >= Row.FewestOperands && Count <= Row.MostOperands, Each,
          "it cannot have " + llvm::Twine(Count) + " operands");
  require(!llvm::is_contained(Each.Operands, nullptr), Each, "an operand is null");
  require(Each.Bodies.size() == Row.Bodies, Each, "it has the wrong number of bodies");
  require(!Each.Facts == !(Each.is(Opcode::Loop) || Each.is(Opcode::Launch)) &&
              !Each.Callee == !Each.is(Opcode::Invoke) &&
              (Each.Symbol == rt::None || Each.is(Opcode::Call) || Each.is(Opcode::Effect)),
          Each, "its fields do not suit its opcode");
  const bool Accesses = Each.is(Opcode::Read) || Each.is(Opcode::Write);
  for (std::size_t Index = 0; Index < Count; ++Index)
    require(Each.Operands[Index]->is(Opcode::Variable) == (Accesses && Index == 0), Each,
            "a variable is the first operand of read and write, and of nothing else");
}

// ---- Places

class Verifier {
public:
  explicit Verifier(const RegionIR &IR)
      : Result(IR.Result), Code(IR.Code), Placed(Code.Ops.size() + 1), Ready(Placed) {}

  void run() {
    block(*Code.Prologue);
    block(*Code.Body);
    for (int Number : llvm::make_first_range(ExitOperands)) {
      Ready.set(); // What it takes from outside has been checked at its guards.
      block(*Code.Exits[Number]);
    }
  }

private:
  void define(const Op &Value) {
    Placed.set(Value.Id);
    Ready.set(Value.Id);
  }

  bool isReady(const Op &Value) const {
    if (!Value.Parent)
      return Value.is(Opcode::Constant) || Value.is(Opcode::Name) ||
             (Value.is(Opcode::Input) && !Function);
    return Placed[Value.Id] && Ready[Value.Id];
  }

  void requireReady(llvm::ArrayRef<Op *> Values, const Op &User, const char *What) const {
    for (std::size_t Index = 0; Index < Values.size(); ++Index)
      require(isReady(*Values[Index]), User,
              What + (" " + llvm::Twine(Index + 1)) + " is not defined on every path to here");
  }

  /// `Arguments` are its counters or parameters. They hold throughout, wherever they are listed.
  void block(const ir::Block &Body, llvm::ArrayRef<Op *> Arguments = {}) {
    for (const Op *Each : Arguments)
      define(*Each);
    for (const Op *Each : Body.Ops) {
      require(Each->Parent == &Body, *Each, "its parent is not the block that holds it");
      checkForm(*Each);
      checkTypes(*Each);
      if (Each->is(Opcode::Counter) || Each->is(Opcode::Parameter)) {
        require(llvm::is_contained(Arguments, Each), *Each, "it is no argument of its block");
        continue;
      }
      require(!Placed[Each->Id], *Each, "it stands in two places");
      requireReady(Each->Operands, *Each, "operand");
      checkNumbers(*Each);
      checkFunction(*Each);
      follow(*Each);
      define(*Each);
    }
  }

  static bool isIn(int Number, std::size_t Count) {
    return Number >= 0 && static_cast<std::size_t>(Number) < Count;
  }

  void checkNumbers(const Op &Each) {
    if (Each.is(Opcode::Input))
      require(isIn(Each.Slot.Number, Result.Inputs.size()), Each, "there is no such input");
    if (Each.is(Opcode::Output) || Each.is(Opcode::Answer))
      require(isIn(Each.Slot.Number, Result.OutputSlots), Each, "there is no such output slot");
    require(isIn(Each.Slot.Position, RCC_SHORT_LENGTH), Each, "a slot has fewer values");
    if (Each.canFail())
      checkGuard(Each, Each.GuardNumber);
    if (Each.Facts) {
      require(isIn(Each.Facts->Site, Result.Sites.size()), Each, "there is no such site");
      checkGuard(Each, Each.Facts->EntryGuard);
    }
  }

  void checkGuard(const Op &Each, int Number) {
    require(isIn(Number, Result.Guards.size()), Each, "there is no guard " + llvm::Twine(Number));
    const int Exit = Result.Guards[Number].Exit;
    require(isIn(Exit, std::min(Result.Exits.size(), Code.Exits.size())), Each,
            "there is no exit " + llvm::Twine(Exit));
    if (Kernel) // It abandons the launch, whose own guard then fails.
      return;
    if (Caller) // The host reads the slots that the call's exit has filled as this exit's.
      return require(!Each.canFail() || Exit == Result.Guards[Caller->GuardNumber].Exit ||
                         Code.Exits[Exit]->Ops.empty(),
                     Each, "its exit is not that of the call around it");
    auto [Known, IsNew] = ExitOperands.try_emplace(Exit);
    if (IsNew)
      Known->second = ir::capturedBy(*Code.Exits[Exit]);
    require(llvm::all_of(Known->second, [&](const Op *Value) { return isReady(*Value); }), Each,
            "exit " + llvm::Twine(Exit) +
                " uses a value that is not defined on every path to here");
  }

  /// A kernel or a subroutine is a C function, which gets copies of what it uses from outside.
  void checkFunction(const Op &Each) const {
    require(Kernel || !Each.isMarked(ir::mark::Deferred), Each, "only a kernel can defer a guard");
    if (!Function)
      return;
    const llvm::ArrayRef<Op *> Totals = Kernel && Kernel->Facts->Reduces
                                            ? llvm::ArrayRef(Kernel->Facts->Reduces->Variables)
                                            : llvm::ArrayRef<Op *>();
    auto IsOwn = [&](const Op *Value) {
      return !Value->Parent || Function->contains(*Value) || llvm::is_contained(Totals, Value);
    };
    require(!Each.is(Opcode::Write) || IsOwn(Each.Operands[0]), Each,
            "it writes a variable from outside its kernel or subroutine");
    require(!Each.is(Opcode::Input) && !(Kernel && Each.is(Opcode::Output)) &&
                !Each.is(Opcode::Answer),
            Each, "a kernel or a subroutine cannot see the slots");
    if (!Kernel)
      return;
    require(!Each.has(ir::flag::MainThread), Each, "a kernel may not use R's thread");
    require(!Each.is(Opcode::Launch), Each, "a kernel may not launch another");
    for (const Op *Operand : Each.Operands)
      require(!Operand->isWide() || IsOwn(Operand) || Kernel->Bodies[0]->contains(*Operand), Each,
              "a kernel cannot capture " + nameOf(Operand->Ty));
  }

  // ---- Control flow. Where no path leads, every value counts as ready.

  void follow(const Op &Each) {
    for (const ir::Block *Body : Each.Bodies) {
      require(Body->Parent == Each.Parent, Each, "its body has the wrong parent");
      require(Body->Repeats == (Each.Facts != nullptr), Each, "only the body of a loop repeats");
    }
    if (Each.is(Opcode::If))
      branch(Each);
    else if (Each.is(Opcode::Scope))
      scope(Each);
    else if (Each.is(Opcode::Goto))
      jump(Each);
    else if (Each.Facts)
      loop(Each);
    else if (Each.Callee)
      invoke(Each);
    else if (Each.is(Opcode::Guard) && Each.Operands[0]->isFalse())
      Ready.set();
  }

  void branch(const Op &If) {
    llvm::BitVector Other = Ready;
    block(*If.Bodies[0]);
    std::swap(Ready, Other);
    block(*If.Bodies[1]);
    Ready &= Other;
  }

  void scope(const Op &Scope) {
    AtEndOf[&Scope].resize(Ready.size(), true);
    block(*Scope.Bodies[0]);
    Ready &= AtEndOf.extract(&Scope).mapped();
  }

  void jump(const Op &Goto) {
    auto End = AtEndOf.find(Goto.Target);
    require(End != AtEndOf.end(), Goto, "its target is not a scope around it");
    require(!Function || Function->contains(*Goto.Target), Goto,
            "it jumps out of a kernel or a subroutine");
    End->second &= Ready;
    Ready.set();
  }

  void loop(const Op &Loop) {
    const ir::Block &Body = *Loop.Bodies[0];
    std::vector<Op *> Counters;
    llvm::copy_if(Body.Ops, std::back_inserter(Counters),
                  [](const Op *Each) { return Each->is(Opcode::Counter); });
    require(Counters.size() == Loop.Operands.size() &&
                (Counters.empty() ? !Loop.Facts->Counter
                                  : llvm::is_contained(Counters, Loop.Facts->Counter)),
            Loop, "it needs one counter for each extent");
    if (Loop.Facts->Reduces)
      reduction(Loop, *Loop.Facts->Reduces);
    {
      const bool Launches = Loop.is(Opcode::Launch);
      llvm::SaveAndRestore Before(Ready);
      llvm::SaveAndRestore InKernel(Kernel, Launches ? &Loop : Kernel);
      llvm::SaveAndRestore InFunction(Function, Launches ? &Body : Function);
      block(Body, Counters);
    }
    if (Counters.empty())
      Ready.set();
  }

  /// The combiner sees nothing but its parameters.
  void reduction(const Op &Loop, const ir::Reduction &Parts) {
    requireReady(Parts.Variables, Loop, "accumulator");
    for (const std::vector<Op *> *Row : {&Parts.Identity, &Parts.Left, &Parts.Right, &Parts.Merged})
      require(
          llvm::equal(*Row, Parts.Variables,
                      [](const Op *Part, const Op *Total) { return fits(Part->Ty, Total->Ty); }),
          Loop, "the parts of its reduction differ in number or in type");
    llvm::SaveAndRestore Outside(Ready, llvm::BitVector(Ready.size()));
    llvm::SaveAndRestore<const Op *> InKernel(Kernel, nullptr);
    llvm::SaveAndRestore<const ir::Block *> InFunction(Function, Parts.Combiner);
    requireReady(Parts.Identity, Loop, "identity");
    block(*Parts.Combiner, llvm::to_vector(llvm::concat<Op *const>(Parts.Left, Parts.Right)));
    requireReady(Parts.Merged, Loop, "merged value");
  }

  void invoke(const Op &Call) {
    const ir::Subroutine &Callee = *Call.Callee;
    if (!Entered.insert(&Callee).second)
      return require(Callee.Body->contains(Call), Call,
                     "only a subroutine itself may call it again");
    require(Callee.Body->Parent == Call.Parent, Call, "its subroutine has the wrong parent");
    llvm::SaveAndRestore Before(Ready);
    llvm::SaveAndRestore<const ir::Block *> InFunction(Function, Callee.Body);
    llvm::SaveAndRestore InCall(Caller, Caller ? Caller : &Call);
    block(*Callee.Body, Callee.Parameters);
    requireReady(Callee.Results, Call, "result");
  }

  const Region &Result;
  const ir::Unit &Code;
  /// By `Op::Id`: the ops that the walk has met, and those that have run on every path to here.
  llvm::BitVector Placed, Ready;
  std::map<const Op *, llvm::BitVector> AtEndOf; ///< What is ready at every jump to an open scope.
  std::map<int, std::vector<Op *>> ExitOperands;
  std::set<const ir::Subroutine *> Entered;
  const Op *Kernel = nullptr;          ///< The launch around the op in hand.
  const Op *Caller = nullptr;          ///< The outermost call of a subroutine around it.
  const ir::Block *Function = nullptr; ///< The innermost kernel or subroutine around it.
};

} // namespace

llvm::Error verifyIR(const RegionIR &IR) {
  try {
    Verifier(IR).run();
    return llvm::Error::success();
  } catch (const Violation &Broken) {
    return llvm::createStringError("`" + printOp(IR, Broken.At) + "`: " + Broken.Rule);
  }
}

} // namespace rcc
