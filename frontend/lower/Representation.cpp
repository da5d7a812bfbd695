#include "frontend/lower/Representation.h"

#include "frontend/lower/Boxes.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/GrowingNames.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Kinds.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Phi.h"
#include "frontend/lower/Records.h"

namespace rcc {
namespace {

/// `V`, with its inputs taken apart as far as they are records.
Value withRecords(Lowering &L, const Value &V, int Depth = 3) {
  Value Record = Depth > 0 && !isFilled(L, V) ? asRecord(L, V).value_or(V) : V;
  if (const ObjectShape *Shape = Depth > 0 && V.isBoxedInput() ? knownShape(L, V) : nullptr;
      Shape && Shape->Is == ObjectShape::List)
    Record = opened(L, V, *Shape);
  if (Record.hasFields())
    for (Value &Field : Record.Items)
      Field = withRecords(L, Field, Depth - 1);
  return Record;
}

bool haveSameFields(const Value &A, const Value &B) {
  if (!A.hasFields() || !B.hasFields())
    return !A.hasFields() && !B.hasFields();
  return std::tie(A.Is, A.Class, A.Names) == std::tie(B.Is, B.Class, B.Names) &&
         llvm::equal(A.Items, B.Items, haveSameFields);
}

bool hasInput(const Value &V) { return V.isBoxedInput() || llvm::any_of(V.Items, hasInput); }

} // namespace

Representation commonRepresentation(Lowering &L, const Value &A, const Value &B) {
  if (!isBoxable(A) || !isBoxable(B))
    return Representation::AsGiven;
  auto AreRecords = [&] {
    return (A.hasFields() || B.hasFields()) && (hasInput(A) || hasInput(B)) &&
           haveSameFields(withRecords(L, A), withRecords(L, B));
  };
  if (A.Is == Value::Attributed || B.Is == Value::Attributed)
    return AreRecords() ? Representation::Record : Representation::Boxed;
  if (A.HasGrowingNames != B.HasGrowingNames)
    return mayGrowNames(A) && mayGrowNames(B) ? Representation::GrowingNames
                                              : Representation::Boxed;
  if (!A.isList() && !B.isList())
    return L.mayAssume(Assumption::Alike) ? Representation::AsGiven : Representation::Boxed;
  if ((isOfItems(A) || isOfItems(B)) && mayBeItems(L, A) && mayBeItems(L, B))
    return Representation::Items;
  return AreRecords() ? Representation::Record : Representation::Boxed;
}

void giveUpMeeting(const Lowering &L, const Reason &Why) {
  if (L.isRepeated() && L.mayAssume(Assumption::Alike) && !L.Lazy.EagerCall)
    throw Unsupported{Why, L.Walk.Current, L.Walk.Statement, {L.Walk.Current, Assumption::Alike}};
  L.giveUp(Why);
}

void changeRepresentation(Lowering &L, const Key &Name, Representation Wanted) {
  if (Wanted == Representation::AsGiven)
    return;
  const Value Held = incomingValue(L, Name);
  std::optional<Value> Changed;
  if (Wanted == Representation::GrowingNames && mayGrowNames(Held))
    Changed = withGrowingNames(L, Held);
  else if (Wanted == Representation::Record)
    Changed = withRecords(L, Held);
  else if (Wanted == Representation::Items && mayBeItems(L, Held))
    Changed = asItems(L, Held);
  else if (Wanted == Representation::Boxed &&
           (Held.Is != Value::Boxed || Held.isBoxedInput() || Held.Means == Output::Bared))
    Changed = asBoxed(L, Held);
  if (Changed)
    L.Now.Variables[Name] = *Changed;
}

} // namespace rcc
