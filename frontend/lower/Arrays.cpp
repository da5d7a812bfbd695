// Arrays.cpp: vectors in their four layouts, and what may be required of them.
#include "frontend/lower/Arrays.h"

#include "frontend/lower/Scalars.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

namespace {

Value arrayOf(Val Tag, Shape Size, Elements Data) {
  return {.Tag = Tag, .Size = Size, .Data = std::make_shared<Elements>(std::move(Data))};
}

bool isShort(const Shape &Size) {
  return Size.Length.constant().value_or(ir::IntMax) <= RCC_SHORT_LENGTH;
}

Value computedNow(Builder &B, Val Tag, const Shape &Size, llvm::function_ref<Val(Position)> At) {
  std::vector<Val> Items;
  Items.reserve(Size.Length.Def->Integer);
  std::int64_t Rows = Size.isMatrix() ? Size.Rows.constant().value_or(0) : 0;
  for (std::int64_t I = 0; I < Size.Length.Def->Integer; ++I)
    Items.push_back(
        At(Rows > 0 ? cellAt(B, Size, B.index(I % Rows), B.index(I / Rows)) : linear(B.index(I))));
  return registers(B, std::move(Items), Tag, Size);
}

int costOf(const ir::Op &Each) {
  constexpr int Slow = 8;
  if (Each.is(Opcode::Select) && Each.Operands[0]->is(Opcode::Equal) &&
      Each.Operands[0]->Operands[0]->Ty == Type::Index)
    return 0; // It picks from a short vector, and is gone once the loop is unrolled.
  return Each.has(ir::flag::Pinned) || Each.is(Opcode::Divide)
             ? Slow
             : Each.Ty == Type::Double || Each.Ty == Type::Complex;
}

} // namespace

// ---- Making values

Value voidValue(Builder &B, rcc_type Type) { return registers(B, {}, B.index(Type), {B.index(0)}); }

Value scalar(Builder &B, Val Item, rcc_type Type) {
  return registers(B, {Item}, B.index(Type), {B.index(1)});
}

Value flag(Builder &B, bool Truth) { return scalar(B, B.boolean(Truth), RCC_LOGICAL); }

Value registers(Builder &B, std::vector<Val> Items, Val Tag, Shape Size) {
  auto Widest = static_cast<rcc_type>(Tag.Bounds.High);
  Val Sample = promote(B, B.boolean(false), Widest);
  for (Val &Item : Items) {
    Item = promote(B, Item, Widest);
    Range Bounds = &Item == Items.data() ? Item.Bounds : Sample.Bounds.hull(Item.Bounds);
    Sample = {widerOf(Sample.type(), Item.type()) == Sample.type() ? Sample.Def : Item.Def, Bounds};
  }
  return arrayOf(Tag, Size, {.Items = std::move(Items), .Sample = Sample});
}

Value inMemory(Builder &B, Storage *Store, Val Tag, Shape Size, Val Offset) {
  Val Sample = missingOf(B, typeBehind(Store->Data.type()));
  std::set<const Storage *> Reads = Store->Lenders;
  Reads.insert(Store);
  return arrayOf(Tag, Size,
                 {.Is = Elements::Memory,
                  .Store = Store,
                  .Offset = Offset,
                  .Sample = Sample,
                  .Reads = std::move(Reads)});
}

Value sequence(Lowering &L, Val From, Val By, Val Tag, Shape Size, Range Bounds) {
  From = promote(L.B, From, static_cast<rcc_type>(Tag.Bounds.High));
  Value Whole = arrayOf(Tag, Size,
                        {.Is = Elements::Sequence,
                         .From = From,
                         .By = By,
                         .Sample = {From.Def, Bounds},
                         .Origin = L.Walk.Expression});
  if (!isShort(Size))
    return Whole;
  return computedNow(L.B, Tag, Size, [&](Position Where) { return elementAt(L.B, Whole, Where); });
}

Value filled(Lowering &L, Val Item, Val Tag, Shape Size) {
  return sequence(L, Item, L.B.index(0), Tag, Size, Item.Bounds);
}

