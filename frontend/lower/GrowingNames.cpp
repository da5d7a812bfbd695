// GrowingNames.cpp: names are otherwise never computed, so R would copy them all at each step.
//
//   for (k in keys) found <- c(found, x[k])
//
// Only a variable is ever held in this way. If the loop needs the names themselves, it is lowered
// again with a generic `c()`.
#include "frontend/lower/GrowingNames.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Scalars.h"

namespace rcc {

bool mayGrowNames(const Value &V) {
  const Labels &Names = V.Size.Names;
  return V.HasGrowingNames ||
         (V.Is == Value::Array && !V.isList() && V.Size.rank() == 0 &&
          V.Tag.Bounds.Low >= RCC_NULL && (!Names || Names.Is == Labels::OfVector));
}

Value withGrowingNames(Lowering &L, const Value &V) {
  if (V.HasGrowingNames)
    return V;
  ir::Builder &B = L.B;
  Value Bare = completed(L, V);
  Bare.Size.Names = {};
  const Value Own = labelsAlong(L, V.Size, 0);
  const Val Length = lengthOf(B, V);
  const Val HasAny = B.both(B.less(B.index(RCC_NULL), Own.Tag), B.less(B.index(0), Length));
  const Value Names = computed(L, RCC_STRING, {Length}, [&](Position Where) {
    return B.choose(
        HasAny, [&] { return elementAt(B, Own, Where); }, [&] { return emptyString(B); });
  });
  return {.Is = Value::List,
          .HasGrowingNames = true,
          .Items = {Bare, Names, scalar(B, HasAny, RCC_LOGICAL)},
          .Names = {"elements", "names", "has_names"}};
}

Value elementsOfGrowing(const Lowering &L, const Key &Name, const Value &Record) {
  Value Vector = Record.Items[0];
  Vector.Size.Names = {.Is = Labels::Unknown, .Lost = L.Seen.NamedAppends.at(Name)};
  return Vector;
}

void settleNames(Lowering &L, const Node &Loop) {
  const Point *Around = Loop.Before->Loop;
  Scoped Current(L.Walk.Current, &Loop);
  int Role = TypeSite::FirstOperand;
  for (auto &[Name, Held] : L.Now.Variables) {
    if (!Held.HasGrowingNames || Name.Frame != L.Active ||
        (Around && Around->Live.contains(Name.Name)))
      continue;
    TypeProfile Form = profileOf(Held.Items[0]);
    Form = {.Type = Form.Type, .HasLabels = true, .MayBeNull = Form.MayBeNull};
    Held = specialised(L, boxed(L, Value(Held)), Role++, {Form});
  }
}

} // namespace rcc
