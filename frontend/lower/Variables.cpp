#include "frontend/lower/Variables.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Closures.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/GrowingNames.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Targets.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::SlotField;
using ir::Type;

namespace {

/// Emits, in the prologue, the reads of one input slot.
class SlotReader {
public:
  SlotReader(Lowering &L, int Slot)
      : L(L), B(L.B), Prologue(L.B, L.B.Code.Prologue, true), Slot(Slot),
        Seen(L.Result.Inputs[Slot].Expected), Name(L.Result.Inputs[Slot].Where.Name) {}

  Value readRange() {
    Val From = B.convert(value(0, Type::Double, "from"), Type::Index, Range::integers());
    return sequence(L, From, B.index(Seen.IsNatural ? 1 : -1), B.index(Seen.Type),
                    {field(SlotField::Length, Type::Index, "length")}, Range::integers());
  }

  Value readArray() {
    if (Seen.Type == RCC_NULL)
      return voidValue(B, RCC_NULL);
    Val Tag = B.index(Seen.Type);
    Shape Size = readShape();
    if (Seen.Length == 1)
      return registers(B, {readScalar()}, Tag, Size);
    Val Data = field(SlotField::Data, pointerTo(Seen.Type));
    Value Stored =
        inMemory(B, L.Memory.newStorage({.Data = Data, .Input = Slot, .IsLent = true}), Tag, Size);
    if (Seen.Length == InputType::Unknown)
      return Stored;
    std::vector<Val> Items;
    Items.reserve(Seen.Length);
    for (int I = 0; I < Seen.Length; ++I)
      Items.push_back(B.load(Data, B.index(I)));
    Value Short = registers(B, std::move(Items), Tag, Size);
    Elements Backed = *Short.Data;
    Backed.Store = Stored.Data->Store;
    Short.Data = std::make_shared<Elements>(std::move(Backed));
    return Short;
  }

  Val readScalar() {
    if (Seen.Type == RCC_STRING)
      return field(SlotField::Data, Type::Reference);
    Val Number = value(0, Type::Double);
    if (Seen.Type == RCC_COMPLEX)
      return makeComplex(B, Number, value(1, Type::Double, "imaginary"));
    Val Held = !Seen.IsNatural            ? represent(B, Number, storedAs(Seen.Type))
               : Seen.Type == RCC_LOGICAL ? isTrue(B, Number)
                                          : B.convert(Number, Type::Index, Range::lengths());
    Held.Def->Hint = {Name};
    return Held;
  }

private:
  Val field(SlotField::Kind Is, Type Ty, std::string_view Suffix = {}) {
    ir::Op *Read = B.emit(Opcode::Input, Ty);
    Read->Slot = {Slot, Is};
    Read->Hint = {Name + (Name.empty() || Suffix.empty() ? "" : "_") + std::string(Suffix)};
    return {Read, Range::lengths()};
  }

  Val value(int Position, Type Ty, std::string_view Suffix = {}) {
    Val Read = field(SlotField::Values, Ty, Suffix);
    Read.Def->Slot.Position = Position;
    return Read;
  }

  Val extent(SlotField::Kind Is) {
    Val Read = field(Is, Type::Index, SlotField::Names[Is]);
    Read.Def->Marks |= ir::mark::Extent;
    return Read;
  }

  Shape readShape() {
    bool IsShort = Seen.Length != InputType::Unknown;
    Shape Size{IsShort ? B.index(Seen.Length) : extent(SlotField::Length)};
    if (Seen.Rank == 2) {
      Size.Rows = Seen.Rows != InputType::Unknown ? B.index(Seen.Rows) : extent(SlotField::Rows);
      Size.Columns =
          Seen.Columns != InputType::Unknown ? B.index(Seen.Columns) : extent(SlotField::Columns);
    }
    if (Seen.Rank != 2)
      Size.Extents = readExtents(Size.Length);
    if (Seen.Labels != 0 || Seen.HasOthers)
      Size.Names = labelsOfInput(B, Slot, Seen);
    return Size;
  }

