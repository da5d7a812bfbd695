#include "frontend/lower/Representation.h"

#include "frontend/lower/Boxes.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Kinds.h"
#include "frontend/lower/Phi.h"
#include "frontend/lower/Records.h"

namespace rcc {

Representation commonRepresentation(Lowering &L, const Value &A, const Value &B) {
  if (!(A.isList() || B.isList()) || !isBoxable(A) || !isBoxable(B))
    return Representation::AsGiven;
  if ((isOfItems(A) || isOfItems(B)) && mayBeItems(L, A) && mayBeItems(L, B))
    return Representation::Items;
  if ((A.Is == Value::List && B.isBoxedInput()) || (A.isBoxedInput() && B.Is == Value::List))
    if (const std::optional<Value> One = asRecord(L, A), Other = asRecord(L, B);
        One && Other && One->Names == Other->Names)
      return Representation::Record;
  return Representation::Boxed;
}

void changeRepresentation(Lowering &L, const Key &Name, Representation Wanted) {
  if (Wanted == Representation::AsGiven)
    return;
  const Value Held = incomingValue(L, Name);
  std::optional<Value> Changed;
  if (Wanted == Representation::Record)
    Changed = asRecord(L, Held);
  else if (Wanted == Representation::Items && mayBeItems(L, Held))
    Changed = asItems(L, Held);
  else if (Wanted == Representation::Boxed && (Held.Is != Value::Boxed || Held.isBoxedInput()))
    Changed = asBoxed(L, Held);
  if (Changed)
    L.Now.Variables[Name] = *Changed;
}

} // namespace rcc
