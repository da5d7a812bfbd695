// IfConversion.cpp: every arm is computed, and a write becomes a select on whether it is reached.
// Nothing is taken to be NA, which leaves two-valued logic; if it is, that is an event.
#include "frontend/passes/IfConversion.h"

#include "frontend/passes/Rewrite.h"
#include "rt_headers/rcc_types.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

/// Lanes cannot make up for more than this many ops that most iterations would have passed by.
constexpr int MostWork = 100;

bool testsForMissing(const Op &Value) {
  if (Value.is(Opcode::Not) || Value.is(Opcode::And) || Value.is(Opcode::Or))
    return llvm::any_of(Value.Operands, [](const Op *Part) { return testsForMissing(*Part); });
  return Value.Symbol == rt::IsNaN;
}

/// Whether control can go from `Part` to the end of a scope around it, within `Body`.
bool jumpsOut(ir::Block &Part, const ir::Block &Body, const Op *Except = nullptr) {
  return ir::any(Part, [&](const Op &Jump) {
    return Jump.is(Opcode::Goto) && Jump.Target != Except && Body.contains(*Jump.Target) &&
           !Part.contains(*Jump.Target);
  });
}

} // namespace

IfConverter::IfConverter(ir::Builder &B, const Op &Loop, Val First, Val Offset,
                         const llvm::DenseSet<const Op *> &Skipped)
    : Event(B.boolean(false)), B(B), Loop(Loop), Body(*Loop.Bodies[0]), Offset(Offset),
      Skipped(Skipped), Active(B.boolean(true)) {
  Values[Loop.Facts->Counter] = B.add(First, Offset);
}

bool IfConverter::run() {
  convert(Body);
  return !Active.is(0) && Work <= MostWork;
}

Val IfConverter::valueOf(Op *Value) {
  if (!Body.contains(*Value) && testsForMissing(*Value) && !Values.contains(Value))
    compute(*Value);
  if (Body.contains(*Value) || Values.contains(Value))
    return Values.lookup(Value);
  return Value->is(Opcode::Constant) ? B.constant(Value->Ty, Value->Integer)
         : Value->Ty == Type::Bool   ? Val{Value, {}}
                                     : anyValue(Value);
}

void IfConverter::stop(bool IsFailure) {
  Event = B.either(Event, std::exchange(Active, B.boolean(false)));
  HasRareWork |= !IsFailure;
}

void IfConverter::convert(const ir::Block &Part) {
  for (Op *Each : Part.Ops)
    if (!Active.is(0) && !Skipped.contains(Each) && !convert(*Each))
      stop();
}

bool IfConverter::convert(Op &Each) {
  const bool IsOfVariable = Each.is(Opcode::Read) || Each.is(Opcode::Write);
  if (llvm::any_of(llvm::drop_begin(Each.Operands, IsOfVariable),
                   [&](Op *Part) { return !valueOf(Part) || Part->isWide(); }))
    return false;
  switch (Each.Code) {
  case Opcode::Counter:
  case Opcode::Poll:
    return true;
  case Opcode::Variable:
    Declared[&Each] = Active;
    return true;
  case Opcode::Read: {
    Op *Variable = Each.Operands[0];
    const auto *Known = Variables.find(Variable);
    Values[&Each] = Known != Variables.end()   ? Known->second
                    : Body.contains(*Variable) ? Val()
                                               : B.read(Variable, ir::Range::wholes());
    return true;
  }
  case Opcode::Write:
    if (isReal(Each.Operands[0]->Ty))
      write(*Each.Operands[0], valueOf(Each.Operands[1]));
    return isReal(Each.Operands[0]->Ty);
  case Opcode::Load:
    return load(Each);
  case Opcode::Store:
    return store(Each);
  case Opcode::Check:
    return check(Each);
  case Opcode::Guard: {
    const Val Holds = valueOf(Each.Operands[0]);
    if (Holds.is(0))
      stop(/*IsFailure=*/true);
    Event = B.either(Event, B.both(Active, B.invert(Holds)));
    if (comparesIndices(*Each.Operands[0]))
      std::tie(HasBound, Active) = std::pair(true, B.both(Active, Holds));
    return true;
  }
  case Opcode::If:
    branch(Each);
    return true;
  case Opcode::Scope:
    enclose(Each);
    return true;
  case Opcode::Goto:
    if (!Body.contains(*Each.Target))
      return false;
    Arrivals[Each.Target] =
        B.either(Arrivals[Each.Target], std::exchange(Active, B.boolean(false)));
    return true;
  default:
    return Each.isPure() && compute(Each);
  }
}

