// Roots.cpp: frees the roots that a loop has made, but for those that its variables still use.
//
//   for (key in keys) tree <- insert(tree, key)    # only the latest `tree` need stay
//
// What was made before the loop has an older root, and is left alone. So at the back edge, the
// variables are all that can refer to a newer one. The host decides when there are enough to
// bother.
#include "frontend/lower/Roots.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Lists.h"

namespace rcc {
namespace {

using ir::Opcode;
using ir::Type;

bool makesRoot(const ir::Op &Each) { return Each.has(ir::flag::MakesRoot); }

/// An object from before the loop may then have no other root than one that the loop has made.
bool replacesItem(const ir::Op &Each) { return Each.has(ir::flag::ReplacesItem); }

bool storesReference(const ir::Op &Each) {
  return Each.is(Opcode::Store) && Each.Operands[0]->Ty == Type::ReferencePointer;
}

/// The elements of a vector that was unboxed before the loop are as safe as they were then, unless
/// `MayBeNew`.
void spare(Lowering &L, Val Mark, const Value &V, bool MayBeNew) {
  ir::Builder &B = L.B;
  if (V.Is != Value::Array) {
    for (const Value &Item : V.Items)
      spare(L, Mark, Item, MayBeNew);
    return;
  }
  if (V.isList() && V.has(Elements::Registers))
    for (const Val Item : V.Data->Items)
      B.effect(rt::Spare, {L.task(), Item});
  else if (V.isList())
    forEachIndex(
        L, lengthOf(B, V),
        [&](Val Index) { B.effect(rt::Spare, {L.task(), elementAt(B, V, linear(Index))}); }, false);
  if (MayBeNew && V.has(Elements::Memory) && readsObject(V))
    B.when(B.less(B.index(0), lengthOf(B, V)),
           [&] { B.effect(rt::SpareElements, {L.task(), Mark, V.Data->Store->Data}); });
}

} // namespace

void releaseRoots(Lowering &L, const Node &Loop, const std::map<Key, Phi> &Carried) {
  ir::Builder &B = L.B;
  ir::Block *Iteration = B.current();
  while (!Iteration->Repeats)
    Iteration = Iteration->Parent;
  if (!ir::any(*Iteration, makesRoot))
    return;
  const bool Replaces = ir::any(*Iteration, replacesItem);
  // A string is kept alive by the vector that it was read from. The results of an apply function
  // are in no variable.
  auto IsLive = [&](const ir::Op *Read) { return Replaces || Iteration->contains(*Read); };
  auto IsLazy = [](const Value &V) { return V.has(Elements::Lazy); };
  if (llvm::any_of(L.Seen.UnboxedStrings, IsLive) ||
      llvm::any_of(llvm::make_second_range(L.Now.Variables), IsLazy) ||
      (!Loop.isLoop() && ir::any(*Iteration, storesReference)))
    return;
  Val Mark, Bytes;
  ir::Op *Survivors = nullptr;
  {
    ir::Builder::Inside Before(B, Iteration->Parent);
    Mark = B.effect(rt::CountRoots, L.task());
    Bytes = B.effect(rt::WeighRoots, L.task());
    B.write(Survivors = B.variable(Type::Index, "survivors"), B.index(0));
  }
  B.when(B.effect(rt::HasGarbage, {L.task(), Bytes, B.read(Survivors, Range::lengths())}), [&] {
    for (const auto &[Name, Held] : L.Now.Variables)
      spare(L, Mark, Held, Replaces || Carried.contains(Name));
    B.write(Survivors, B.effect(rt::ReleaseRoots, {L.task(), Mark, Bytes}));
  });
}

} // namespace rcc
