// Stores.cpp: writes into a vector without breaking the promise that a checkpoint makes.
//
// There are three cases. Memory allocated since the checkpoint is simply written. A statement of
// the root function runs all its guards, writes, and is followed by a new checkpoint. Any other
// store (in a callee, or in the middle of an expression) notes the old element in the undo journal.
// If it has to move the vector to larger memory, the checkpoint keeps the old.
#include "frontend/lower/Stores.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Dictionaries.h"
#include "frontend/lower/Dimensions.h"
#include "frontend/lower/Estimate.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/GrowingNames.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Overlap.h"
#include "frontend/lower/Ownership.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Stencils.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

rt::Symbol journalFor(Type Pointer) {
  return Pointer == Type::IntPointer       ? rt::RememberInt
         : Pointer == Type::DoublePointer  ? rt::RememberDouble
         : Pointer == Type::BytePointer    ? rt::RememberByte
         : Pointer == Type::ComplexPointer ? rt::RememberComplex
                                           : rt::RememberReference;
}

class Store {
public:
  Store(Lowering &L, const Destination &Into, Value Old)
      : L(L), B(L.B), Name(Into.Name), Target(std::move(Old)), IsDiscarded(Into.Next),
        IsStatement(IsDiscarded && L.isAtRoot()) {
    Length = lengthOf(B, Target);
    if (IsDiscarded) // A view that this statement was the last to read need not be saved from it.
      L.prune(*Into.Next);
  }

  void element(const Value &Subscript, const Value &New, bool ExpectsGrowth,
               bool TakesZero = false) {
    Val Index = positionOf(L, Subscript), Item = requireElement(L, New);
    bool StartsSmall =
        Length.Bounds.High <= 1 || (Target.has(Elements::Memory) && Target.Data->Store->Grows);
    bool MayGrow = Target.Size.rank() == 0 && !Target.Size.Names && !B.less(Index, Length).is(1) &&
                   (ExpectsGrowth || StartsSmall || startsAt(L, Index, Length) ||
                    B.less(Index, Length).is(0) || !L.mayAssume(Assumption::InBounds));
    if (MayGrow)
      requireSilentGrowth(L);
    TakesZero &= MayGrow || Index.is(-1) || !L.mayAssume(Assumption::InBounds);
    const Val IsZero = TakesZero ? isZeroPosition(L, Index) : B.boolean(false);
    if (MayGrow && New.widestType() > RCC_DOUBLE)
      Index = L.check(Index, requireLength(L, B.add(Length, 1)), why::StoreLeavesGap, {}, IsZero);
    else if (MayGrow)
      Index = L.check(Index, B.index(ir::IntMax), why::StoreNotPositive, {}, IsZero);
    else
      Index = L.check(Index, Length, why::StorePastEnd, Assumption::InBounds, IsZero);
    if (!MayGrow && IsZero.is(0) && updateRegisters({Index}, {Item}, New))
      return;
    keepFusion(MayGrow);
    prepare(New, {}, MayGrow);
    const Val IsAppended = MayGrow ? B.lessEqual(Length, Index) : Val();
    if (MayGrow)
      growTo(B.max(Length, B.add(Index, 1)));
    B.when(B.invert(IsZero), [&] { put(Index, Item, IsAppended); });
    bind();
  }

  /// `x[key] <- one value`, where the key may be new.
  void entry(const Value &Key, const Value &New) {
    requireSilentGrowth(L);
    const Shape Old{.Length = Length, .Names = Target.Size.Names};
    const Val Name = requireElement(L, Key), Item = requireElement(L, New);
    const Val Found = positionOf(L, positionsOfKeys(L, Old, scalar(B, Name, RCC_STRING)));
    const Val Index = L.check(Found, B.index(ir::IntMax), why::StoreNotPositive);
    const Labels Names = labelsWithKey(L, Old, Index, Name);
    prepare(New, {}, true);
    growTo(B.max(Length, B.add(Index, 1)));
    put(Index, Item, B.lessEqual(Old.Length, Index));
    Target.Size.Names = Names;
    bind();
  }