  llvm::ArrayRef<Val> readExtents(Val Length) {
    std::vector<Val> Extents(Seen.Rank, Length);
    for (int Dimension = 0; Dimension < Seen.Rank && Seen.Rank > 1; ++Dimension)
      Extents[Dimension] = value(RCC_FIRST_EXTENT + Dimension, Type::Index, "extent");
    return B.list(Extents);
  }

  Lowering &L;
  Builder &B;
  Builder::Inside Prologue;
  int Slot;
  InputType Seen;
  std::string Name;
};

/// Whether every assignment to the variable is of the form `Name <- -something`.
bool isOnlyNegated(const Function &Code, const std::string &Name) {
  return Code.Assigned.contains(Name) && !Code.Formals.contains(Name) &&
         llvm::all_of(Code.Nodes, [&](const Node *N) {
           bool Assigns =
               (N->Is == Form::Assign || N->Is == Form::For) && N->assignedVariable().Name == Name;
           return !Assigns ||
                  (N->Is == Form::Assign && (*N)[1].isCallOf("-") && (*N)[1].size() == 1);
         });
}

const Node &defaultOf(const Function &Code, const std::string &Name) {
  return *llvm::find_if(Code.Literal->Arguments, [&](const Argument &Formal) {
            return Formal.Name == Name;
          })->Value;
}

/// The promise is forced outside the region, and the region then starts again from the checkpoint.
[[noreturn]] void leaveToForce(Lowering &L, int Slot) {
  const bool IsQuiet = L.Lazy.IsSure && L.Result.Inputs[Slot].Expected.IsQuiet;
  if (!IsQuiet && (!L.Lazy.MayForce || L.Now.HasActed))
    L.giveUp({why::ForcesLate, L.Result.Inputs[Slot].Where.Name});
  runPendingGuards(L);
  int Number = L.addGuard(Guard::Force, why::ForcesArgument);
  L.Result.Guards[Number].Input = Slot;
  L.Result.Guards[Number].MustBeHarmless =
      !IsQuiet && (L.Lazy.HasCalledOutside || llvm::any_of(L.Result.Inputs, [](const Input &Other) {
                     return Other.Where.Scope >= 0;
                   }));
  L.leave(Number);
}

/// What `Name` holds in one frame. Absent if the search must go on outside it.
std::optional<Value> lookIn(Lowering &L, const Key &Name) {
  if (auto Bound = L.Now.Variables.find(Name); Bound != L.Now.Variables.end())
    return Bound->second;
  if (Name.Frame > 0 || (Name.Frame == 0 && (!mayBeInFrame(L, Name.Name) ||
                                             observed(L, Name.place()).Is == InputType::Unbound)))
    return std::nullopt;
  return requireInput(L, Name.place());
}

/// The same name seen from two environments may be one variable, or two.
void requireDistinct(Lowering &L, const Place &Where) {
  const int Own = L.Inputs.numberOf(Where);
  for (auto [Number, Other] : llvm::enumerate(L.Result.Inputs)) {
    if (Other.Where.Name != Where.Name || Other.Where.Scope < 0 ||
        Other.Where.Scope == Where.Scope || !Other.Where.Path.empty())
      continue;
    if (Other.Expected.Hint.Home == L.Result.Inputs[Own].Expected.Hint.Home)
      L.giveUp({why::SharedVariable, Where.Name});
    L.Result.Distinct.insert(std::minmax<int>({Own, static_cast<int>(Number)}));
  }
}

Val isUnbound(Lowering &L, const Value &Held) {
  if (Held.Is == Value::Array)
    return L.B.less(Held.Tag, L.B.index(RCC_NULL));
  return Held.Is == Value::Boxed && !Held.isBoxedInput()
             ? L.B.invert(L.B.convert(objectOf(L, Held), Type::Bool, {}))
             : L.B.boolean(false);
}

Value requireBound(Lowering &L, Value Held, const std::string &Name) {
  L.guard(L.B.invert(isUnbound(L, Held)), {why::MayBeUnassigned, Name});
  if (Held.Is == Value::Array)
    Held.Tag = L.B.narrow(Held.Tag, {RCC_NULL, RCC_LIST});
  return Held;
}

Value force(Lowering &L, const Key &Name, Value Held) {
  if (const Val IsDue = Name.Frame > 0 && L.Frames[Name.Frame].Promises.contains(Name)
                            ? isUnbound(L, Held)
                            : L.B.boolean(false);
      !L.B.isKnown(L.B.invert(IsDue))) {
    if (L.Lazy.EagerCall)
      L.giveUp(why::PassesPromise);
    branch(
        L, IsDue,
        [&] {
          force(L, Name, Value(L.Frames[Name.Frame].Promises.at(Name)));
          return voidValue(L.B, RCC_NULL);
        },
        [&] {
          L.Now.Variables[Name] = requireBound(L, Held, Name.Name);
          return voidValue(L.B, RCC_NULL);
        });
    return L.Now.Variables.at(Name);
  }
  if (Held.Is == Value::Missing)
    L.giveUp({why::ReadsMissing, Name.Name});
  if (Held.Is == Value::Promise) {
    if (L.Lazy.EagerCall)
      L.giveUp(why::PassesPromise);
    if (!Held.Source)
      return forced(L, Held);
    L.Now.Variables[Name] = {.Is = Value::Missing}; // A default that refers to itself is an error.
    Scoped Frame(L.Active, Held.Frame);
    Held = evaluate(L, *Held.Source);
    L.Now.Variables[Name] = Held;
  }
  return Held;
}

/// The `...` of the root, or of a function around it. An item that cannot be used as it is stays a
/// promise until it is needed.
Value readDots(Lowering &L, int Scope, const InputType &Seen) {
  Value Dots{.Is = Value::Dots};
  for (llvm::StringRef Rest = Seen.Text; !Rest.empty(); Rest = Rest.split('\n').second) {
    const int Position = static_cast<int>(Dots.Items.size());
    const Place Item{Scope, "...", {{Step::Dot, "", Position}}};
    Dots.Names.push_back(Rest.split('\n').first.str());
    Dots.Items.push_back(inputAt(L, Item).value_or(Value{
        .Is = Value::Promise, .Text = std::to_string(Position), .Input = L.Inputs.numberOf(Item)}));
  }
  return Dots;
}

Value boxedInput(int Slot) {
  return {.Is = Value::Boxed, .Text = std::to_string(Slot), .Input = Slot};
}

/// A list that `<<-` may replace cannot have its fields read later, as inputs, so it is an object.
std::optional<Value> listAt(Lowering &L, const Place &Where, int Slot) {
  Value List = boxedInput(Slot);
  const ObjectShape &Shape = *knownShape(L, List);
  if (Shape.Is == ObjectShape::Atomic && inputAt(L, Where.below({Step::Bare})))
    return opened(L, List, Shape);
  if (Shape.Is <= ObjectShape::List && Shape.Is != ObjectShape::Atomic &&
      storesFields(L, Where, Shape.inherits("data.frame")))
    if (const std::optional<Value> Record = asRecord(L, bare(L, List, Shape))) {
      L.Inputs.noteRecord(Where);
      return Shape.isObject() ? opened(L, List, Shape) : *Record;
    }
  if (!Where.Path.empty() || !L.Whole.sharedNames().contains(Where.Name))
    return List;
  return L.Inputs.valueOf(Slot, [&] {
    Builder::Inside Prologue(L.B, L.B.Code.Prologue, true);
    return boxedValue(L.B, L.B.call(rt::InputList, {L.task(), L.B.index(Slot)}),
                      contentsOf(L, List));
  });
}

} // namespace

