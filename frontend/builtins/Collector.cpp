// Collector.cpp: the loop of an apply function, and the vector, matrix or list of its results.
//
// The type and length of the function's results are only known once its body has been lowered, so
// the allocation of the whole result is put in front of the loop after the fact.
#include "frontend/builtins/Collector.h"

#include "frontend/lower/Boxes.h"
#include "frontend/lower/Dimensions.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Loops.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

bool givesList(const Invocation &Call) {
  return Call.Row.has(trait::GivesList) || Call.WhyReplayed;
}
/// Inside unlist(), no list is made if all results have one length.
bool keepsList(const Invocation &Call) {
  return Call.WhyReplayed || (givesList(Call) && !consumerOf(Call, "unlist", 0));
}

/// Whether the names of the first result become those of the rows.
bool labelsRows(const Invocation &Call) { return Call.Row.has(trait::NamesRows); }

class Collector {
public:
  Collector(Lowering &L, const Invocation &Call) : L(L), B(L.B), Call(Call) {
    if (Call.Row.Name == "vapply" && !Call.WhyReplayed)
      Prototype = withKnownType(L, Call["FUN.VALUE"]);
    if (Prototype && Prototype->Size.rank() > 0)
      L.giveUp(why::ArrayPrototype);
  }

  Value run(Val Count, llvm::function_ref<Value(Val)> Produce) {
    if (keepsList(Call))
      requireRoom(L);
    else if (!Prototype && !Call.Row.has(trait::Selects | trait::GivesList))
      require(B.less(B.index(0), Count), why::AppliesToNothing);
    Reason WhyNone = why::AppliedCannotFinish;
    lowerIterations(L, Call.Call, Count, [&](Val Index) {
      Results = nullptr;
      const Value Result = Produce(Index);
      try {
        keep(asElementsOfResult(Result), Index, Count);
      } catch (const Unsupported &Problem) {
        WhyNone = Problem.Why;
        throw;
      }
    });
    // A recursion is first lowered without its own calls, and may well end where there are none.
    if (!Results && keepsList(Call) && !L.Recursions.empty())
      return asItems(L, {.Is = Value::List});
    if (!Results)
      L.giveUp(WhyNone);
    Value Whole = inMemory(B, Results, Widest ? B.read(Widest, Tag.Bounds) : Tag, Size);
    if (givesList(Call) && !isOfItems(Whole))
      Whole = keepsList(Call) ? boxedColumns(Whole, Count) : asVector(L, Whole);
    if (!keepsList(Call) && givesList(Call) && !isOfItems(Whole))
      Whole.Tag = B.select(B.equal(Count, 0), B.index(RCC_NULL), Whole.Tag);
    Whole.Like = isOfItems(Whole) ? listOf(L, Like) : nullptr;
    if (Prototype && Prototype->Size.Names)
      Names = Prototype->Size.Names;
    // Without a result to look at, vapply() has only its prototype's names.
    else if (Prototype && Names)
      require(B.less(B.index(0), Count), why::AppliesToNothing);
    if (Names && Prototype && Call.has("USE.NAMES"))
      Whole.Size.Names = {Labels::Unknown};
    else if (Names && (!Prototype || Size.isMatrix()))
      Whole.Size.Names = Size.isMatrix() && Names.Is == Labels::OfVector && Names.First.constant()
                             ? matrixLabels(Names.First, B.index(0))
                             : Labels{Labels::Unknown};
    return Whole;
  }

private:
  void require(Val Condition, const Reason &Why) { L.guard(Condition, Why, Assumption::Native); }

  ir::Block *iteration() const {
    ir::Block *Iteration = B.current();
    while (!Iteration->Repeats)
      Iteration = Iteration->Parent;
    return Iteration;
  }

  /// Numbers that are all alike are made into objects afterwards, so that threads can compute them.
  bool fitsMatrix(const Value &Result) const {
    if (Result.Is != Value::Array || Result.Tag.Bounds.Low <= RCC_NULL || isOfItems(Result))
      return false;
    if (!keepsList(Call))
      return !iteration()->contains(*Result.Size.Length.Def) && !Result.Size.Length.is(0);
    return Result.Tag.constant() && Result.Size.Length.constant().value_or(0) > 0 &&
           Result.Size.rank() == 0 && !Result.Size.Names;
  }

  /// Results that are boxed for want of a profile get one here.
  Value asResult(const Value &Given) {
    if (Given.Is != Value::Boxed || Given.isBoxedInput())
      return Given;
    const Value Typed = specialised(L, objectOf(L, Given), TypeSite::Collected);
    if (Typed.Is == Value::Boxed &&
        (Given.Like || L.Options.Types.contains({L.Walk.Current, TypeSite::Collected})))
      L.giveUp(why::ItemsUnknown);
    return numberIfBoxed(L, Typed);
  }