  /// `x[mask] <- one value`, in which NA selects nothing.
  void masked(Value Mask, const Value &New) {
    Val Item = requireElement(L, New);
    L.guard(B.equal(Mask.Size.Length, Length), why::MaskLength);
    requireSome(Length, New);
    prepare(New, {&Mask}, false);
    forEachIndex(L, Length, [&](Val Index) {
      Val Flag = elementAt(B, Mask, linear(Index));
      B.when(B.both(isTrue(B, Flag), B.invert(isMissing(B, Flag))), [&] { put(Index, Item); });
    });
    bind();
  }

  /// Stores at `Down` alone, or at each of its crossings with `Across` in `Grid`.
  void block(Value Down, std::optional<Value> Across, const Shape &Grid, Value &New) {
    Value Columns = Across.value_or(scalar(B, B.index(0), RCC_INTEGER));
    Shape Selected = matrixShape(L, Down.Size.Length, Columns.Size.Length);
    requireSome(Selected.Length, New);
    auto Source = sourceOf(New, Selected);
    auto Where = [&](Position At) {
      Val Row = positionAt(B, Down, At.Row);
      return Across ? B.cell(Row, positionAt(B, Columns, At.Column), Grid.Rows) : Row;
    };
    if (Target.has(Elements::Registers) && Down.has(Elements::Registers) &&
        Columns.has(Elements::Registers)) {
      std::vector<Val> Indices, Items;
      forEachPosition(L, Selected, true, [&](Position At) {
        Indices.push_back(Where(At));
        Items.push_back(Source(At));
      });
      if (Selected.Length.constant() && updateRegisters(Indices, Items, New))
        return;
    }
    if (isRun(Down) && (!Across || isRun(Columns)) && Target.has(Elements::Memory) &&
        readsStorage(New, Target.Data->Store) && New.has(Elements::Lazy) && IsDiscarded &&
        L.bet(B.less(Length, B.multiply(B.index(2), Selected.Length)),
              {L.Walk.Current, Assumption::MostOf})) {
      Shape Whole = Across ? Grid : Shape{Length, Length, B.index(1)};
      const Val Tag = B.max(Target.Tag, New.Tag);
      Storage *Fresh = allocate(L, static_cast<rcc_type>(Tag.Bounds.High), Length);
      rebuild(L, *Fresh, Target,
              {Whole, Selected, Down.Data->From, Across ? Columns.Data->From : B.index(0)}, Source);
      markComputed(L, New);
      assignVariable(L, Name, inMemory(B, Fresh, Tag, Target.Size));
      return;
    }
    if (Selected.Length.is(1))
      keepFusion(false);
    auto AreDistinct = [](const Value &Positions) {
      return Positions.Size.Length.is(1) ||
             (Positions.has(Elements::Sequence) && !Positions.Data->By.Bounds.contains(0));
    };
    auto Step = [&](Val Row, Val Column) {
      const Position At = positionIn(B, Selected, Row, Column);
      return StoreStep{Where(At), Source(At)};
    };
    // Such a store needs no temporary, but it cannot be repeated, so it is no kernel.
    const bool IsInPlace = IsDiscarded && !L.Options.ForDevice && Target.has(Elements::Memory) &&
                           Target.Data->isWholeStorage() && !Target.Data->Store->IsOwn &&
                           readsStorage(New, Target.Data->Store) && !New.has(Elements::Registers) &&
                           !New.Data->IsGuarded && AreDistinct(Down) && AreDistinct(Columns) &&
                           readsInStep(B, *Target.Data->Store, New, Selected, Step);
    Value *Read[] = {&Down, &Columns, &New};
    prepare(New, llvm::ArrayRef(Read).drop_back(IsInPlace), false);
    Scoped Whole(L.Storing.MayInterrupt, L.Storing.MayInterrupt && !IsInPlace);
    forEachIndex(
        L, Selected.Columns,
        [&](Val Column) {
          forEachIndex(
              L, Selected.Rows,
              [&](Val Row) {
                const auto [Index, Item] = Step(Row, Column);
                put(Index, Item);
              },
              AreDistinct(Down));
        },
        AreDistinct(Columns));
    markComputed(L, New);
    bind();
  }