Value lazy(Lowering &L, Val Tag, Shape Size, llvm::ArrayRef<Value> Sources,
           std::function<Val(Position)> At, LazyTraits Traits) {
  Builder &B = L.B;
  if (isShort(Size)) {
    Value Short = computedNow(B, Tag, Size, At);
    for (const Value &Source : Sources.take_front(Traits.ReadInFull))
      markComputed(L, Source);
    return Short;
  }

  Elements Data{.Is = Elements::Lazy, .ByCell = Traits.ByCell && Size.isMatrix()};
  Data.At = [&L, At = std::move(At), Tag, Origin = L.Walk.Current,
             Eager = L.Lazy.EagerCall](Position Where) {
    Scoped Source(L.Walk.Current, Origin);
    Scoped Call(L.Lazy.EagerCall, Eager);
    return promote(L.B, At(Where), static_cast<rcc_type>(Tag.Bounds.High));
  };
  // A trial run in a block that is thrown away shows what the elements are like.
  ir::Block *Trial = B.newBlock();
  {
    Builder::Inside Scratch(B, Trial);
    auto Somewhere = [&] {
      return Val{B.emit(Opcode::Parameter, Type::Index), {0, ir::IntMax - 1}};
    };
    Data.Sample =
        Data.At(Data.ByCell ? cellAt(B, Size, Somewhere(), Somewhere()) : linear(Somewhere()));
  }
  ir::walk(*Trial, [&](const ir::Op &Each) {
    Data.Cost += costOf(Each);
    Data.IsGuarded |= Each.isGuard();
    Data.Branches |= !Each.isPure() && !Each.is(Opcode::Load) && !Each.is(Opcode::Parameter);
  });
  Data.Origin = L.Walk.Expression;
  Data.Sites = {L.siteOf(*L.Walk.Expression)};
  for (const Value &Source : Sources) {
    Data.Reads.insert(Source.Data->Reads.begin(), Source.Data->Reads.end());
    Data.Sites.insert(Source.Data->Sites.begin(), Source.Data->Sites.end());
    if (std::cmp_less(&Source - Sources.data(), Traits.ReadInFull)) {
      Data.Covers.insert(Source.Data.get());
      Data.Covers.insert(Source.Data->Covers.begin(), Source.Data->Covers.end());
    }
  }
  Value Result = arrayOf(Tag, Size, std::move(Data));
  if (Result.Data->IsGuarded)
    L.Lazy.Pending.push_back(Result);
  return Result;
}

Value computed(Lowering &L, rcc_type Type, const Shape &Size,
               llvm::function_ref<Val(Position)> At) {
  if (isShort(Size))
    return computedNow(L.B, L.B.index(Type), Size, At);
  Storage *Whole = allocate(L, Type, Size.Length);
  forEachIndex(L, Size.Length,
               [&](Val Index) { storeElement(L.B, *Whole, Index, At(linear(Index))); });
  return inMemory(L.B, Whole, L.B.index(Type), Size);
}

Shape shapeOf(Builder &B, Val Length, llvm::ArrayRef<Val> Extents) {
  return Extents.size() == 2 ? Shape{Length, Extents[0], Extents[1]}
                             : Shape{.Length = Length, .Extents = B.list(Extents)};
}

Shape matrixShape(Lowering &L, Val Rows, Val Columns) {
  return {requireLength(L, L.B.multiply(Rows, Columns)), Rows, Columns};
}

Value reshape(Lowering &L, const Value &V, Shape Size) {
  Value Reshaped = V.Data->ByCell ? completed(L, V) : V;
  Reshaped.Size = Size;
  if (!isShort(Size) || Reshaped.has(Elements::Registers) || V.Tag.Bounds.Low <= RCC_NULL)
    return Reshaped;
  return lazy(L, V.Tag, Size, Reshaped,
              [&](Position Where) { return elementAt(L.B, Reshaped, Where); }, {.ReadInFull = 1});
}

// ---- Requirements

Value requireNumbers(Lowering &L, Value V) {
  rcc_type Widest = V.Is == Value::Array ? V.widestType() : RCC_NULL;
  if (V.Is == Value::String || Widest > RCC_COMPLEX)
    L.giveUp({why::ComputesWith, describe(V.Is == Value::String ? RCC_STRING : Widest)});
  V = requireAtomic(L, V);
  return Widest == RCC_COMPLEX ? realsOf(L, V) : V;
}

