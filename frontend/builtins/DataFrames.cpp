// DataFrames.cpp: stands in for R's methods that read a data frame. ObjectStores.cpp has the
// stores.
//
//   d[i, "x"]        # one element of a column
//   d[rows, ]        # a record of the selected elements, whose row names are only made for R
#include "frontend/lower/DataFrames.h"

#include "frontend/builtins/Objects.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {
namespace {

Value subscripted(const Invocation &Call, std::string_view Operator, const Value &X,
                  const Value &Which) {
  return callFunction(Call.L, Call.Call, {.Is = Value::Closure, .Row = findBuiltin(Operator)},
                      {{.Known = X}, {.Known = Which}});
}

bool isOneName(const Value &V) {
  return V.Is == Value::String || (V.isScalar() && V.widestType() == RCC_STRING);
}

Value columnOf(const Invocation &Call, const Value &Which) {
  Lowering &L = Call.L;
  if (!selectsOne(Which) && !isOneName(Which))
    L.giveUp(why::FrameSubscripts);
  const Value Frame = Call["x"];
  Value Columns = bare(L, Frame, shapeOf(Call, Frame));
  if (selectsOne(Which) && positionOf(L, Which).constant())
    Columns = asRecord(L, Columns).value_or(Columns);
  return subscripted(Call, "[[", Columns, Which);
}

Value rowsOf(const Invocation &Call, const Value &Column, const Value &Rows) {
  Lowering &L = Call.L;
  const Value &Inside = Column.inside();
  if (Rows.Is != Value::Array || Rows.widestType() > RCC_DOUBLE || Rows.Size.rank() > 0 ||
      (Inside.Is != Value::Array && Inside.Is != Value::String) || Inside.Size.rank() > 0)
    L.giveUp(why::FrameSubscripts);
  return subscripted(Call, "[", requireNotNull(L, Column), Rows);
}

Value someRows(const Invocation &Call, const Value &Rows, const Value &Which, bool Drops) {
  Lowering &L = Call.L;
  ir::Builder &B = L.B;
  Value Frame = opened(L, Call["x"], shapeOf(Call, Call["x"]));
  Value &Columns = Frame.Items[0];
  Value Some{.Is = Value::List};
  for (const std::size_t Each : columnsAt(L, Columns, Which)) {
    Some.Names.push_back(Columns.Names[Each]);
    Some.Items.push_back(Columns.Items[Each]);
  }
  Columns = Some;
  if (Columns.Items.size() < (Drops ? 2U : 1U) || Rows.Is != Value::Array || Rows.Size.rank() > 0)
    L.giveUp(why::FrameSubscripts);
  const Val Count = countRows(L, Frame);
  Value Chosen = Rows;
  Chosen.Size.Names = {};
  const Value Positions = completed(L, selectPositions(L, Chosen, Count));
  const Value Numbers =
      completed(L, callBuiltin(L, "+", {Positions, scalar(B, B.index(1), RCC_INTEGER)}));
  for (Value &Column : Columns.Items) {
    requireColumn(L, Column, Count);
    Column = completed(L, rowsOf(Call, Column, Numbers));
  }
  Value Names{.Is = Value::List,
              .Means = Output::RowNames,
              .Items = {*attributeOf(Frame, "row.names"), Numbers},
              .Names = {"", ""}};
  // Other attributes are lost with a choice of columns.
  const Value Rest =
      Which.Is != Value::Missing
          ? Columns
          : withAttribute(L, withClasses(L, Frame, {}), "row.names", voidValue(B, RCC_NULL));
  return withClasses(L, withAttribute(L, Rest, "row.names", Names), Frame.Class->Classes);
}

} // namespace

Value lowerFrameSubset(Lowering &L, const Invocation &Call) {
  const std::vector<Value> Subscripts = Call.unnamedDots();
  const Val Drops = requireFlag(L, Call["drop"]);
  if (Subscripts.size() != 2 || !Drops.constant())
    L.giveUp(why::FrameSubscripts);
  const Value &Rows = Subscripts[0], &Which = Subscripts[1];
  if (Drops.is(0) || (!selectsOne(Which) && !isOneName(Which)))
    return someRows(Call, Rows, Which, Drops.is(1));
  Value Column = requireNotNull(L, columnOf(Call, Which));
  if (Rows.Is == Value::Missing)
    return Column;
  return forEachShape(
      L, Column, TypeSite::Dispatch, ownOutcome, [&](const Value &Known, const ObjectShape &Shape) {
        return rowsOf(Call, Shape.isObject() ? opened(L, Known, Shape) : bare(L, Known, Shape),
                      Rows);
      });
}

Value lowerFrameElement(Lowering &L, const Invocation &Call) {
  const std::vector<Value> Subscripts = Call.unnamedDots();
  if (Subscripts.empty() || Subscripts.size() > 2 ||
      (Subscripts.size() == 2 && !selectsOne(Subscripts[0])))
    L.giveUp(why::FrameSubscripts);
  const Value Column = columnOf(Call, Subscripts.back());
  return Subscripts.size() == 1 ? Column
                                : subscripted(Call, "[[", requireNotNull(L, Column), Subscripts[0]);
}

Value lowerFrameDim(Lowering &L, const Invocation &Call) {
  ir::Builder &B = L.B;
  const Value Frame = Call["x"];
  const Value Count = callBuiltin(L, "length", bare(L, Frame, shapeOf(Call, Frame)));
  return registers(B, {countRows(L, Frame), requireScalar(L, Count)}, B.index(RCC_INTEGER),
                   {B.index(2)});
}

} // namespace rcc
