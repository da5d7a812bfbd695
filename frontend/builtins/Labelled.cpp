// Labelled.cpp: the builtins whose result is a number only in part. The prelude has that part.
//
//   isTRUE(all.equal(x, y))    # the words of a difference are not needed
//   out[i] <- quantile(x, p)   # nor is the name "50%"
//
// Where the rest could be seen, R does the work.
#include "frontend/builtins/Lower.h"

namespace rcc {

Value lowerAllEqual(Lowering &L, const Invocation &Call) {
  Value IsNear = callBuiltin(L, ".is.near", {Call["target"], Call["current"], Call["tolerance"]});
  if (!consumerOf(Call, "isTRUE", 0))
    L.guard(requireFlag(L, IsNear), why::DescribesDifference);
  return IsNear;
}

Value lowerQuantile(Lowering &L, const Invocation &Call) {
  Value Result = callBuiltin(L, ".quantile", {Call["x"], Call["probs"], Call["na.rm"]});
  if (!requireFlag(L, Call["names"]).is(0))
    Result.Size.Names = {Labels::Unknown};
  return Result;
}

Value lowerWhichCells(Lowering &L, const Invocation &Call) {
  Value X = Call.numbers("x"), Found = callBuiltin(L, ".which", X);
  Val WantsCells = requireFlag(L, Call["arr.ind"]);
  if (!X.Size.isMatrix() || WantsCells.is(0))
    return Found;
  L.guard(WantsCells, why::CellsOptionVaries);
  Value Cells = callBuiltin(L, "arrayInd", {Found, callBuiltin(L, "dim", X)});
  Cells.Size.Names = {Labels::Unknown};
  return Cells;
}

} // namespace rcc