Value requireType(Lowering &L, const Value &V) { return withKnownType(L, requireNumbers(L, V)); }

Val requireScalar(Lowering &L, const Value &V) { return requireElement(L, requireNumbers(L, V)); }

Val requireFlag(Lowering &L, const Value &V) {
  Val Item = requireScalar(L, V);
  L.guard(L.B.invert(isMissing(L.B, Item)), why::ConditionIsNA);
  return isTrue(L.B, Item);
}

Val requireLength(Lowering &L, Val Whole) {
  L.guard(isWithin(L.B, Whole, Range::lengths()), why::InvalidLength);
  return L.B.narrow(Whole, Range::lengths());
}

Val requireCount(Lowering &L, const Value &V) {
  Val Item = requireScalar(L, V);
  L.guard(L.B.less(L.B.index(RCC_LOGICAL), V.Tag), why::LogicalLength);
  Val Count = truncate(L.B, Item);
  if (Item.type() == Type::Double)
    L.guard(L.B.equal(asDouble(L.B, Count), Item), why::FractionalLength);
  return requireLength(L, Count);
}

// ---- Reading

Val lengthOf(Builder &B, const Value &V) {
  return B.select(B.less(V.Tag, B.index(RCC_LOGICAL)), B.index(0), V.Size.Length);
}

Position cellAt(Builder &B, const Shape &Size, Val Row, Val Column) {
  return {B.cell(Row, Column, Size.Rows), Row, Column};
}

Position positionIn(Builder &B, const Shape &Selected, Val Row, Val Column) {
  if (Column.is(0) || Selected.Rows.is(1))
    return {Column.is(0) ? Row : Column, Row, Column};
  return cellAt(B, Selected, Row, Column);
}

Val dataOf(Builder &B, const Value &V) {
  return V.Data->Offset ? B.offset(V.Data->Store->Data, V.Data->Offset) : V.Data->Store->Data;
}

namespace {

Val loadFrom(Builder &B, const Elements &Data, Val Index) {
  if (Data.Offset && Data.Offset.Def->is(Opcode::Cell)) { // Part of a column: keep the coordinates.
    auto Part = [&](int Which) { return Val{Data.Offset.Def->Operands[Which], Range::lengths()}; };
    Index = B.cell(B.add(Part(0), Index), Part(1), Part(2));
  } else if (Data.Offset) {
    Index = B.add(Data.Offset, Index);
  }
  return B.load(Data.Store->Data, Index);
}

Val pickFrom(Builder &B, const Elements &Data, Val Index) {
  if (std::optional<std::int64_t> Known = Index.constant();
      Known && std::cmp_less(*Known, Data.Items.size()) && *Known >= 0)
    return Data.Items[*Known];
  if (Data.Store && Data.Items.size() > 1)
    return loadFrom(B, Data, Index);
  Val Picked = Data.Items.empty() ? Data.Sample : Data.Items[0];
  for (std::size_t I = 1; I < Data.Items.size(); ++I)
    Picked = selectNumber(B, B.equal(Index, static_cast<std::int64_t>(I)), Data.Items[I], Picked);
  return Picked;
}

} // namespace

Val elementAt(Builder &B, const Value &V, Position Where) {
  const Elements &Data = *V.Data;
  switch (Data.Is) {
  case Elements::Registers:
    return pickFrom(B, Data, Where.Linear);
  case Elements::Memory:
    return loadFrom(B, Data, Where.Linear);
  case Elements::Sequence:
    return Data.By.is(0)
               ? Data.From
               : B.narrow(B.add(Data.From, B.multiply(Where.Linear, Data.By)), Data.Sample.Bounds);
  case Elements::Lazy:
    if (Data.ByCell && !Where.Row) {
      Where.Row = wholeDivision(B, true, Where.Linear, V.Size.Rows);
      Where.Column = wholeDivision(B, false, Where.Linear, V.Size.Rows);
    }
    return Data.At(Where);
  }
  llvm_unreachable("every layout has a case");
}

bool readsStorage(const Value &V, const Storage *Memory) {
  if (V.Is == Value::Array)
    return V.Data->Reads.contains(Memory);
  return llvm::any_of(V.Items, [&](const Value &Item) { return readsStorage(Item, Memory); });
}

} // namespace rcc
