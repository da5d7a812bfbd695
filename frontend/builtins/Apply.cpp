// Apply.cpp: sapply(), vapply() and apply() as loops around their inlined function.
//
// The type and length of the function's results are only known once its body has been lowered, so
// the allocation of the whole result is put in front of the loop after the fact.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Loops.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

class Collector {
public:
  Collector(Lowering &L, const Invocation &Call) : L(L), B(L.B), Call(Call), Extra(Call.Dots) {
    if (Call.Row.Name == "vapply")
      Prototype = requireType(L, Call["FUN.VALUE"]);
    if (Prototype && Prototype->Size.isMatrix())
      L.giveUp("passes vapply() a matrix as its prototype");
    for (Actual &Given : Extra)
      Given.Known =
          Call.Call.Does.SuperAssigns ? snapshotOf(L, Given.Known) : completed(L, Given.Known);
  }

  /// Calls the function on `Piece(X, index)` for each index below `Count`.
  Value run(const Value &X, Val Count, llvm::function_ref<Value(const Value &, Val)> Piece) {
    if (!Prototype)
      L.guard(B.less(B.index(0), Count), "applies a function to nothing");
    // As a variable, `X` keeps its elements when the function assigns to the original.
    const Key Hidden{L.Active, "", Key::Sequence, Call.Call.Id};
    L.Now.Variables[Hidden] = X;
    lowerIterations(L, Call.Call, Count, [&](Val Index) {
      Results = nullptr;
      std::vector<Actual> Actuals = {{.Known = Piece(L.Now.Variables.at(Hidden), Index)}};
      llvm::append_range(Actuals, Extra);
      keep(requireNumbers(L, callFunction(L, Call.Call, Call["FUN"], std::move(Actuals))), Index,
           Count);
    });
    L.Now.Variables.erase(Hidden);
    if (!Results)
      L.giveUp("applies a function that the fast version cannot finish");
    return inMemory(B, Results, Widest ? B.read(Widest, Tag.Bounds) : Tag, Size);
  }

private:
  void keep(const Value &Result, Val Index, Val Count) {
    Val Each = Prototype ? Prototype->Size.Length : Result.Size.Length;
    Tag = Prototype ? Prototype->Tag : Result.Tag;
    L.guard(B.both(B.lessEqual(Result.Tag, Tag), B.equal(Result.Size.Length, Each)),
            "has a result that does not match its prototype");
    ir::Block *Iteration = B.current();
    while (!Iteration->Repeats)
      Iteration = Iteration->Parent;
    if (Iteration->contains(*Each.Def))
      L.giveUp("applies a function whose results may differ in length");
    {
      Builder::Inside Before(B, Iteration->Parent);
      prepare(Each, Count);
    }
    if (Widest)
      B.write(Widest, B.max(B.read(Widest, Tag.Bounds), Result.Tag));
    forEachIndex(L, Each, [&](Val Row) {
      storeElement(B, *Results, Each.is(1) ? Index : B.cell(Row, Index, Each),
                   elementAt(B, Result, linear(Row)));
    });
    markComputed(L, Result);
  }

  void prepare(Val Each, Val Count) {
    Each.Bounds = Each.constant() ? Each.Bounds : Range{-ir::WholeMax, ir::WholeMax};
    if (!Each.is(1))
      L.guard(isWithin(B, Each, {2, ir::IntMax}),
              "applies a function whose results have one element or none");
    Size = Each.is(1) ? Shape{Count} : matrixShape(L, B.narrow(Each, Range::lengths()), Count);
    Results = allocate(L, static_cast<rcc_type>(Tag.Bounds.High), Size.Length);
    Widest = Tag.constant() ? nullptr : B.variable(Type::Index, "widest_type");
    if (Widest)
      B.write(Widest, B.index(Tag.Bounds.Low));
  }

  Lowering &L;
  Builder &B;
  const Invocation &Call;
  std::vector<Actual> Extra;
  std::optional<Value> Prototype;
  Storage *Results = nullptr;
  Shape Size;
  Val Tag;
  ir::Op *Widest = nullptr; ///< The widest type so far, if results differ in type.
};

} // namespace

Value lowerSapply(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Call.forbid({"simplify"});
  if (Call.has("USE.NAMES"))
    requireFlag(L, Call["USE.NAMES"]);
  Value X = Call.numbers("X");
  return Collector(L, Call).run(
      reshape(L, X, {X.Size.Length}), X.Size.Length, [&](const Value &Items, Val Index) {
        return registers(B, {elementAt(B, Items, linear(Index))}, Items.Tag, {B.index(1)});
      });
}

Value lowerApply(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Call.forbid({"simplify"});
  Value X = Call.numbers("X");
  Val Margin = requireCount(L, Call["MARGIN"]);
  if (!X.Size.isMatrix() || !(Margin.is(1) || Margin.is(2)))
    L.giveUp("calls apply() other than on a matrix with a constant margin");
  L.guard(B.less(B.index(0), X.Size.Length), "applies a function to nothing");
  return Collector(L, Call).run(
      X, Margin.is(1) ? X.Size.Rows : X.Size.Columns, [&](const Value &Matrix, Val Index) {
        Value One = scalar(B, B.add(Index, 1), RCC_INTEGER), All{.Is = Value::Missing};
        return subsetMatrix(L, Matrix, Margin.is(1) ? One : All, Margin.is(1) ? All : One, true);
      });
}

} // namespace rcc