std::optional<Value> inputAt(Lowering &L, const Place &Where) {
  int Slot = L.Inputs.numberOf(Where);
  const InputType Seen = L.Result.Inputs[Slot].Expected;
  if (Seen.Is == InputType::String)
    return Value{.Is = Value::String, .Text = Seen.Text, .Input = Slot};

  switch (Seen.Is) {
  case InputType::Array:
    return L.Inputs.valueOf(Slot, [&] {
      Value Numbers = SlotReader(L, Slot).readArray();
      Numbers.IsNegation = Where.Scope == Place::Frame && isOnlyNegated(L.Whole.root(), Where.Name);
      return Numbers;
    });
  case InputType::Range:
    return L.Inputs.valueOf(Slot, [&] { return SlotReader(L, Slot).readRange(); });
  case InputType::Default:
    return Value{
        .Is = Value::Promise, .Source = &defaultOf(L.Whole.root(), Where.Name), .Frame = 0};
  case InputType::Function:
    for (const auto &[Name, Inner] : L.Whole.root().InnerFunctions)
      if (Inner->body().Source == Seen.Code && Name == Where.Name && Where.Path.empty())
        return Value{.Is = Value::Closure, .Input = Slot, .Code = Inner, .Frame = 0};
    if (const Node *Use =
            L.Whole.functionIn(Where.Scope == Place::Frame ? FrameScope : Where.Scope, Where.Name);
        Use && !Seen.Code && Where.Path.empty())
      return Value{.Is = Value::Closure, .Input = Slot, .Code = Use->Callee, .Row = Use->Row};
    if (Where.Name == "..." || L.Whole.sharedNames().contains(Where.Name))
      return std::nullopt;
    return boxedInput(Slot);
  case InputType::List:
  case InputType::Object:
    return listAt(L, Where, Slot);
  case InputType::Dots:
    return readDots(L, Where.Scope, Seen);
  default:
    return std::nullopt;
  }
}