  void append(std::vector<Value> Parts) {
    Val Total = Length;
    std::vector<Value *> Read;
    for (Value &Part : Parts) {
      Total = B.add(Total, lengthOf(B, Part));
      Read.push_back(&Part);
    }
    Total = requireLength(L, Total);
    Target = reshape(L, Target, {Target.Size.Length});
    prepare({.Tag = commonTag(L, Parts)}, Read, true);
    Val Offset = Length;
    growTo(Total);
    storeInOrder(L, *Target.Data->Store, Offset, Parts);
    bind();
  }

  Val length() const { return Length; }
  const Value &target() const { return Target; }

private:
  /// R leaves an empty vector's type alone when nothing is stored.
  void requireSome(Val Count, const Value &New) {
    L.guard(B.either(B.less(B.index(0), Count), B.lessEqual(New.Tag, Target.Tag)),
            why::StoresNothing);
  }

  /// How to read the value for each selected element. It follows later changes to `New`.
  std::function<Val(Position)> sourceOf(Value &New, const Shape &Selected) {
    Val Given = New.Size.Length;
    if (Given.is(1))
      return [Item = requireElement(L, New)](Position) { return Item; };
    if (L.speculate(B.equal(Given, Selected.Length), why::StoreRecycles, Assumption::SameLength))
      return [&, SameRows = New.Size.isMatrix() && New.Size.Rows.Def == Selected.Rows.Def](
                 Position At) { return elementAt(B, New, SameRows ? At : linear(At.Linear)); };
    auto Modulo = [&, Given](Val Index) { return wholeDivision(B, true, Index, Given); };
    L.guard(B.both(B.less(B.index(0), Given), B.equal(Modulo(Selected.Length), 0)),
            why::StoreDoesNotFit);
    New = completed(L, New);
    return [&, Modulo](Position At) { return elementAt(B, New, linear(Modulo(At.Linear))); };
  }

  /// A short vector in registers stays there if the subscripts are constants.
  bool updateRegisters(llvm::ArrayRef<Val> Indices, llvm::ArrayRef<Val> Items, const Value &New) {
    if (!Target.has(Elements::Registers) || !Length.constant() ||
        !llvm::all_of(Indices, [&](Val Index) {
          return Index.constant().value_or(ir::IntMax) < *Length.constant();
        }))
      return false;
    std::vector<Val> Updated = Target.Data->Items;
    for (auto [Index, Item] : llvm::zip(Indices, Items))
      Updated.at(Index.Def->Integer) = Item;
    assignVariable(L, Name,
                   registers(B, std::move(Updated), B.max(Target.Tag, New.Tag), Target.Size));
    return true;
  }

  /// A checkpoint would force the lazy variables into memory. Journaling one element costs less,
  /// unless it keeps a loop off the threads.
  void keepFusion(bool MayGrow) {
    if (!MayGrow && L.Loop.IsSerial && hasLazyVariable(L))
      IsStatement = false;
  }

