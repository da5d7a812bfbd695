#include "frontend/lower/Stencils.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Scalars.h"

namespace rcc {
namespace {

struct Stencil : Window {
  /// One nest of loops, which becomes one kernel.
  void fillByCell() {
    forEachPosition(L, Whole, true, [&](Position At) {
      const Val Row = B.subtract(At.Row, Top), Column = B.subtract(At.Column, Left);
      auto IsBelow = [&](Val Index, Val Count) {
        return B.both(B.lessEqual(B.index(0), Index), B.less(Index, Count));
      };
      const Val Index = indexOf(At.Row, At.Column);
      const Val IsInside = B.both(IsBelow(Row, Selected.Rows), IsBelow(Column, Selected.Columns));
      auto Stored = [&](Val Item) { return represent(B, Item, ir::pointeeOf(Fresh.Data.type())); };
      auto Inner = [&](Val Number) { return B.narrow(Number, Range::lengths()); };
      B.store(
          Fresh.Data, Index,
          B.choose(
              IsInside,
              [&] { return Stored(Source(positionIn(B, Selected, Inner(Row), Inner(Column)))); },
              [&] { return Stored(elementAt(B, Old, linear(Index))); }));
    });
  }

  /// The border and the inside, each in loops without a branch.
  void fillInRuns() {
    auto Keep = [&](Val From, Val To) {
      Val Count = B.narrow(B.subtract(To, From), Range::lengths());
      if (!Count.is(0))
        emitLoop(L, Count, [&](Val Step) {
          Val Index = B.add(From, Step);
          storeElement(B, Fresh, Index, elementAt(B, Old, linear(Index)));
        }).WhySerial = why::CopiesBorder;
    };
    auto StartOf = [&](Val Column) { return B.multiply(Column, Whole.Rows); };
    Keep(B.index(0), StartOf(Left));
    forEachIndex(L, Selected.Columns, [&](Val Column) {
      Val Start = StartOf(B.add(Left, Column));
      Keep(Start, B.add(Start, Top));
      forEachIndex(L, Selected.Rows, [&](Val Row) {
        storeElement(B, Fresh, indexOf(B.add(Top, Row), B.add(Left, Column)),
                     Source(positionIn(B, Selected, Row, Column)));
      });
      Keep(B.add(B.add(Start, Top), Selected.Rows), B.add(Start, Whole.Rows));
    });
    Keep(StartOf(B.add(Left, Selected.Columns)), Whole.Length);
  }

  Val indexOf(Val Row, Val Column) {
    return Whole.Columns.is(1) ? Row : B.cell(Row, Column, Whole.Rows);
  }

  Lowering &L;
  ir::Builder &B;
  const Storage &Fresh;
  const Value &Old;
  llvm::function_ref<Val(Position)> Source;
};

} // namespace

void rebuild(Lowering &L, const Storage &Fresh, const Value &Old, const Window &Inside,
             llvm::function_ref<Val(Position)> Source) {
  Stencil Work{Inside, L, L.B, Fresh, Old, Source};
  L.Options.ForDevice ? Work.fillByCell() : Work.fillInRuns();
}

} // namespace rcc