Value inputOrBoxed(Lowering &L, const Place &Where) {
  const std::optional<Value> Known = inputAt(L, Where);
  return Known ? *Known : boxedInput(L.Inputs.at(Where));
}

std::optional<std::vector<std::string>> namesAt(Lowering &L, const Place &Where) {
  const InputType &Seen = observed(L, Where);
  if (Seen.Is != InputType::Names)
    return std::nullopt;
  const auto Each = llvm::split(llvm::StringRef(Seen.Text).drop_back(), '\n');
  return std::vector<std::string>(Each.begin(), Each.end());
}

Val stringAt(Lowering &L, const Place &Where) {
  int Slot = L.Inputs.numberOf(Where);
  auto Read = [&] { return scalar(L.B, SlotReader(L, Slot).readScalar(), RCC_STRING); };
  return L.Inputs.valueOf(Slot, Read).Data->Items[0];
}

const InputType &observed(Lowering &L, const Place &Where) {
  return L.Result.Inputs[L.Inputs.numberOf(Where)].Expected;
}

void requireUsualOption(Lowering &L, const std::string &Name, const std::string &Usual) {
  if (observed(L, {.Scope = Place::Option, .Name = Name, .Usual = Usual}).Is != InputType::Unbound)
    L.giveUp({why::OptionSet, Name});
}

Value requireInput(Lowering &L, const Place &Where) {
  if (std::optional<Value> Known = inputAt(L, Where))
    return *Known;
  int Slot = L.Inputs.numberOf(Where);
  const InputType &Seen = L.Result.Inputs[Slot].Expected;
  if (Seen.Is == InputType::Promise &&
      (Where.Scope == Place::Frame || (Where.Name != "..." && L.Options.Prefix.empty())))
    leaveToForce(L, Slot);
  if (Where.Literal)
    L.giveUp({why::HasConstant, Seen.Obstacle});
  L.giveUp({why::ReadsInput, Where.Name, Seen.Obstacle});
}

Value forwarding(const Key &Name) {
  return {.Is = Value::Promise, .Text = Name.Name, .Frame = Name.Frame, .Position = Name.Loop};
}

Value forced(Lowering &L, const Value &Promise) {
  if (Promise.Input)
    return requireInput(L, Place(L.Result.Inputs[*Promise.Input].Where));
  const Key Name{Promise.Frame, Promise.Text, Key::Variable, Promise.Position};
  const auto Held = L.Now.Variables.find(Name);
  if (Promise.Source || Held == L.Now.Variables.end() || L.Lazy.EagerCall)
    L.giveUp(why::PassesPromise);
  return requireBound(L, force(L, Name, Held->second), Name.Name);
}

