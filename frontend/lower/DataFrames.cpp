#include "frontend/lower/DataFrames.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Strings.h"

#include "llvm/ADT/Sequence.h"

namespace rcc {

Val countRows(Lowering &L, const Value &Frame) {
  ir::Builder &B = L.B;
  const Value *Names = attributeOf(Frame, "row.names");
  if (Names && Names->Means == Output::RowNames)
    return Names->Items[1].Size.Length;
  if (Frame.Is == Value::Attributed && (!Names || Names->Is != Value::Boxed))
    L.giveUp(why::FrameSubscripts);
  const Value &Holder = Names ? *Names : Frame;
  // That of an input is found in front of all loops, which it would keep off lanes and threads.
  const ir::Builder::Inside Place(B, Holder.isBoxedInput() ? B.Code.Prologue : B.current(),
                                  Holder.isBoxedInput());
  const Val Object = objectOf(L, Holder);
  return B.call(rt::CountRows,
                Names ? Object
                      : B.call(rt::Attribute, {Object, referenceTo(L, {.Text = "row.names"})}),
                Range::lengths());
}

llvm::SmallVector<std::size_t> columnsAt(Lowering &L, const Value &Columns, const Value &Which) {
  llvm::SmallVector<std::size_t> Chosen;
  if (Columns.Is != Value::List || Which.Size.rank() > 0)
    L.giveUp(why::FrameSubscripts);
  if (Which.Is == Value::Missing || (Which.has(Elements::Registers) && Which.isScalar() &&
                                     Which.Tag.is(RCC_LOGICAL) && Which.Data->Items[0].is(1)))
    return llvm::to_vector_of<std::size_t>(llvm::seq(Columns.Items.size()));
  auto Add = [&](const Value &Key) {
    const std::optional<std::size_t> Field = fieldAt(L, Columns, Key);
    if (!Field || llvm::is_contained(Chosen, *Field))
      L.giveUp(why::FrameSubscripts);
    Chosen.push_back(*Field);
  };
  if (const std::optional<std::vector<std::string>> Names = textsOf(L, Which))
    for (const std::string &Name : *Names)
      Add({.Is = Value::String, .Text = Name});
  else if (Which.has(Elements::Registers))
    for (const Val Item : Which.Data->Items)
      Add(registers(L.B, {Item}, Which.Tag, {L.B.index(1)}));
  if (Chosen.empty())
    L.giveUp(why::FrameSubscripts);
  return Chosen;
}

Value requireColumn(Lowering &L, const Value &Column, Val Rows) {
  const Value Inside = requireAtomic(L, Column.inside());
  if (Inside.Size.rank() > 0 || Inside.Size.Names)
    L.giveUp(why::FrameSubscripts);
  L.guard(L.B.equal(Inside.Size.Length, Rows), why::ColumnLength);
  return Inside;
}

Value asColumn(Lowering &L, const Value &New, Val Rows) {
  if (New.Is != Value::String && (!New.isScalar() || New.isList() || New.Size.Names)) {
    requireColumn(L, New, Rows);
    return completed(L, New);
  }
  const Value One = requireAtomic(L, New);
  L.guard(L.B.less(L.B.index(0), Rows), why::ColumnLength);
  return filled(L, requireElement(L, One), One.Tag, {Rows});
}

} // namespace rcc