/// Absent unless it is known to be 0 or 1.
Val IfConverter::truthOf(Val Number) {
  const Op &Def = *Number.Def;
  if (Def.Ty == Type::Bool)
    return Number;
  if (Def.is(Opcode::Constant) && isIntegral(Def.Ty) && (Def.Integer == 0 || Def.Integer == 1))
    return B.boolean(Def.Integer == 1);
  return Def.is(Opcode::Convert) && isIntegral(Def.Ty) && Def.Operands[0]->Ty == Type::Bool
             ? Val{Def.Operands[0], {}}
             : Val();
}

Val IfConverter::choose(Val Condition, Val Then, Val Else) {
  const Val A = truthOf(Then), C = truthOf(Else);
  if (!A || !C || A.Def == C.Def)
    return B.select(Condition, Then, Else);
  const Val Truth = A.is(1)   ? B.either(Condition, C)
                    : C.is(1) ? B.either(B.invert(Condition), A)
                              : B.either(B.both(Condition, A), B.both(B.invert(Condition), C));
  return B.convert(Truth, widerOf(Then.type(), Else.type()));
}

/// Absent unless the hypothesis is about this comparison.
Val IfConverter::assume(Opcode Kind, Val Left, Val Right) {
  const bool IsFirst = State.contains(Right.Def);
  if (!Hypothesis || Compared || State.contains(Left.Def) == IsFirst)
    return {};
  Compared = {Kind, IsFirst ? Left : Right, IsFirst ? Right : Left, IsFirst};
  return B.boolean(*Hypothesis);
}

Val IfConverter::extreme(bool IsMax, Val First, Val Second) {
  Event = B.either(Event, B.either(B.call(rt::IsNaN, First), B.call(rt::IsNaN, Second)));
  const Val Low = IsMax ? First : Second, High = IsMax ? Second : First;
  const Val Assumed = assume(Opcode::Less, Low, High);
  UsesState |= !Assumed && (State.contains(First.Def) || State.contains(Second.Def));
  return B.select(Assumed ? Assumed : B.less(Low, High), Second, First);
}

