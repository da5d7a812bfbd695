// Memory.cpp: three kinds of memory are followed: stack variables, constant globals, and the first
// elements of integer vectors, which is where dimensions are put.
#include "analysis/interpret/Memory.h"

#include "analysis/interpret/Arithmetic.h"
#include "analysis/interpret/Describe.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

constexpr std::int64_t MostCells = 256, MostNumbers = 8;
/// Code that sees R's internals writes an object's type and length within its first bytes.
constexpr std::int64_t HeaderBytes = 48;

std::int64_t sizeOf(const State &Now, Type *Of) {
  return Now.Shared->Layout.getTypeStoreSize(Of).getKnownMinValue();
}

/// The one place that `Pointer` leads to, and the offset if that is constant.
std::pair<Place, std::optional<std::int64_t>> onlyPlaceOf(const State &Now, const Term *Pointer) {
  const bool HasOffset = Pointer->Is == Term::Offset;
  const Term *Start = HasOffset ? Pointer->A : Pointer;
  const Place Where{Start->Is == Term::Data ? Start->A : Start, Start->Is == Term::Data,
                    HasOffset ? Pointer->B : Now.make().integer(0)};
  const std::optional<std::int64_t> Bytes = Now.constantOf(Where.Offset);
  return {Where, Bytes && isInt<32>(*Bytes) ? Bytes : std::nullopt};
}

const GlobalVariable *globalAt(const Place &Where) {
  return Where.Base->Is == Term::Constant && !Where.IsData
             ? dyn_cast<GlobalVariable>(Where.Base->constant())
             : nullptr;
}

bool isOnStack(const State &Now, const Place &Where) {
  return Where.Base->Is == Term::Stack && !Now.contentsOf(Where.Base)->IsLost;
}

/// The R types whose elements are accessed as `Of`.
TypeSet typesHolding(const Type *Of) {
  return Of->isDoubleTy()      ? type::Double
         : Of->isIntegerTy(32) ? type::Integer
         : Of->isIntegerTy(8)  ? type::Raw
         : Of->isPointerTy()   ? type::Character
                               : 0;
}

/// Notes `x[i]`, where `i` is a loop's counter and is below its limit.
void noteAccess(State &Now, const Term *Pointer, Type *As) {
  const Place Where = onlyPlaceOf(Now, Pointer).first;
  if (!argumentBehind(Where.Base))
    return;
  Use &Argument = *Now.useOf(Where.Base);
  if (!Where.IsData) {
    Argument.IsMemory = true;
    Argument.Accessed |= typesHolding(As);
  }
  const Term *Index = Where.Offset;
  if (Index->Is == Term::Operation && Index->Number == op::Multiply &&
      Now.constantOf(Index->B) == sizeOf(Now, As))
    Index = Index->A;
  if (const Term *Test = Now.Shared->Limits.lookup(Index);
      Test && Test->Is == Term::Operation && Now.constantOf(Test) == 1 && !Argument.Bound)
    Argument.Bound = sizeOf(Test->B);
}

const Term *loadGlobal(State &Now, const GlobalVariable &Variable, std::int64_t Bytes, Type *As) {
  World &Shared = *Now.Shared;
  if (Constant *Contents = Shared.Whole.contentsOf(Variable)) {
    const Constant *Found =
        ConstantFoldLoadFromConst(Contents, As, APInt(64, Bytes, true), Shared.Layout);
    return Found && !isa<UndefValue>(Found) ? termOf(Shared, *Found) : nullptr;
  }
  const StringRef Name = Variable.getName();
  if (Name == "R_NaInt")
    return Now.make().integer(INT32_MIN);
  const ApiVariable *Row = As->isPointerTy() ? findApiVariable(Name) : nullptr;
  if (!Row) {
    // It may be null still, to be set by the code that tests for that.
    const std::optional<StringRef> Symbol = Shared.Whole.symbolIn(Variable);
    if (!Symbol || !As->isPointerTy())
      return nullptr;
    return Now.make().fresh({.IsPointer = true,
                             .IsOpen = false,
                             .Types = type::Symbol,
                             .Alternatives = {Now.make().text(Term::Symbol, *Symbol)}});
  }
  if (Row->Types == type::Null)
    return Now.make().Nil;
  if (!Row->Text.empty() || Name == "R_BlankString")
    return Now.make().text(Row->Types == type::Symbol ? Term::Symbol : Term::Chars, Row->Text);
  return Now.make().shared(
      {.Number = Now.make().text(Term::String, Name)->Id, .IsPointer = true, .Types = Row->Types});
}

