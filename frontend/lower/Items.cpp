#include "frontend/lower/Items.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

Value itemsOfBoxed(Lowering &L, const Value &List) {
  Builder &B = L.B;
  if (isFilled(L, List))
    L.giveUp(why::KeepsFilledList);
  const TypeProfile Bare{RCC_LIST};
  Value Items = unboxed(L, objectOf(L, List), Bare, [&](Val Holds) {
    L.guard(Holds, why::CombinesList, Assumption::BareList);
  });
  Items.Tag = B.index(RCC_LIST);
  Items.Like = contentsOf(L, List);
  return Items;
}

} // namespace

bool mayBeItems(const Lowering &L, const Value &V) {
  if (V.Means == Output::Bared)
    return false;
  if (V.isBoxedInput()) {
    const InputType &Seen = L.Result.Inputs[V.Input.value()].Expected;
    return Seen.Is == InputType::List && Seen.Labels == 0 && L.mayAssume(Assumption::BareList);
  }
  if (V.Is == Value::List)
    return V.Items.size() <= RCC_SHORT_LENGTH &&
           llvm::all_of(V.Names, std::mem_fn(&std::string::empty));
  const bool MayBeBare = !V.Like || V.Like->Fields.empty();
  return V.Is == Value::Boxed ? MayBeBare && L.mayAssume(Assumption::BareList)
                              : V.isVoid() || V.isList();
}

Value asItems(Lowering &L, const Value &V) {
  if (V.isList() ? !mayBeItems(L, V) : !V.isVoid() && (!V.isScalar() || V.Size.Names))
    L.giveUp(why::CombinesList);
  if (V.isVoid() || isOfItems(V))
    return V;
  if (V.Is == Value::Boxed)
    return itemsOfBoxed(L, V);
  const std::vector<Value> Items = V.isList() ? V.Items : std::vector{requireAtomic(L, V)};
  std::vector<Val> Objects;
  Objects.reserve(Items.size());
  for (const Value &Item : Items)
    Objects.push_back(boxed(L, Item));
  Value List = registers(L.B, Objects, L.B.index(RCC_LIST), {L.B.index(std::ssize(Objects))});
  List.Like = V.isList() ? contentsOf(L, V) : listOf(L, guessFrom(L, V));
  return List;
}

Value withoutItem(Lowering &L, const Value &List, const Value &Subscript) {
  Builder &B = L.B;
  const Value Items =
      requireNotNull(L, asItems(L, isFilled(L, List) ? requireSequence(L, List) : List));
  const Val Index = L.check(positionOf(L, Subscript), Items.Size.Length, why::OutOfBounds);
  Value Rest = lazy(L, Items.Tag, {B.narrow(B.add(Items.Size.Length, -1), Range::lengths())}, Items,
                    [&B, Items, Index](Position Where) {
                      const Val IsAfter = B.convert(B.lessEqual(Index, Where.Linear), Type::Index);
                      return elementAt(B, Items, linear(B.add(Where.Linear, IsAfter)));
                    });
  Rest = completed(L, Rest);
  Rest.Like = Items.Like;
  return Rest;
}

// An item that is NULL adds nothing, but if all are, so is the result.
Value flattened(Lowering &L, const Value &List) {
  Builder &B = L.B;
  const TypeProfile Like = guessAtItems(L, List).Type;
  if (!Like.isAtomic())
    L.giveUp(why::ItemsUnknown);
  const TypeProfile Form{.Type = Like.Type, .IsMatrix = Like.IsMatrix, .MayBeNull = true};
  auto Require = [&](Val Holds) { L.guard(Holds, why::ItemUnlike, Assumption::Native); };
  auto ForEachItem = [&](ir::Op *Total, llvm::function_ref<void(const Value &, Val)> Visit) {
    B.write(Total, B.index(0));
    forEachIndex(L, lengthOf(B, List), [&](Val Index) {
      Value Item = unboxed(L, elementAt(B, List, linear(Index)), Form, Require);
      Val Before = B.read(Total, Range::lengths());
      Visit(Item, Before);
      B.write(Total, requireLength(L, B.add(Before, Item.Size.Length)));
    });
    return B.read(Total, Range::lengths());
  };
  ir::Op *Tag = B.variable(Type::Index, "type");
  const Range Tags{RCC_NULL, Form.Type};
  B.write(Tag, B.index(RCC_NULL));
  Val Length = ForEachItem(B.variable(Type::Index, "length"), [&](const Value &Item, Val) {
    B.write(Tag, B.max(B.read(Tag, Tags), Item.Tag));
  });
  Storage *Whole = allocate(L, Form.Type, Length);
  ForEachItem(B.variable(Type::Index, "filled"), [&](const Value &Item, Val Before) {
    forEachIndex(
        L, Item.Size.Length,
        [&](Val Index) {
          storeElement(B, *Whole, B.add(Before, Index), elementAt(B, Item, linear(Index)));
        },
        false);
  });
  return inMemory(B, Whole, B.read(Tag, Tags), {Length});
}

} // namespace rcc