/// Absent if it is to be copied as it is.
Val IfConverter::simplified(const Op &Each, llvm::ArrayRef<Val> Parts) {
  const bool TestsForNA = Each.is(Opcode::Equal) && Parts[1].Def->is(Opcode::Constant) &&
                          Parts[1].type() == Type::Int && Parts[1].Def->Integer == RCC_NA_INT;
  if (TestsForNA || Each.Symbol == rt::IsNaN) {
    if (!truthOf(Parts[0]))
      Event = B.either(Event, TestsForNA ? B.equal(Parts[0], Parts[1]) : B.call(rt::IsNaN, Parts));
    return B.boolean(false);
  }
  if (Each.Symbol == rt::Min || Each.Symbol == rt::Max)
    return extreme(Each.Symbol == rt::Max, Parts[0], Parts[1]);
  if (Val Assumed = Each.is(Opcode::Less) || Each.is(Opcode::LessEqual)
                        ? assume(Each.Code, Parts[0], Parts[1])
                        : Val())
    return Assumed;
  UsesState |= llvm::any_of(Parts, [&](Val Part) { return State.contains(Part.Def); });
  const bool IsOfIndices = llvm::all_of(Parts, [](Val Part) { return Part.type() == Type::Index; });
  switch (Each.Code) {
  case Opcode::Select:
    return choose(Parts[0], Parts[1], Parts[2]);
  case Opcode::Not:
    return B.invert(Parts[0]);
  case Opcode::And:
    return B.both(Parts[0], Parts[1]);
  case Opcode::Or:
    return B.either(Parts[0], Parts[1]);
  case Opcode::Add:
    return IsOfIndices ? B.add(Parts[0], Parts[1]) : Val();
  case Opcode::Subtract:
    return IsOfIndices ? B.subtract(Parts[0], Parts[1]) : Val();
  case Opcode::Equal: {
    const Val Truth = truthOf(Parts[0]), Wanted = truthOf(Parts[1]);
    return !Truth || !Wanted || !Wanted.constant() ? Val() : Wanted.is(1) ? Truth : B.invert(Truth);
  }
  case Opcode::Convert:
    return Parts[0].type() == Type::Bool ? B.convert(Parts[0], Each.Ty) : Val();
  default:
    return Each.Symbol == rt::Logical && Parts[1].is(0) ? B.convert(Parts[0], Type::Int) : Val();
  }
}

// A conversion of any double may be undefined, and a division may trap.
bool IfConverter::compute(Op &Each) {
  const bool Truncates = !isFloating(Each.Ty) && Each.Ty != Type::Bool && !Each.Operands.empty() &&
                         isFloating(Each.Operands[0]->Ty) && !Each.is(Opcode::Select);
  if (!isReal(Each.Ty) || isScalarCall(Each) || Each.has(ir::flag::Divides) || Truncates)
    return false;
  llvm::SmallVector<Val, 3> Parts;
  for (Op *Part : Each.Operands)
    Parts.push_back(valueOf(Part));
  Val Result = simplified(Each, Parts);
  const bool WidensIndex =
      Each.is(Opcode::Convert) && Each.Ty == Type::Double && Parts[0].type() == Type::Index;
  if (const std::int64_t Stride = WidensIndex ? strideOf(*Each.Operands[0], Loop).value_or(0) : 0;
      std::abs(Stride) == 1) { // Few processors convert 64 bits in lanes.
    const Val Start = B.convert(B.subtract(Parts[0], B.multiply(B.index(Stride), Offset)), Each.Ty);
    const Val Step = B.convert(B.convert(Offset, Type::Int), Each.Ty);
    Result = Stride > 0 ? B.add(Start, Step) : B.subtract(Start, Step);
  } else if (!Result) {
    Result = B.copy(Each, Parts);
  }
  Values[&Each] = Result;
  Work += Each.Ty != Type::Bool && strideOf(Each, Loop) != 0;
  return true;
}

std::optional<std::int64_t> IfConverter::strideOfElement(const Op &Each) const {
  const Op &Pointer = *Each.Operands[0];
  const std::optional<std::int64_t> Stride = strideOf(*Each.Operands[1], Loop);
  return Stride && std::abs(*Stride) <= 1 && isReal(pointeeOf(Pointer.Ty)) &&
                 !Body.contains(Pointer)
             ? Stride
             : std::nullopt;
}

bool IfConverter::load(Op &Each) {
  const std::optional<std::int64_t> Stride = strideOfElement(Each);
  if (!Stride)
    return false;
  const Val Index = valueOf(Each.Operands[1]);
  auto Load = [&] { return B.load(valueOf(Each.Operands[0]), Index); };
  const Val Element =
      HasBound ? B.choose(Active, Load, [&] { return B.constant(Each.Ty, 0); }) : Load();
  Streams |= *Stride != 0 && !HasBound;
  auto IsOfItsMemory = [&](const Op &Other) {
    return Other.is(Opcode::Store) && baseOf(Other.Operands[0]) == baseOf(Each.Operands[0]);
  };
  if (*Stride == 0 && ir::any(Body, [&](const Op &Other) {
        return IsOfItsMemory(Other) && Other.Operands[1] == Each.Operands[1];
      }))
    State.insert(Element.Def);
  Loads.push_back({&Each,
                   *Stride,
                   Index,
                   Values[&Each] = Element,
                   {},
                   llvm::any_of(Stores, [&](const Transfer &Earlier) {
                     return IsOfItsMemory(*Earlier.Model);
                   })});
  return true;
}