/// Removes the cells of a stack variable that overlap `Count` bytes.
void clearCells(State &Now, const Term *Variable, std::int64_t From, std::int64_t Count) {
  Slots Split;
  std::erase_if(Now.edit(Variable).Items.Cells, [&](const Slots::Cell &Each) {
    const std::int64_t End = Each.Key + sizeOf(Now, Each.StoredAs);
    const bool Overlaps = Each.Key < From + Count && End > From;
    if (Overlaps && (Each.Key < From || End > From + Count))
      Split.Cells.push_back(Each);
    return Overlaps;
  });
  lose(Now, Split);
}

bool holdsIntegers(const State &Now, const Term *Vector) {
  const Object *Contents = Now.contentsOf(Vector);
  return Contents && Contents->Type && !Contents->AreItemsLost &&
         isWithin(Now.typesOf(Vector), type::Whole);
}

} // namespace

SmallVector<Place, 2> placesOf(Terms &Make, const Term *Pointer) {
  SmallVector<Place, 2> All;
  if (Pointer->Is == Term::Offset || Pointer->Is == Term::Data) {
    All = placesOf(Make, Pointer->A);
    for (Place &Each : All)
      if (Pointer->Is == Term::Data)
        Each.IsData = true;
      else
        Each.Offset = Pointer->A->Is == Term::Unknown ? Make.Varying : Pointer->B;
    return All;
  }
  if (Pointer->Is != Term::Unknown)
    return {{Pointer, false, Make.integer(0)}};
  for (const Term *Each : Pointer->Alternatives)
    append_range(All, placesOf(Make, Each));
  if (Pointer->IsOpen)
    All.push_back({nullptr, false, Make.Varying});
  return All;
}

void lose(State &Now, const Term *Value) {
  SmallVector<const Term *> Waiting{Value};
  auto Release = [&](Slots &Held) {
    for (const Slots::Cell &Each : Held.Cells)
      Waiting.push_back(Each.Value);
    Waiting.push_back(std::exchange(Held, {}).Rest);
  };
  while (!Waiting.empty()) {
    const Term *Next = Waiting.pop_back_val();
    if (!Next || !Next->IsPointer)
      continue;
    for (const Place &Each : placesOf(Now.make(), Next)) {
      if (Each.Base && Each.Base->Root) {
        Now.useOf(Each.Base)->IsLost = true;
        Now.touch(Each.Base);
      }
      const Object *Old = Each.Base ? Now.contentsOf(Each.Base) : nullptr;
      if (!Old || (Each.IsData ? Old->AreItemsLost : Old->IsLost))
        continue;
      Object &New = Now.edit(Each.Base);
      New.AreItemsLost = true;
      Release(New.Items);
      if (Each.IsData)
        continue;
      New.IsLost = true;
      Release(New.Attributes);
      if (New.Type && isWithin(Now.typesOf(Each.Base), type::Linked))
        New.Length = Now.make().number(Ranges::from(1));
    }
  }
}

void lose(State &Now, const Slots &Held) {
  for (const Slots::Cell &Each : Held.Cells)
    lose(Now, Each.Value);
  lose(Now, Held.Rest);
}

void forgetItems(State &Now, const Term *Tracked) {
  const Slots &Items = Now.contentsOf(Tracked)->Items;
  if (!Items.Cells.empty() || Items.Rest)
    lose(Now, std::exchange(Now.edit(Tracked).Items, {}));
}

