#include "frontend/lower/Phi.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Ownership.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Variables.h"

namespace rcc {

using ir::NameHint;
using ir::Type;

namespace {

/// Jumps to the next of a few bounds that matter: positive, not negative, an integer, whole.
Range widened(Range Old, Range New) {
  Range Wider = Old.hull(New);
  if (Wider.Low < Old.Low)
    Wider.Low = Wider.Low >= 0             ? std::min<std::int64_t>(Wider.Low, 1)
                : Wider.Low >= -ir::IntMax ? -ir::IntMax
                                           : -ir::WholeMax;
  if (Wider.High > Old.High)
    Wider.High = Wider.High <= ir::IntMax ? ir::IntMax : ir::WholeMax;
  return Wider;
}

bool isBorrowed(const Value &V) { return V.Data->isWholeStorage() && V.Data->Store->IsLent; }

Value withoutTexts(Lowering &L, Value V) {
  if (V.hasFields())
    for (Value &Item : V.Items)
      Item = withoutTexts(L, Item);
  if (V.Is == Value::Boxed)
    V.Class = nullptr;
  return asElements(L, V);
}

bool isSameFlag(const Value &A, const Value &B) {
  auto IsFlag = [](const Value &V) {
    return V.has(Elements::Registers) && V.isScalar() && V.Tag.is(RCC_LOGICAL);
  };
  return IsFlag(A) && IsFlag(B) && A.Data->Items[0].Def == B.Data->Items[0].Def;
}

bool isSameObject(const Value &A, const Value &B) {
  return std::tie(A.Is, A.Text, A.Code, A.Row, A.Frame, A.HasGrowingNames, A.Means, A.Names) ==
             std::tie(B.Is, B.Text, B.Code, B.Row, B.Frame, B.HasGrowingNames, B.Means, B.Names) &&
         (A.Is != Value::Attributed || A.Class == B.Class) && A.Items.size() == B.Items.size();
}

} // namespace

bool Phi::Part::absorb(Val New, bool Widen, bool IsDetached) {
  const Part Before = *this;
  if (Ty == Type::Void)
    Bounds = New.Bounds;
  First = First ? First : New;
  Varies |= New.Def != First.Def || (IsDetached && New.Def->Parent);
  Ty = widerOf(Ty, New.type());
  if (isWhole(Ty))
    Bounds = Widen && Varies && Ty == Type::Index ? widened(Bounds, New.Bounds)
                                                  : Bounds.hull(New.Bounds);
  return Varies != Before.Varies || Ty != Before.Ty || Bounds != Before.Bounds;
}

template <typename Visitor> void Phi::forEachPart(const Visitor &Visit) {
  Visit(Length, NameHint::Length);
  for (Part &Extent : Extents)
    Visit(Extent, Extents.size() != 2         ? NameHint::Extent
                  : &Extent == Extents.data() ? NameHint::Rows
                                              : NameHint::Columns);
  if (InRegisters)
    for (Part &Item : Items)
      Visit(Item, NameHint::Elements);
}

bool Phi::accepts(const Value &V) const {
  bool IsArray = V.Is == Value::Array;
  if (IsArray && Tag.Ty != Type::Void && !canShareForm(widestType(), V.widestType()))
    return false;
  if (!Model)
    return IsArray || !Tag.First;
  if (Model->Is == Value::Array)
    return IsArray && (V.isVoid() || V.Size.rank() == Extents.size());
  return isSameObject(*Model, V) && llvm::all_of(llvm::zip(Fields, V.Items), [](const auto &Pair) {
           return std::get<0>(Pair).accepts(std::get<1>(Pair));
         });
}

bool Phi::generalise(Lowering &L, const Value &V) {
  Representation Wider = commonRepresentation(L, Model.value_or(voidValue(L.B, RCC_NULL)), V);
  if (Wider == Representation::AsGiven || Held == Representation::Boxed)
    return false;
  Held = Held == Representation::AsGiven && (Role == Forward || Role == LoopHead)
             ? Wider
             : Representation::Boxed;
  clear();
  return true;
}

void Phi::clear() {
  const Representation Kept = Held;
  *this = Phi(Role);
  Held = Kept;
}

bool Phi::absorb(const Value &V) {
  if (V.Is == Value::Array)
    return absorbArray(V);
  bool Changed = !Model;
  if (!Model || std::exchange(IsRestarted, false))
    Model = V;
  Changed |= absorbGuess(V.Like);
  Fields.resize(V.Items.size(), Phi(Role));
  for (auto [Field, Item] : llvm::zip(Fields, V.Items))
    Changed |= Field.absorb(Item);
  return Changed;
}

bool Phi::absorbArray(const Value &V) {
  Type OldPointer = pointerTo(Tag.First ? widestType() : RCC_NULL);
  bool Changed = Tag.absorb(V.Tag, false, Role == Result);
  Changed |= noteReplacement(V);
  if (V.isVoid()) {
    Changed |= !std::exchange(IsDetached, true) && Model;
  } else {
    if (V.Size.rank() != Extents.size()) {
      Extents.assign(V.Size.rank(), {});
      Names.reset();
    }
    Changed |= !Model;
    Model = Model.value_or(V);
    Changed |= absorbLabels(V.Size.Names);
    Changed |= isUnmadeCopy(V) && !std::exchange(IsCopy, true);
    Changed |= absorbGuess(V.Like);
    bool Widen = Role != Forward;
    Changed |= Length.absorb(V.Size.Length, Widen, IsDetached);
    for (auto [Extent, New] : llvm::zip(Extents, V.Size.extents()))
      Changed |= Extent.absorb(New, Widen, IsDetached);
    Changed |= absorbElements(V, OldPointer != pointerTo(widestType()));
  }
  if (!Model)
    return Changed;
  for (Part &Item : Items) {
    Type Wider = representationFor(Item.Ty, widestType());
    Changed |= std::exchange(Item.Ty, Wider) != Wider;
  }
  if (IsDetached) {
    forEachPart(
        [&](Part &Each, NameHint::Part) { Changed |= Each.absorb(Each.First, false, true); });
    if (!InRegisters) {
      Changed |= !std::exchange(DataVaries, true);
      IsOwned |= Role != Parameter && (Role == Result || !isBorrowed(*Model));
    }
  }
  return Changed;
}

/// True if this is the first value that comes round a loop in other memory than it began with.
bool Phi::noteReplacement(const Value &V) {
  if (Role != LoopHead || !IsEntered || !IsOwned || InRegisters)
    return false;
  const bool IsSame = Reference && Reference->isWholeStorage() && V.Data->isWholeStorage() &&
                      V.Data->Store->lineage() == Reference->Store->lineage();
  return !IsSame && !std::exchange(IsReplaced, true);
}

/// A guess gives way only to one that knows more, or is more general, so that this comes to an end.
bool Phi::absorbGuess(const ListProfile *New) {
  auto Rank = [](const ListProfile *List) {
    const TypeProfile Item = List ? List->Items.Type : TypeProfile();
    return std::tuple(Item.Type > RCC_NULL, !Item.IsScalar && Item.Type > RCC_NULL,
                      Item.Length == 0, List && List->Items.Inside);
  };
  if (!New || (Like && Rank(New) <= Rank(Like)))
    return false;
  Like = New;
  return std::get<0>(Rank(New));
}

bool Phi::absorbLabels(Labels New) {
  const std::optional<Labels> Before = Names;
  if ((New.First && !New.First.constant()) || (New.Across && !New.Across.constant()))
    New.First = New.Across = {};
  auto FitsVector = [](const Labels &Each) { return !Each || Each.Is == Labels::OfVector; };
  if (!Names)
    Names = New;
  else if (!Names->isSame(New))
    Names = {.Is = Extents.empty() && FitsVector(*Names) && FitsVector(New)       ? Labels::OfVector
                   : Extents.size() == 2 && fitsMatrix(*Names) && fitsMatrix(New) ? Labels::OfMatrix
                                                                                  : Labels::Unknown,
             .HasOthers = Names->HasOthers || New.HasOthers,
             .MayBeTable = Names->MayBeTable || New.MayBeTable,
             .Assignment = Names->Assignment,
             .Lost = Names->Lost};
  Names->Lost = Names->Lost ? Names->Lost : New.Lost;
  Names->Assignment = Names->Assignment ? Names->Assignment : New.Assignment;
  return !Before || !Before->isSame(*Names);
}

bool Phi::absorbElements(const Value &V, bool TypeChanged) {
  bool Changed = false;
  bool Fits = V.has(Elements::Registers) && Length.First.constant() && !Length.Varies &&
              (Items.empty() || Items.size() == V.Data->Items.size());
  bool LayoutChanged = InRegisters && !Fits;
  InRegisters &= Fits;
  if (InRegisters) {
    Items.resize(V.Data->Items.size());
    for (auto [Item, New] : llvm::zip(Items, V.Data->Items))
      Changed |= Item.absorb(New, Role != Forward, IsDetached);
  }
  Reference = Reference ? Reference : V.Data;
  if (InRegisters || V.Data == Reference)
    return Changed || LayoutChanged;

  Changed |= V.has(Elements::Memory) && V.Data->Store->Grows && !std::exchange(Grows, true);
  if (borrows() && IsEntered && !TypeChanged) // Its memory is carried anyway, for now.
    return Changed;
  bool CanLend = Role == Parameter || (isBorrowed(V) && isBorrowed(*Model) &&
                                       V.Data->Sample.type() == Model->Data->Sample.type());
  bool BecomesOwned = !CanLend && !std::exchange(IsOwned, true);
  LayoutChanged |= TypeChanged || BecomesOwned;
  // Once the loop's first value has been conformed, a store may turn out to change nothing.
  bool Varies = Role != LoopHead || !LayoutChanged || !IsOwned || Grows;
  return std::exchange(DataVaries, Varies) != Varies || LayoutChanged || Changed;
}

void Phi::restart() {
  auto Forget = [](Part &Each, NameHint::Part) {
    Each = Each.Varies ? Part{{}, Each.Ty, Each.Bounds, true} : Part{};
  };
  Forget(Tag, NameHint::Type);
  // A detached form has only constants and parts that vary, and neither goes out of date.
  IsRestarted = Model && Model->Is != Value::Array; // Its fields' forms are kept for such a value.
  if (!IsDetached && !IsRestarted) {
    forEachPart(Forget);
    Model.reset();
  }
  for (Phi &Field : Fields)
    Field.restart();
  Reference = nullptr;
  IsEntered = false;
  Buffer.reset();
  CopiedAhead = {};
  MayBorrow = false;
  Homes.clear();
  Lenders.clear();
  Lineages.clear();
  Epoch = std::numeric_limits<int>::max();
}

void Phi::allowBorrowing(Lowering &L, const Key &Name, const Value &V, bool IfInDoubt) {
  for (std::size_t I = 0; V.hasFields() && I < Fields.size(); ++I)
    withFieldApart(L, Name, V, I, [&](const Key &Own, const Value &Item) {
      Fields[I].allowBorrowing(L, Own, Item, IfInDoubt);
    });
  if (V.Is != Value::Array || V.isVoid() || L.Options.ForDevice)
    return;
  const bool Moves = isExclusive(L, Name, V) && mayKeepMemory(L, V);
  Homes.insert(Moves ? V.Data->Store->Buffer : std::nullopt);
  if (!V.Data->isWholeStorage() || (Moves && !V.Data->Store->IsOwn))
    return;
  MayBorrow |= IfInDoubt || !(Moves || isAdoptable(L, Name, V));
}

/// A loop reuses the memory that it is given. Without checkpoints, an exit may still need it.
bool Phi::mayKeepMemory(const Lowering &L, const Value &V) const {
  return !IsReplaced || L.Loop.HasCheckpoints || L.isFresh(*V.Data->Store);
}

Value Phi::conformOwned(Lowering &L, const Key &Name, const Value &V) {
  const bool IsStored = isStoredAs(V, widestType());
  if (borrows() && IsStored) {
    const bool Moves = isExclusive(L, Name, V) && mayKeepMemory(L, V);
    // What an iteration has allocated is allocated again by the next.
    const bool Lasts = !IsEntered || std::ranges::includes(Lenders, Moves ? V.Data->Store->Lenders
                                                                          : V.Data->Reads);
    if (Lasts && (Moves || !isAdoptable(L, Name, V) || mayKeepMemory(L, V)))
      return Moves ? V : borrow(L, Name, V);
    if (IsEntered && Moves && V.Data->Store->IsOwn &&
        std::ranges::includes(Reference->Reads, V.Data->Store->Lenders))
      return borrowAsBefore(L, Name, V, widestType(), *Reference->Store);
  }
  Value Own = makeWritable(L, Name, V, widestType(), Sharing::CopySelf);
  if (carriesMemory() && !mayKeepMemory(L, Own))
    Own = copyOf(L, Own, widestType());
  if (Role == LoopHead && !IsEntered && IsStored && Own.Data != V.Data) {
    const Val Old = V.Data->Store->Data, New = Own.Data->Store->Data;
    const Val IsKept = New.Def->Symbol == rt::Reserve ? L.B.boolean(false) : L.B.equal(Old, New);
    CopiedAhead = L.B.select(IsKept, L.B.index(0), V.Size.Length);
  }
  return Own;
}

Value Phi::conform(Lowering &L, const Key &Name, const Value &V) {
  Value Conformed = V;
  for (std::size_t I = 0; V.hasFields() && I < Fields.size(); ++I)
    Conformed.Items[I] =
        withFieldApart(L, Name, Conformed, I, [&](const Key &Own, const Value &Item) {
          L.Now.Variables[Own] = Fields[I].conform(L, Own, Item);
        });
  bool StaysPut = !carriesMemory() && (!IsOwned || IsEntered);
  if (V.Is != Value::Array || V.isVoid() || InRegisters || StaysPut)
    return Conformed;
  return IsOwned ? conformOwned(L, Name, V) : materialized(L, V, widestType());
}

void Phi::pack(Lowering &L, const Value &V, std::vector<Val> &Parts,
               std::vector<std::pair<int, int>> &Moves) {
  ir::Builder &B = L.B;
  for (auto [Field, Item] : llvm::zip(Fields, V.Items))
    Field.pack(L, Item, Parts, Moves);
  if (V.Is != Value::Array)
    return;
  if (Tag.Varies)
    Parts.push_back(V.Tag);
  if (!Model)
    return;
  if (carriesNames()) {
    Parts.push_back(firstLabel(B, V.Size.Names, 0));
    if (!Extents.empty())
      Parts.push_back(firstLabel(B, V.Size.Names, 1));
  }
  std::vector<Val> Given = {V.Size.Length};
  llvm::append_range(Given, V.Size.extents());
  llvm::append_range(Given, V.Data->Items);
  std::size_t Next = 0;
  forEachPart([&](Part &Each, NameHint::Part) {
    if (Each.Varies)
      Parts.push_back(represent(B, V.isVoid() ? B.index(Each.Bounds.Low) : Given[Next], Each.Ty));
    ++Next;
  });
  if (InRegisters)
    return;
  if (carriesMemory())
    packMemory(L, V, Parts, Moves);
  else
    Reference = V.Data;
}

void Phi::packMemory(Lowering &L, const Value &V, std::vector<Val> &Parts,
                     std::vector<std::pair<int, int>> &Moves) {
  ir::Builder &B = L.B;
  const Storage *Source = V.isVoid() ? nullptr : V.Data->Store;
  Parts.push_back(Source ? dataOf(B, V) : B.constant(pointerTo(widestType()), 0));
  Epoch = std::min(Epoch, Source ? Source->Epoch : L.Now.Latest->Id);
  if (!IsOwned) {
    for (const Storage *Each : V.Data->Reads)
      if (Each->Input)
        L.Inputs.lend(*Each->Input);
    return;
  }
  if (borrows())
    Parts.push_back(Source && Source->IsOwn ? Source->IsOwn : B.boolean(true));
  if (Source)
    Lenders.insert(Source->Lenders.begin(), Source->Lenders.end());
  Lineages.insert(Source ? Source->lineage() : nullptr);
  const std::optional<int> From = Source ? Source->Buffer : std::nullopt;
  // The buffer of one path may hold, on another, the memory that is borrowed there.
  if (!Buffer)
    Buffer = From && (!borrows() || Homes == std::set{From}) ? *From : L.Memory.add();
  if (From)
    Moves.emplace_back(Buffer.value(), *From);
}

Value Phi::unpack(Lowering &L, PartSource Next) {
  IsEntered = true;
  if (Model && Model->Is != Value::Array) {
    Value Whole = *Model;
    for (auto [Field, Item] : llvm::zip(Fields, Whole.Items))
      Item = Field.unpack(L, Next);
    Whole.Like = Like;
    return Whole;
  }
  Value Array = unpackArray(L, Next);
  Array.Like = Like;
  Array.IsCopy = IsCopy && (!IsOwned || borrows());
  return Array;
}

Value Phi::unpackArray(Lowering &L, PartSource Next) {
  ir::Builder &B = L.B;
  auto Take = [&](const Part &Each, NameHint::Part Holds) {
    return Each.Varies ? Next(Each.Ty, Each.Bounds, Holds) : Val{Each.First.Def, Each.Bounds};
  };
  Val Kind = Take(Tag, NameHint::Type);
  if (!Model)
    return registers(B, {}, Kind, {B.index(0)});
  Labels Own = Names.value_or(Labels{});
  if (carriesNames()) {
    Own.First = Next(Type::Index, {0, ir::WholeMax}, NameHint::FirstName);
    if (!Extents.empty())
      Own.Across = Next(Type::Index, {0, ir::WholeMax}, NameHint::FirstName);
  }
  std::vector<Val> Parts;
  forEachPart([&](Part &Each, NameHint::Part Holds) { Parts.push_back(Take(Each, Holds)); });
  Shape Size = shapeOf(B, Parts[0], llvm::ArrayRef(Parts).slice(1, Extents.size()));
  Size.Names = Own;
  if (InRegisters)
    return registers(B, llvm::ArrayRef(Parts).drop_front(1 + Extents.size()), Kind, Size);
  if (!carriesMemory())
    return {.Tag = Kind, .Size = Size, .Data = Reference};
  Val Data = Next(pointerTo(widestType()), {}, NameHint::Elements);
  Storage *Memory =
      L.Memory.newStorage({.Data = Data, .Buffer = Buffer, .Epoch = Epoch, .Grows = Grows});
  if (borrows()) {
    Memory->IsOwn = Next(Type::Bool, {0, 1}, NameHint::Elements);
    Memory->Lenders = Lenders;
  }
  if (Lineages.size() == 1 && !IsReplaced)
    Memory->Ancestor = *Lineages.begin();
  if (Role == Result) { // The callee's buffers are about to be used again.
    int Theirs = Buffer.value(), Ours = L.Memory.add();
    L.Memory.swap(Ours, B.add(L.Memory.calleeBase(), Theirs), Theirs);
    *Memory = {.Data = Data, .Buffer = Ours, .Epoch = L.Now.Latest->Id};
  }
  Memory->IsLent = !IsOwned && Role != Parameter;
  Value Carried = inMemory(B, Memory, Kind, Size);
  Reference = Carried.Data;
  return Carried;
}

Value incomingValue(Lowering &L, const Key &Name) {
  Value Held = peekVariable(L, Name);
  return Held.Is == Value::Promise ? voidValue(L.B, RCC_UNBOUND) : withoutTexts(L, Held);
}

void representAll(Lowering &L, const std::map<Key, Phi> &Phis) {
  for (const auto &[Name, Form] : Phis)
    changeRepresentation(L, Name, Form.Held);
}

std::vector<Val> packAll(Lowering &L, std::map<Key, Phi> &Phis) {
  // Views and lazy values go first: once copied, they no longer stand in the way of a move.
  for (bool WholeStorage : {false, true})
    for (auto &[Name, Form] : Phis)
      if (Value Held = incomingValue(L, Name);
          (Held.Is == Value::Array && Held.Data->isWholeStorage()) == WholeStorage)
        if (Value Conformed = Form.conform(L, Name, Held); !Conformed.isVoid())
          L.Now.Variables[Name] = Conformed;

  std::vector<Val> Parts;
  std::vector<std::pair<int, int>> Moves;
  for (auto &[Name, Form] : Phis)
    Form.pack(L, incomingValue(L, Name), Parts, Moves);
  for (auto Move = Moves.begin(); Move != Moves.end(); ++Move) {
    auto [To, From] = *Move;
    if (To == From)
      continue;
    L.Memory.swap(To, L.Memory.number(From), From);
    for (auto &Later : llvm::make_range(Move + 1, Moves.end()))
      Later.second = Later.second == To ? From : Later.second;
  }
  return Parts;
}

void unpackAll(Lowering &L, std::map<Key, Phi> &Phis,
               llvm::function_ref<Val(ir::Type, Range, const NameHint &)> Next) {
  for (auto &[Name, Form] : Phis)
    L.Now.Variables[Name] = Form.unpack(L, [&](Type Ty, Range Bounds, NameHint::Part Holds) {
      return Next(Ty, Bounds, {Name.Name.empty() ? "value" : Name.Name, Holds});
    });
}

bool isSameValue(const Value &A, const Value &B) {
  if (A.Is != B.Is)
    return false;
  if (A.Is == Value::Array)
    return (A.Data == B.Data || isSameFlag(A, B)) && isUnmadeCopy(A) == isUnmadeCopy(B) &&
           A.Tag.Def == B.Tag.Def && A.Size.Length.Def == B.Size.Length.Def &&
           A.Size.Rows.Def == B.Size.Rows.Def && A.Size.Columns.Def == B.Size.Columns.Def &&
           llvm::equal(A.Size.Extents, B.Size.Extents,
                       [](Val X, Val Y) { return X.Def == Y.Def; }) &&
           A.Size.Names.isSame(B.Size.Names);
  return isSameObject(A, B) && (A.Source == B.Source || A.Is == Value::Attributed) &&
         llvm::equal(A.Items, B.Items, isSameValue);
}

} // namespace rcc