  /// Makes the target writable, and the values in `Read` safe to read while it is written.
  void prepare(const Value &New, llvm::ArrayRef<Value *> Read, bool MayGrow) {
    Val Tag = B.max(Target.Tag, New.Tag);
    auto Type = static_cast<rcc_type>(Tag.Bounds.High);
    const Storage *Old = Target.has(Elements::Memory) ? Target.Data->Store : nullptr;
    Target = makeWritable(L, Name, Target, Type, Sharing::CopyViews);
    if (MayGrow && !IsStatement && !L.isFresh(*Target.Data->Store) && L.Options.ForDevice)
      Target = copyOf(L, Target, Type); // Memory on a device cannot be set aside.
    Target.Tag = Tag;
    Target.Size.Length = Length;

    const Storage &Memory = *Target.Data->Store;
    bool IsSeen = !L.isFresh(Memory);
    bool MayBeOldMemory = (Old && Memory.lineage() == Old->lineage()) || IsSeen;
    if (L.Loop.Head)
      L.Memory.noteWritten(Memory.Buffer.value());
    for (Value *Source : Read)
      if ((MayBeOldMemory && readsStorage(*Source, Old)) || Source->Data->IsGuarded)
        *Source = copyOf(L, *Source, Source->widestType());
    runPendingGuards(L);
    IsJournaled = IsSeen && !IsStatement;
    if (IsSeen && IsStatement) {
      completeLazyValues(L);
      L.Storing.MustCheckpoint = true;
    }
    Uninterrupted.emplace(L.Storing.MayInterrupt, !MayGrow && !(IsSeen && Name.isOuter()));
    Overwriting.emplace(L.Storing.IsOverwriting, IsSeen && IsStatement);
  }

  void growTo(Val NewLength) {
    const Storage &Old = *Target.Data->Store;
    Val Data = B.choose(
        B.less(Length, NewLength),
        [&] {
          Val Grown = B.effect(IsJournaled ? rt::GrowAside : rt::Grow,
                               {L.task(), L.Memory.number(Old.Buffer.value()),
                                typeName(B, Target.widestType()), NewLength, Length},
                               Old.Data.type());
          requireAllocated(L, Grown);
          return Grown;
        },
        [&] { return Old.Data; });
    Length = NewLength;
    Target = inMemory(B,
                      L.Memory.newStorage({.Data = Data,
                                           .Buffer = Old.Buffer,
                                           .Epoch = Old.Epoch,
                                           .Grows = true,
                                           .Ancestor = Old.lineage()}),
                      Target.Tag, {Length});
  }

  /// No checkpoint has an element that is appended, so that needs no entry in the journal.
  void put(Val Index, Val Item, Val IsAppended = {}) {
    const Storage &Memory = *Target.Data->Store;
    L.Now.HasActed |= IsJournaled;
    B.when(B.both(B.boolean(IsJournaled), IsAppended ? B.invert(IsAppended) : B.boolean(true)),
           [&] {
             L.guard(B.effect(rt::CanRemember, {L.task()}), why::TooManyStores);
             B.effect(
                 journalFor(Memory.Data.type()),
                 {L.task(), Memory.Data, Index, represent(B, Item, storedAs(Target.widestType()))});
           });
    if (Target.widestType() == RCC_STRING)
      B.guard(B.effect(rt::PrepareStore,
                       {L.task(), L.Memory.number(Memory.Buffer.value()), Index, Item}),
              L.addGuard(L.Storing.IsOverwriting ? Guard::Abandon : Guard::Deoptimise,
                         why::OutOfMemory));
    storeElement(B, Memory, Index, Item);
  }

  void bind() { assignVariable(L, Name, Target); }

  Lowering &L;
  Builder &B;
  Key Name;
  Value Target;
  Val Length;
  bool IsDiscarded, IsStatement;
  bool IsJournaled = false;
  std::optional<Scoped<bool>> Uninterrupted, Overwriting;
};

bool mentionsOwnLength(const Node &Subscript, const std::string &Name) {
  bool Found = false;
  forEachNode(Subscript, [&](const Node &N) {
    Found |= N.isCallOf("+") && N.size() == 2 && N[0].isCallOf("length") && N[0].size() == 1 &&
             N[0][0].Name == Name;
  });
  return Found;
}

void storeVector(Lowering &L, Store &Into, const Node &Target, Value Subscript, Value &New) {
  if (Subscript.Is != Value::Missing)
    Subscript = asLinear(L, Into.target(), requireNumbers(L, Subscript));
  if (selectsOne(Subscript))
    return Into.element(Subscript, New, mentionsOwnLength(Target[1], Target[0].Name),
                        Target.Name == "[");
  if (Subscript.Is == Value::Array && Subscript.widestType() == RCC_LOGICAL &&
      New.Size.Length.is(1))
    return Into.masked(requireNumbers(L, Subscript), New);
  Into.block(selectPositions(L, Subscript, Into.length()), std::nullopt, {}, New);
}