void noteRead(State &Now, const Term *Pointer) {
  if (!Pointer->IsPointer)
    return;
  for (const Place &Each : placesOf(Now.make(), Pointer))
    if (Each.Base && Each.Base->isTracked())
      lose(Now, Now.contentsOf(Each.Base)->Items);
}

void noteWrite(State &Now, const Term *Untracked) {
  if (Untracked && Untracked->Root) {
    Now.useOf(Untracked)->IsWritten = true;
    Now.touch(Untracked);
  } else if (!Untracked || Untracked->Is == Term::Part || Untracked->Is == Term::Coerced) {
    Now.Shared->Found.WritesElsewhere = true;
  }
}

void overwrite(State &Now, const Term *Pointer) {
  for (const Place &Each : placesOf(Now.make(), Pointer))
    if (!Each.Base || !Each.Base->isTracked())
      noteWrite(Now, Each.Base);
    else if (Each.IsData || Each.Base->Is == Term::Stack)
      forgetItems(Now, Each.Base);
    else
      lose(Now, Each.Base);
}

const Term *numberIn(State &Now, const Term *Vector, const Term *Index, TypeSet As) {
  const std::optional<std::int64_t> Position = Now.constantOf(Index);
  if (!Position)
    return Now.make().number();
  if (As == type::Integer && holdsIntegers(Now, Vector))
    if (const Term *Known = Now.contentsOf(Vector)->Items[*Position])
      return Known;
  Index = Now.make().integer(*Position);
  if (!Now.isPristine(Vector))
    return Now.make().fresh({.Like = Now.make().alike("element", Vector, Index)});
  return Now.make().shared(
      {.Is = Term::Element,
       .Number = As,
       .A = Vector,
       .B = Index,
       .Like = Vector->Like ? Now.make().alike("element", Vector, Index) : nullptr});
}

const Term *load(State &Now, const Term *Pointer, Type *As) {
  Terms &Make = Now.make();
  noteAccess(Now, Pointer, As);
  const auto [Where, Bytes] = onlyPlaceOf(Now, Pointer);
  const TypeSet Held = typesHolding(As) & type::Numeric;
  if (Bytes && Where.IsData && Held && *Bytes % sizeOf(Now, As) == 0)
    return numberIn(Now, Where.Base, Make.integer(*Bytes / sizeOf(Now, As)), Held);
  if (const GlobalVariable *Variable = globalAt(Where); Variable && Bytes)
    if (const Term *Known = loadGlobal(Now, *Variable, *Bytes, As))
      return Known;
  if (Bytes && isOnStack(Now, Where)) {
    const Slots::Cell *Found = Now.contentsOf(Where.Base)->Items.find(*Bytes);
    if (Found && Found->Value && Found->StoredAs == As)
      return Found->Value;
    const Term *Unset = Make.unknown(As->isPointerTy());
    noteRead(Now, Pointer);
    if (!Found && isOnStack(Now, Where) &&
        Now.contentsOf(Where.Base)->Items.Cells.size() < MostCells)
      store(Now, Pointer, Unset, As); // So that the next load agrees.
    return Unset;
  }
  if (!As->isFloatingPointTy())
    noteRead(Now, Pointer);
  if (As->isPointerTy() && !Where.IsData && Where.Base->Is == Term::Allocation)
    lose(Now, Where.Base);
  const Term *Like = Bytes ? Make.alike(As, Pointer) : nullptr;
  if (As->isPointerTy())
    return Make.fresh({.Is = Pointer->Root ? Term::Part : Term::Unknown,
                       .A = Pointer->Root,
                       .IsPointer = true,
                       .Like = Like});
  if (Held && Pointer->Is == Term::Parameter && Now.isPristine(Pointer))
    return Make.fresh({.Is = Term::Element, .A = Pointer, .B = Make.integer(0), .Like = Like});
  return Make.fresh({.Like = Like});
}