Value keepable(Lowering &L, Value V, int Frame) {
  // At an exit, R can make a closure over the root's frame, but over no other.
  if (V.Is == Value::Closure)
    return withBoxedClosures(L, std::move(V), std::max(Frame, 0));
  for (Value &Item : V.Items)
    Item = keepable(L, std::move(Item), Frame);
  return Frame <= 0 && isFilled(L, V) ? sharedList(L, V) : V;
}

bool mayBeInFrame(const Lowering &L, const std::string &Name) {
  return L.Whole.root().hasLocal(Name) || (L.Whole.isExposed() && !L.Whole.isBlock());
}

void requireSameMeaning(Lowering &L, const Function &User, const std::string &Name) {
  const Function &Root = L.Whole.root();
  if (!L.Whole.isBlock() || User.IsPrelude || &User.outermost() == &Root || !Root.hasLocal(Name))
    return;
  const auto Held = L.Now.Variables.find({0, Name});
  if (Held != L.Now.Variables.end() &&
      (Held->second.Is != Value::Array || observed(L, {.Name = Name}).Is == InputType::Function))
    L.giveUp({why::Redefined, Name});
}

std::pair<Key, Value> findVariable(Lowering &L, const std::string &Name, int Frame, int Scope) {
  bool HasSeenRoot = false;
  for (; Frame >= 0; Frame = L.Frames[Frame].Parent) {
    if (Key Local{Frame, Name}; std::optional<Value> Held = lookIn(L, Local))
      return {Local, Held->HasGrowingNames ? elementsOfGrowing(L, Local, *Held)
                                           : requireBound(L, force(L, Local, *Held), Name)};
    HasSeenRoot = Frame == 0;
  }
  if (Scope < 0)
    L.giveUp({why::NoValue, Name});
  if (L.Whole.isBlock() && !HasSeenRoot && L.Whole.root().hasLocal(Name) &&
      (Scope == 0 || observed(L, {Scope, Name}).Is == InputType::InFrame))
    return findVariable(L, Name, 0, 0);
  if (Name == ".Random.seed") // The generator's state is only put there when compiled code is left.
    leaveToR(L, why::UsesSeed);
  Key Outer{-1 - Scope, Name};
  if (L.Whole.sharedNames().contains(Name))
    requireDistinct(L, Outer.place());
  return {Outer, requireBound(L, lookIn(L, Outer).value(), Name)};
}

Value readVariable(Lowering &L, const std::string &Name) {
  if (const std::optional<Variable> Captured = capturedVariable(L, Name, L.Active, L.Active))
    return readFrom(L, *Captured, WhenAbsent::Error);
  return findVariable(L, Name, L.Active, L.Frames[L.Active].Code->Scope).second;
}

Value peekVariable(Lowering &L, const Key &Name) {
  auto Bound = L.Now.Variables.find(Name);
  if (Bound != L.Now.Variables.end())
    return Bound->second;
  std::optional<Value> Initial;
  if (Name.Frame <= 0 && Name.Is == Key::Variable)
    Initial = inputAt(L, Name.place());
  if (Initial && isFilled(L, *Initial))
    Initial.reset();
  return Initial.value_or(voidValue(L.B, RCC_UNBOUND));
}