// Where an element is not stored, it will be given its old value. So it has to be there.
bool IfConverter::store(Op &Each) {
  const std::optional<std::int64_t> Stride = strideOfElement(Each);
  if (!Stride || HasBound || (*Stride == 0 && !Hypothesis))
    return false;
  const Val Index = valueOf(Each.Operands[1]);
  const Val New = B.convert(valueOf(Each.Operands[2]), pointeeOf(Each.Operands[0]->Ty));
  UsesState |= State.contains(New.Def);
  Streams |= *Stride != 0;
  for (Transfer &Earlier : Stores)
    if (baseOf(Earlier.Model->Operands[0]) == baseOf(Each.Operands[0])) {
      if (Earlier.Model->Operands[0] != Each.Operands[0] || Earlier.Index.Def != Index.Def)
        return false;
      Earlier.Element = choose(Active, New, Earlier.Element);
      Earlier.IsMade = B.either(Earlier.IsMade, Active);
      return true;
    }
  Stores.push_back({&Each, *Stride, Index, New, Active});
  return true;
}

bool IfConverter::check(const Op &Each) {
  const std::optional<std::int64_t> Stride = strideOf(*Each.Operands[0], Loop);
  if (Stride && std::abs(*Stride) <= 1 && !Body.contains(*Each.Operands[1])) {
    Checks.push_back(&Each);
    return true;
  }
  // No load depends on it, since its subscript would have to move as the counter does.
  const Val Holds =
      B.either(valueOf(Each.Operands[2]),
               B.call(rt::Within, {valueOf(Each.Operands[0]), valueOf(Each.Operands[1])}));
  Event = B.either(Event, B.both(Active, B.invert(Holds)));
  return !Stride;
}

// What follows an event does not matter, so only a jump leaves fewer lanes active after a
// construct.
void IfConverter::enclose(const Op &Scope) {
  const Val Before = Active;
  Arrivals[&Scope] = B.boolean(false);
  convert(*Scope.Bodies[0]);
  Active = B.either(Active, Arrivals[&Scope]);
  Active = HasBound || Active.is(0) || jumpsOut(*Scope.Bodies[0], Body, &Scope) ? Active : Before;
}

void IfConverter::branch(const Op &If) {
  const Val Condition = valueOf(If.Operands[0]), Before = Active;
  HasBound |= comparesIndices(*If.Operands[0]);
  Val After = B.boolean(false);
  bool Jumps = false;
  for (auto [Arm, Test] : llvm::zip(If.Bodies, std::array{Condition, B.invert(Condition)})) {
    Active = B.both(Before, Test);
    If.isMarked(ir::mark::Rare) && Arm == If.Bodies[0] ? stop(/*IsFailure=*/true) : convert(*Arm);
    After = B.either(After, Active);
    Jumps |= jumpsOut(*Arm, Body);
  }
  Active = Jumps || HasBound || After.is(0) ? After : Before;
}

void IfConverter::write(const Op &Variable, Val New) {
  New = B.convert(New, Variable.Ty);
  const auto *Old = Variables.find(&Variable);
  const bool MayBeState =
      State.contains(New.Def) || (Old != Variables.end() && State.contains(Old->second.Def));
  Val &Held = Variables[&Variable];
  Held = Held && Declared.lookup(&Variable).Def != Active.Def ? choose(Active, New, Held) : New;
  if (MayBeState && Held.Def != New.Def)
    State.insert(Held.Def);
}

} // namespace rcc