  Value asElementsOfResult(const Value &Given) {
    Like = guessFrom(L, Given);
    if (!keepsList(Call) && !labelsRows(Call))
      requireBare(L, Given);
    if (givesList(Call) && !fitsMatrix(Given))
      return scalar(B, boxed(L, Given), RCC_LIST);
    Value Result = requireAtomic(L, asResult(Given));
    if (Result.Size.Names.HasOthers)
      requireBare(L, Result);
    Names = std::exchange(Result.Size.Names, {});
    return Result.widestType() > RCC_DOUBLE ? withKnownType(L, Result) : Result;
  }

  Value boxedColumns(const Value &Whole, Val Count) {
    Scoped Checkpoints(L.Loop.HasCheckpoints, false);
    Val Each = Size.isMatrix() ? Size.Rows : B.index(1);
    return computed(L, RCC_LIST, {Count}, [&](Position Where) {
      return boxed(L, inMemory(B, Whole.Data->Store, Tag, {Each}, B.multiply(Where.Linear, Each)));
    });
  }

  void keep(const Value &Result, Val Index, Val Count) {
    Val Each = Prototype ? Prototype->Size.Length : Result.Size.Length;
    Tag = Prototype ? Prototype->Tag : Result.Tag;
    require(B.both(Tag.Bounds.High > RCC_DOUBLE ? B.equal(Result.Tag, Tag)
                                                : B.lessEqual(Result.Tag, Tag),
                   B.equal(Result.Size.Length, Each)),
            why::PrototypeMismatch);
    ir::Block *Iteration = iteration();
    if (Iteration->contains(*Each.Def))
      L.giveUp(why::ResultLengthsDiffer);
    {
      Builder::Inside Before(B, Iteration->Parent);
      prepare(Each, Count);
      if (!Call.WhyReplayed && keepsExtents(Call) && Result.Size.rank() > 0 && !Each.is(1))
        stack(Result.Size.extents(), Count, *Iteration);
    }
    if (Widest)
      B.write(Widest, B.max(B.read(Widest, Tag.Bounds), Result.Tag));
    forEachIndex(L, Each, [&](Val Row) {
      storeElement(B, *Results, Each.is(1) ? Index : B.cell(Row, Index, Each),
                   elementAt(B, Result, linear(Row)));
    });
    markComputed(L, Result);
    if (Tag.Bounds.High >= RCC_STRING)
      L.Loop.Collected = inMemory(B, Results, Tag, {B.multiply(B.add(Index, 1), Each)});
  }

  /// Gives the whole one more dimension than each result has.
  void stack(std::vector<Val> Extents, Val Count, const ir::Block &Iteration) {
    for (Val &Extent : Extents) {
      if (Iteration.contains(*Extent.Def))
        L.giveUp(why::ResultLengthsDiffer);
      Extent.Bounds = Extent.constant() ? Extent.Bounds : Range::lengths();
    }
    if (Extents.size() >= RCC_MOST_DIMENSIONS)
      Call.forbid({"simplify"});
    Extents.push_back(Count);
    Size = shapeOf(B, Size.Length, Extents);
  }

  void prepare(Val Each, Val Count) {
    Each.Bounds = Each.constant() ? Each.Bounds : Range{-ir::WholeMax, ir::WholeMax};
    if (!Each.is(1))
      require(isWithin(B, Each, {2, ir::IntMax}), why::ResultsShort);
    Size = Each.is(1) ? Shape{Count} : matrixShape(L, B.narrow(Each, Range::lengths()), Count);
    Results = allocate(L, static_cast<rcc_type>(Tag.Bounds.High), Size.Length);
    Widest = Tag.constant() ? nullptr : B.variable(Type::Index, "widest_type");
    if (Widest)
      B.write(Widest, B.index(Tag.Bounds.Low));
  }

  Lowering &L;
  Builder &B;
  const Invocation &Call;
  std::optional<Value> Prototype;
  Storage *Results = nullptr;
  Shape Size;
  Val Tag;
  Guess Like;
  Labels Names;             ///< Of each result.
  ir::Op *Widest = nullptr; ///< The widest type so far, if results differ in type.
};

} // namespace

bool keepsExtents(const Invocation &Call) {
  return Call.Row.Name == "sapply" && Call.has("simplify") &&
         Call["simplify"].Is == Value::String && Call["simplify"].Text == "array";
}

Value collect(Lowering &L, const Invocation &Call, Val Count,
              llvm::function_ref<Value(Val)> Produce) {
  return Collector(L, Call).run(Count, Produce);
}

} // namespace rcc