/// Neither store is the whole statement, so each leaves the checkpoint its memory.
Value appendWithNames(Lowering &L, const Key &Name, const Value &Old, llvm::ArrayRef<Value> Parts) {
  if (!mayGrowNames(Old) || !llvm::all_of(Parts, mayGrowNames))
    L.giveUp(why::CombinesNamed);
  L.Seen.NamedAppends[Name] = L.Walk.Current;
  Value Whole = withGrowingNames(L, Old);
  std::array<std::vector<Value>, 2> Added;
  Val HasNames = requireFlag(L, Whole.Items[2]);
  for (const Value &Part : Parts) {
    const Value Fields = withGrowingNames(L, Part);
    if (!canShareForm(Whole.Items[0].widestType(), Part.widestType()))
      L.giveUp(why::CombinesNamed);
    for (auto [Field, Items] : llvm::enumerate(Added))
      Items.push_back(Fields.Items[Field]);
    HasNames = L.B.either(HasNames, requireFlag(L, Fields.Items[2]));
  }
  Whole.Items[2] = scalar(L.B, HasNames, RCC_LOGICAL);
  for (std::size_t Field = 0; Field < Added.size(); ++Field)
    Whole.Items[Field] =
        withFieldApart(L, Name, Whole, Field, [&](const Key &Own, const Value &Item) {
          Store(L, {Own}, Item).append(Added[Field]);
        });
  return Whole;
}

} // namespace

void requireSilentGrowth(Lowering &L) { requireUsualOption(L, "check.bounds", "FALSE"); }

void storeInItems(Lowering &L, const Destination &Into, const Value &List, const Value &Subscript,
                  const Value &New) {
  const Value Items = requireNotNull(L, asItems(L, List));
  const Value Item = scalar(L.B, boxed(L, requireNotNull(L, New)), RCC_LIST);
  Store(L, Into, Items).element(Subscript, Item, true);
  L.Now.Variables.at(Into.Name).Like = listOf(L, guessFrom(L, New), Items.Like);
}

Value storeInArray(Lowering &L, const Destination &Into, const Node &Target, const Value &Old,
                   std::vector<Value> Subscripts, const Value &New) {
  Value Operands[] = {asElements(L, Old), requireAtomic(L, New)};
  auto &[Whole, Part] = Operands;
  const rcc_type Given = Part.widestType();
  if (Whole.Is != Value::Array ||
      (Whole.widestType() != RCC_STRING && !canShareForm(Whole.widestType(), Given)))
    L.giveUp({why::StoresOtherKind, describe(Given)});
  unifyKinds(L, Operands);
  if (Subscripts.size() == 1 && isDictionary(L, Whole.Size, Subscripts[0]) &&
      (Subscripts[0].Is == Value::String || Subscripts[0].isScalar()) &&
      (Target.Name == "[" || (Target.Name == "[[" && requireAtomic(L, Whole).Tag))) {
    Store(L, Into, Whole).entry(Subscripts[0], Part);
    return Part.widestType() == Given ? Part : New;
  }
  resolveNames(L, Whole.Size, Subscripts);
  if (Target.Name != "[" && !(Target.Name == "[[" && llvm::all_of(Subscripts, selectsOne) &&
                              Part.Size.Length.is(1) && requireAtomic(L, Whole).Tag))
    L.giveUp({why::StoreNeedsSingles, Target.Name});
  if (Target.Name == "[" && (Subscripts.size() > 1 || !selectsOne(Subscripts[0])))
    dropZeros(L, Target, Subscripts);
  Store Writer(L, Into, Whole);
  if (Subscripts.size() == 1) {
    storeVector(L, Writer, Target, Subscripts[0], Part);
  } else {
    Slice Chosen = selectSlice(L, requireAtomic(L, Whole).Size, Subscripts);
    Writer.block(Chosen.Down, Chosen.Across, Chosen.Grid, Part);
  }
  return Part.widestType() == Given ? Part : New;
}

