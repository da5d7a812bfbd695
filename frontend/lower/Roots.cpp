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

/// Whether it stores references into memory from before the loop, as an apply function collects.
bool collectsReferences(ir::Block &Iteration) {
  return ir::any(Iteration, [&](const ir::Op &Each) {
    return Each.is(Opcode::Store) && Each.Operands[0]->Ty == Type::ReferencePointer &&
           !Iteration.contains(*Each.Operands[0]);
  });
}

bool replacesString(const ir::Op &Each) { return Each.Symbol == rt::PrepareStore; }

/// Whether its elements are strings that may have no other root than one of the loop's.
bool hasLooseStrings(const Value &V) {
  return V.Is == Value::Array && V.widestType() == RCC_STRING &&
         !(V.has(Elements::Memory) && V.Data->Store->Input);
}

/// How many strings sparing it would go over.
Val countStrings(ir::Builder &B, const Value &V) {
  Val Count = hasLooseStrings(V) ? lengthOf(B, V) : B.index(0);
  for (const Value &Item : V.Items)
    Count = B.add(Count, countStrings(B, Item));
  return Count;
}

/// The strings of a value from before the loop, and the elements of a vector that was unboxed then,
/// are as safe as they were, unless `MayBeNew`.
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
  else if (V.isList() || (MayBeNew && hasLooseStrings(V)))
    forEachIndex(
        L, lengthOf(B, V),
        [&](Val Index) { B.effect(rt::Spare, {L.task(), elementAt(B, V, linear(Index))}); }, false);
  if (MayBeNew && V.has(Elements::Memory) && readsObject(V))
    B.when(B.less(B.index(0), lengthOf(B, V)),
           [&] { B.effect(rt::SpareElements, {L.task(), Mark, V.Data->Store->Data}); });
}

} // namespace

void releaseRoots(Lowering &L, const Node &Loop, const std::map<Key, Phi> &Carried,
                  const std::optional<Value> &Collected) {
  ir::Builder &B = L.B;
  ir::Block *Iteration = B.current();
  while (!Iteration->Repeats)
    Iteration = Iteration->Parent;
  if (!ir::any(*Iteration, makesRoot))
    return;
  const bool Replaces = ir::any(*Iteration, replacesItem) || ir::any(*Iteration, replacesString);
  auto MayBeNew = [&](const Key &Name) { return Replaces || Carried.contains(Name); };
  auto IsLazy = [](const Value &V) { return V.has(Elements::Lazy); };
  if (llvm::any_of(llvm::make_second_range(L.Now.Variables), IsLazy) ||
      (!Loop.isLoop() && !Collected && collectsReferences(*Iteration)))
    return;
  Val Mark, Bytes;
  ir::Op *Survivors = nullptr;
  {
    ir::Builder::Inside Before(B, Iteration->Parent);
    Mark = B.effect(rt::CountRoots, L.task());
    Bytes = B.effect(rt::WeighRoots, L.task());
    B.write(Survivors = B.variable(Type::Index, "survivors"), B.index(0));
  }
  Val Work = B.read(Survivors, Range::lengths());
  for (const auto &[Name, Held] : L.Now.Variables)
    if (MayBeNew(Name))
      Work = B.add(Work, countStrings(B, Held));
  if (Collected)
    Work = B.add(Work, countStrings(B, *Collected));
  B.when(B.effect(rt::HasGarbage, {L.task(), Bytes, Work}), [&] {
    for (const auto &[Name, Held] : L.Now.Variables)
      spare(L, Mark, Held, MayBeNew(Name));
    if (Collected)
      spare(L, Mark, *Collected, true);
    B.write(Survivors, B.effect(rt::ReleaseRoots, {L.task(), Mark, Bytes}));
  });
}

// A caller's variables are out of sight, so nothing older may have lost its root.
void releaseRoots(Lowering &L, ir::Block &Call) {
  ir::Builder &B = L.B;
  auto IsLazy = [](const Value &V) { return V.has(Elements::Lazy); };
  if (!ir::any(Call, makesRoot) || ir::any(Call, replacesItem) || ir::any(Call, replacesString) ||
      llvm::any_of(llvm::make_second_range(L.Now.Variables), IsLazy))
    return;
  const Val Mark = B.effect(rt::CountRoots, L.task()), Bytes = B.effect(rt::WeighRoots, L.task());
  std::rotate(Call.Ops.begin(), Call.Ops.end() - 2, Call.Ops.end());
  const Value &Result = L.Now.Variables.at({.Is = Key::Result});
  B.when(B.effect(rt::HasGarbage, {L.task(), Bytes, countStrings(B, Result)}), [&] {
    spare(L, Mark, Result, true);
    B.effect(rt::ReleaseRoots, {L.task(), Mark, Bytes});
  });
}

} // namespace rcc
