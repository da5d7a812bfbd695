// Dictionaries.cpp: looks names up in a hash table of the host's, and adds to it.
//
//   if (is.na(counts[word])) counts[word] <- 1L else counts[word] <- counts[word] + 1L
//
// The vector's names stay one number, as in Labels.cpp. The host gives it a source that can grow.
#include "frontend/lower/Dictionaries.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Subscripts.h"
#include "rt_headers/rcc_string.h"

namespace rcc {

using ir::Builder;

Val findLabel(Lowering &L, Val First, Val Count, Val Name, bool IsSubscript) {
  return askOfStrings(L, rt::FindLabel, {L.task(), First, Count, Name, L.B.boolean(IsSubscript)},
                      ir::IntMax);
}

// A few parameters, or names that are written in the code, are more likely to be those of a record.
bool isDictionary(const Lowering &L, const Shape &Size, const Value &Keys) {
  const bool IsWritten = Keys.Is == Value::String;
  if ((!IsWritten && (Keys.Is != Value::Array || Keys.widestType() != RCC_STRING)) ||
      Keys.Size.rank() > 0 || Size.rank() > 0 || (Size.Names && Size.Names.Is != Labels::OfVector))
    return false;
  return !Size.Names || !L.mayAssume(Assumption::InBounds) ||
         (!IsWritten && Size.Length.constant().value_or(0) <= 1);
}

Value positionsOfKeys(Lowering &L, const Shape &Size, const Value &Keys) {
  Builder &B = L.B;
  Value Positions = mapElements(
      L, {asVector(L, Keys)}, B.index(RCC_INTEGER),
      [&L, &B, First = firstLabel(B, Size.Names, 0),
       Count = Size.Length](llvm::ArrayRef<Val> Items) {
        const Val Found = findLabel(L, First, Count, Items[0], /*IsSubscript=*/true);
        return B.narrow(B.select(B.equal(Found, 0), B.add(Count, 1), Found), {1, ir::IntMax + 1});
      });
  Positions.MayBePastEnd = true;
  return Positions;
}

Val labelOrMissing(Lowering &L, const Shape &Size, Val Index) {
  Builder &B = L.B;
  const Val First = firstLabel(B, Size.Names, 0);
  const Val Own = B.add(First, B.multiply(Index, B.index(RCC_LABEL_SOURCES)));
  const Val Missing = askOfStrings(L, rt::MissingLabel, L.task(), RCC_LABEL_SOURCES);
  const Val Label = B.select(B.less(Index, Size.Length), Own, Missing);
  return B.narrow(B.select(B.equal(First, 0), B.index(0), Label), {0, ir::WholeMax});
}

Labels labelsWithKey(Lowering &L, const Shape &Size, Val Index, Val Key) {
  Builder &B = L.B;
  const Val First = firstLabel(B, Size.Names, 0);
  return vectorLabels(B.choose(
      B.less(Index, Size.Length), [&] { return First; },
      [&] {
        requireRoom(L);
        const Val Source = {B.effect(rt::AddLabel, {L.task(), First, Size.Length, Key}).Def,
                            {-1, RCC_LABEL_SOURCES}};
        L.guard(B.less(B.index(0), Source), why::TextNeedsR);
        return B.narrow(Source, {1, RCC_LABEL_SOURCES});
      }));
}

Val asLabels(Lowering &L, const Value &Table) {
  const ir::Op *Source = Table.Data->isWholeStorage() ? Table.Data->Store->Data.Def : nullptr;
  if (Source && Source->Symbol == rt::Labels)
    return {Source->Operands[1], {0, ir::WholeMax}};
  return labelsFromStrings(L, Table).First;
}

} // namespace rcc