Value findFunction(Lowering &L, const Node &Use) {
  if (!Use.Owner->IsPrelude)
    L.Result.Callees.insert(Use.Name);
  for (int Frame = Use.Package.empty() ? L.Active : -1; Frame >= 0;
       Frame = L.Frames[Frame].Parent) {
    Key Local{Frame, Use.Name};
    std::optional<Value> Held = lookIn(L, Local);
    if (!Held)
      continue;
    Value Forced = force(L, Local, *Held);
    if (Forced.Is == Value::Closure)
      return Forced;
    if (Forced.Is == Value::Boxed && (Use.IsAppliedFunction || stopsSearch(L, Use, Forced)))
      return Forced;
    if (Use.IsAppliedFunction && (Forced.Is == Value::String ||
                                  (Forced.Is == Value::Array && Forced.widestType() == RCC_STRING)))
      L.giveUp(why::AppliesNameInVariable);
    if (L.Frames[Frame].Code->Formals.contains(Use.Name))
      requireBound(L, Forced, Use.Name); // Unbound here means a promise that may hold a function.
  }
  if (Use.Package.empty())
    requireSameMeaning(L, *Use.Owner, Use.Name);
  if (const std::optional<Variable> Captured = capturedVariable(L, Use.Name, -1, L.Active);
      Captured && !Use.Row && !Use.Callee)
    return functionIn(L, *Captured);
  // match.fun() takes the nearest variable of that name if it is a string, and not the function.
  if (Use.IsAppliedFunction && Use.Is == Form::Symbol && Use.Owner->Scope >= 0)
    if (const InputType &Nearest = observed(L, {Use.Owner->Scope, Use.Name});
        Nearest.Is != InputType::Function &&
        (Nearest.Is != InputType::Array || Nearest.Type > RCC_DOUBLE))
      L.giveUp(why::AppliesNameInVariable);
  if (const Place Outer{Use.Owner->Scope, Use.Name}; !Use.Row && !Use.Callee && Use.CallsVariable &&
                                                     Outer.Scope > 0 &&
                                                     observed(L, Outer).Is == InputType::Function)
    return requireInput(L, Outer);
  if (!Use.Row && !Use.Callee)
    L.giveUp({why::CallsUndefined, Use.Name});
  return {.Is = Value::Closure,
          .Text = Use.Is == Form::String ? Use.Name : "",
          .Code = Use.Callee,
          .Row = Use.Row};
}

Key targetOf(Lowering &L, const Node &Assignment) {
  const std::string &Name = Assignment.assignedVariable().Name;
  if (L.Active == 0 && (L.Whole.isWatched(Name) || L.Whole.isExposed()) &&
      L.Whole.root().Formals.contains(Name) && observed(L, {.Name = Name}).IsArgument)
    L.giveUp({why::AssignsToInspected, Name});
  if (L.Active == 0 && L.Whole.isExposed() && Assignment.Is == Form::Assign)
    if (const InputType &Seen = observed(L, {.Name = Name});
        Seen.IsLocked || Seen.Is == InputType::Active)
      L.giveUp({why::AssignsToActive, Name});
  if (Assignment.Is == Form::Assign)
    return {L.Active, Name};
  const Frame &Here = L.Frames[L.Active];
  auto [Home, Held] = findVariable(L, Name, Here.Parent, Here.Code->Scope);
  if ((Home.isOuter() || (Home.Frame == 0 && L.Whole.isBlock())) &&
      observed(L, Home.place()).IsLocked)
    L.giveUp({why::AssignsToLocked, Name});
  L.Now.HasActed = true;
  return Home;
}

Value readyToBind(Lowering &L, const Value &V, const Function &Code, const std::string &Name) {
  constexpr int CheapToRepeat = 3, CheapToDoTwice = 6, LargestFusion = 400;
  if (!V.has(Elements::Lazy))
    return V;
  int Reads = 0;
  for (const Node *N : Code.Nodes) {
    Reads += N->Is == Form::Symbol && N->Name == Name;
    Reads -= N->Is == Form::Assign && (*N)[0].Is == Form::Symbol && (*N)[0].Name == Name;
  }
  const int Limit = Reads > 2 ? CheapToRepeat : Reads == 2 ? CheapToDoTwice : LargestFusion;
  return V.Data->Cost > Limit ? completed(L, V) : V;
}

void assignVariable(Lowering &L, const Key &Name, Value New) {
  if (New.has(Elements::Registers) && New.Data->Items.size() == 1)
    if (ir::Op *Item = New.Data->Items[0].Def; Item->Parent && Item->Hint.empty())
      Item->Hint = {Name.Name};
  if (New.has(Elements::Memory) && New.Data->Store->Data.Def->Hint.Name == "buffer")
    New.Data->Store->Data.Def->Hint = {Name.Name};
  if (Name.Frame <= 0 && !Name.Name.empty())
    L.Result.Assigned.insert(Key{Name.Frame, Name.Name}.place());
  L.Now.Variables[Name] = std::move(New);
}

} // namespace rcc
