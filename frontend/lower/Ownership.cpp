// Ownership.cpp: copies a vector when it is written, and no sooner.
//
//   old <- x; if (rare) x[i] <- 0; old[i] + x[i]
//
// After the branch, `x` is either a copy or still the memory of `old`. So it carries a flag that
// says which, and a later store tests that. Meanwhile it counts as a reader of `old`'s storage,
// which therefore is neither written nor moved.
#include "frontend/lower/Ownership.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Scalars.h"

namespace rcc {

using ir::Builder;

namespace {

bool hasOtherReader(const Lowering &L, const Key &Name, const Storage *Memory) {
  return llvm::any_of(L.Now.Variables, [&](const auto &Binding) {
    return Binding.first != Name && readsStorage(Binding.second, Memory);
  });
}

/// Whether the region's own copy of an input can be the R vector itself.
bool canAdopt(const Lowering &L, const Key &Name, const Storage &Memory) {
  bool IsArgument = L.Start.Number == 0 && !Name.isOuter();
  const bool IsOwnName =
      Name.Is == Key::Variable ||
      (Name.Is == Key::Field && L.Inputs.isRecord(Key{Name.Frame, Name.Name}.place()));
  return Memory.Input && IsOwnName && Name.Frame <= 0 && !IsArgument &&
         L.Result.Inputs[*Memory.Input].Where == Name.place();
}

/// The buffer in which the host offers an input's vector.
Val offeredBuffer(Lowering &L, const Storage &Memory) {
  Input &Source = L.Result.Inputs[Memory.Input.value()];
  if (!std::exchange(Source.MayBeOverwritten, true))
    Source.Buffer = L.Memory.add();
  return L.Memory.number(Source.Buffer);
}

Value withStorage(Lowering &L, Value V, Storage Memory) {
  V.Data = inMemory(L.B, L.Memory.newStorage(std::move(Memory)), V.Tag, V.Size).Data;
  return V;
}

Value adopt(Lowering &L, const Value &V, rcc_type Type) {
  const Storage &Memory = *V.Data->Store;
  Storage *Own =
      callAllocator(L, rt::Own, Type, {V.Size.Length, offeredBuffer(L, Memory), Memory.Data});
  Own->Epoch = -1; // It may be the very memory that the frame holds.
  return inMemory(L.B, Own, V.Tag, V.Size);
}

/// Gets the elements of `V` into its buffer, unless they are there. With `MayTake`, the memory of a
/// lender serves as well as a copy.
Value stopBorrowing(Lowering &L, const Value &V, rcc_type Type, bool MayTake) {
  Builder &B = L.B;
  const Storage &Old = *V.Data->Store;
  const int Buffer = Old.Buffer.value();
  int Epoch = Old.Epoch;
  auto Acquire = [&] {
    for (const Storage *Lender : L.Memory.inOrder(Old.Lenders)) {
      // Without checkpoints, stores into older memory would need the journal.
      if (!MayTake || !Lender->Buffer || !(L.Loop.HasCheckpoints || L.isFresh(*Lender)))
        continue;
      B.effect(rt::Take,
               {L.task(), L.Memory.number(Buffer), L.Memory.number(*Lender->Buffer), Old.Data});
      L.Memory.join(Buffer, *Lender->Buffer);
      Epoch = std::min(Epoch, Lender->Epoch);
    }
    return callAllocator(L, rt::Own, Type, {V.Size.Length, L.Memory.number(Buffer), Old.Data},
                         Buffer)
        ->Data;
  };
  const Val Data = B.choose(B.invert(Old.IsOwn), Acquire, [&] { return Old.Data; }, ir::mark::Rare);
  Data.Def->Hint = Old.Data.Def->Hint;
  return inMemory(B,
                  L.Memory.newStorage({.Data = Data,
                                       .Buffer = Buffer,
                                       .Epoch = Epoch,
                                       .Grows = Old.Grows,
                                       .Ancestor = Old.lineage()}),
                  V.Tag, V.Size);
}

} // namespace

bool isStoredAs(const Value &V, rcc_type Type) {
  return V.Data->isWholeStorage() && V.Data->Sample.type() == storedAs(Type);
}

bool isExclusive(const Lowering &L, const Key &Name, const Value &V) {
  return V.Data->isWholeStorage() && V.Data->Store->Buffer &&
         !hasOtherReader(L, Name, V.Data->Store);
}

bool isAdoptable(const Lowering &L, const Key &Name, const Value &V) {
  return V.Data->isWholeStorage() && canAdopt(L, Name, *V.Data->Store) &&
         !hasOtherReader(L, Name, V.Data->Store);
}

Value makeWritable(Lowering &L, const Key &Name, const Value &V, rcc_type Type, Sharing Policy) {
  if (!isStoredAs(V, Type))
    return copyOf(L, V, Type);
  const Storage *Memory = V.Data->Store;
  if (!Memory->Buffer && !canAdopt(L, Name, *Memory))
    return copyOf(L, V, Type);
  std::vector<Value *> Readers;
  for (auto &[Other, Held] : L.Now.Variables) {
    if (Other == Name || !readsStorage(Held, Memory))
      continue;
    if (Policy == Sharing::CopySelf || Held.Is != Value::Array || Held.Data->isWholeStorage())
      return copyOf(L, V, Type);
    Readers.push_back(&Held);
  }
  for (Value *Reader : Readers)
    *Reader = snapshotOf(L, *Reader);
  if (!Memory->IsOwn)
    return Memory->Buffer ? V : adopt(L, V, Type);
  // The right side of a store may still read a lender. And since a meeting of paths can move one
  // lender's memory into the buffer of another, all must be free.
  const bool MayTake =
      Policy == Sharing::CopySelf && llvm::none_of(Memory->Lenders, [&](const Storage *Lender) {
        return hasOtherReader(L, Name, Lender);
      });
  return stopBorrowing(L, V, Type, MayTake);
}

Value borrow(Lowering &L, const Key &Name, const Value &V) {
  const Storage &Lender = *V.Data->Store;
  Storage Borrowed{.Data = Lender.Data, .Epoch = L.Now.Latest->Id, .IsOwn = L.B.boolean(false)};
  if (isAdoptable(L, Name, V)) { // If the host does not offer it, nothing writes to it.
    Borrowed.Buffer = L.Memory.add();
    Borrowed.Epoch = -1;
    Borrowed.IsOwn = L.B.effect(rt::Take, {L.task(), L.Memory.number(*Borrowed.Buffer),
                                           offeredBuffer(L, Lender), Lender.Data});
  } else {
    Borrowed.Lenders = V.Data->Reads;
  }
  return withStorage(L, V, std::move(Borrowed));
}

Value borrowAsBefore(Lowering &L, const Key &Name, const Value &V, rcc_type Type,
                     const Storage &Earlier) {
  Builder &B = L.B;
  Storage Memory = *V.Data->Store;
  const Val IsAsBefore =
      B.both(B.invert(B.either(Earlier.IsOwn, Memory.IsOwn)), B.equal(Memory.Data, Earlier.Data));
  Memory.IsOwn = B.either(Memory.IsOwn, IsAsBefore);
  const Value Own = makeWritable(L, Name, withStorage(L, V, Memory), Type, Sharing::CopySelf);
  Memory = *Own.Data->Store;
  Memory.IsOwn = B.invert(IsAsBefore);
  Memory.Lenders = Earlier.Lenders;
  return withStorage(L, V, std::move(Memory));
}

} // namespace rcc