Val commonTag(Lowering &L, llvm::ArrayRef<Value> Parts) {
  Val Tag = L.B.index(RCC_NULL);
  for (const Value &Part : Parts)
    Tag = L.B.max(Tag, Part.Tag);
  return Tag;
}

void storeInOrder(Lowering &L, const Storage &Target, Val Offset, llvm::ArrayRef<Value> Parts) {
  Builder &B = L.B;
  for (const Value &Part : Parts) {
    Shape Size = Part.Size;
    Size.Length = lengthOf(B, Part);
    forEachPosition(L, Size, Part.Data->ByCell, [&](Position Where) {
      storeElement(B, Target, B.add(Offset, Where.Linear), elementAt(B, Part, Where));
    });
    markComputed(L, Part);
    Offset = B.add(Offset, Size.Length);
  }
}

bool lowerAppend(Lowering &L, const Node &Assignment) {
  const Node &Call = Assignment[1];
  const std::string &Variable = Assignment[0].Name;
  const bool Combines = Call.isCallOf("c") || (Call.isCallOf("append") && Call.size() == 2);
  if (Assignment.Is != Form::Assign || !pointAfter(Assignment) || !Assignment.Before->Loop ||
      !Combines || Call.size() < 2 || Call[0].Is != Form::Symbol || Call[0].Name != Variable ||
      Call.Does.writes() || !Assignment.Before->Loop->Live.contains(Variable) ||
      llvm::any_of(Call.Arguments, [](const Argument &Part) { return !Part.Name.empty(); }) ||
      findFunction(L, Call).Row != findBuiltin(Call.Name))
    return false;
  std::vector<const Node *> Nodes;
  Nodes.reserve(Call.size());
  for (const Argument &Part : Call.Arguments)
    Nodes.push_back(Part.Value.get());
  std::vector<Value> Parts = evaluateAll(L, Nodes);
  const bool AddsOneItem = Parts.size() == 2 && Parts[1].Is == Value::List &&
                           Parts[1].Items.size() == 1 && Parts[1].Names[0].empty();
  if (AddsOneItem && fillsInPlace(L, Assignment, Parts[0])) {
    storeItem(L, Assignment, Parts[0], std::nullopt, Parts[1].Items[0]);
    return true;
  }
  std::vector<Actual> Operands;
  Operands.reserve(Parts.size());
  for (const Value &Part : Parts)
    Operands.push_back({.Known = Part});
  const Key Name{L.Active, Variable};
  Scoped Current(L.Walk.Current, Call.Owner->IsPrelude ? L.Walk.Current : &Call);
  const Value Whole = nativeOrGeneric(L, *findBuiltin(Call.Name), Operands, [&] {
    if (Parts[0].Is == Value::Boxed && Parts[1].Is == Value::List)
      Parts[0] = asItems(L, Parts[0]);
    unifyKinds(L, Parts);
    if (llvm::any_of(Parts, [](const Value &Part) { return static_cast<bool>(Part.Size.Names); })) {
      const auto Own = L.Now.Variables.find(Name);
      const bool IsGrowing = Own != L.Now.Variables.end() && Own->second.HasGrowingNames;
      return appendWithNames(L, Name, IsGrowing ? Value(Own->second) : Parts[0],
                             llvm::ArrayRef(Parts).drop_front());
    }
    Store(L, {Name, pointAfter(Assignment)}, Parts[0]).append({Parts.begin() + 1, Parts.end()});
    if (Parts.back().Like)
      L.Now.Variables.at(Name).Like = listOf(L, Parts.back().Like->Items, Parts[0].Like);
    return L.Now.Variables.at(Name);
  });
  assignVariable(L, Name, Whole);
  return true;
}

} // namespace rcc