void store(State &Now, const Term *Pointer, const Term *Value, Type *As) {
  noteAccess(Now, Pointer, As);
  const auto [Where, Bytes] = onlyPlaceOf(Now, Pointer);
  if (Bytes && isOnStack(Now, Where) &&
      Now.contentsOf(Where.Base)->Items.Cells.size() < MostCells) {
    clearCells(Now, Where.Base, *Bytes, sizeOf(Now, As));
    if (isOnStack(Now, Where))
      return Now.edit(Where.Base).Items.set({*Bytes, Value, As});
  }
  if (Bytes && Where.IsData && As->isIntegerTy(32) && *Bytes % 4 == 0 &&
      holdsIntegers(Now, Where.Base)) {
    if (*Bytes / 4 < MostNumbers)
      Now.edit(Where.Base).Items.set({*Bytes / 4, Value});
    return;
  }
  if (Where.Base->Is == Term::Allocation && !Where.IsData && Bytes && *Bytes < HeaderBytes)
    Now.Shared->Found.Reshapes = true;
  lose(Now, Value);
  overwrite(Now, Pointer);
}

void copyBytes(State &Now, const Term *To, const Term *From, const Term *Count) {
  const std::optional<std::int64_t> Size = Now.constantOf(Count);
  const auto [Target, TargetBytes] = onlyPlaceOf(Now, To);
  const auto [Source, SourceBytes] = onlyPlaceOf(Now, From);
  const GlobalVariable *Global = globalAt(Source);
  const Constant *Contents = Global ? Now.Shared->Whole.contentsOf(*Global) : nullptr;
  if (!Size || !isUInt<31>(*Size) || !TargetBytes || !SourceBytes || !isOnStack(Now, Target) ||
      !(Contents || isOnStack(Now, Source))) {
    noteRead(Now, From);
    return overwrite(Now, To);
  }
  std::vector<Slots::Cell> Copied;
  // This is how Clang initialises a local array or struct.
  auto Flatten = [&](auto &Self, const Constant *Part, std::int64_t At) -> void {
    Type *Whole = Part->getType();
    if (!Whole->isAggregateType())
      return Copied.push_back({At, termOf(*Now.Shared, *Part), Whole});
    const DataLayout &Layout = Now.Shared->Layout;
    auto *Struct = dyn_cast<StructType>(Whole);
    for (unsigned I = 0; Copied.size() < MostCells && Part->getAggregateElement(I); ++I)
      Self(Self, Part->getAggregateElement(I),
           At + (Struct ? Layout.getStructLayout(Struct)->getElementOffset(I)
                        : Layout.getTypeAllocSize(Whole->getArrayElementType()) * I));
  };
  if (Contents)
    Flatten(Flatten, Contents, 0);
  else
    Copied = Now.contentsOf(Source.Base)->Items.Cells;
  clearCells(Now, Target.Base, *TargetBytes, *Size);
  for (const auto &[At, Value, As] : Copied)
    if (Value && At >= *SourceBytes && At + sizeOf(Now, As) <= *SourceBytes + *Size)
      store(Now, offsetFrom(Now.make(), To, Now.make().integer(At - *SourceBytes)), Value, As);
}

std::optional<StringRef> textAt(const State &Now, const Term *Pointer) {
  if (Pointer->Is == Term::String)
    return Pointer->Text;
  const auto [Where, Bytes] = onlyPlaceOf(Now, Pointer);
  const GlobalVariable *Variable = globalAt(Where);
  const Constant *Contents = Variable && Bytes ? Now.Shared->Whole.contentsOf(*Variable) : nullptr;
  if (Contents && Contents->isNullValue())
    return "";
  const auto *Characters = dyn_cast_or_null<ConstantDataArray>(Contents);
  if (!Characters || !Characters->isString())
    return std::nullopt;
  const StringRef Rest = Characters->getAsString().substr(*Bytes);
  return Rest.contains('\0') ? std::optional(Rest.split('\0').first) : std::nullopt;
}

} // namespace rcc::analysis
