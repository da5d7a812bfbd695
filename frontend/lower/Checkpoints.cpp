// Checkpoints.cpp: the places from which R can go on, and the exits that lead to them.
//
// A checkpoint is only a snapshot of the bindings: values never change, so no code runs to take
// one. Its exit block, which copies them to the output slots, is written when a guard needs it.
#include "frontend/lower/Arrays.h"
#include "frontend/lower/Lowering.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Slots.h"

namespace rcc {

void Lowering::prune(const Point &At) {
  std::erase_if(Now.Variables, [&](const auto &Binding) {
    const Key &Name = Binding.first;
    return Name.Frame == Active && Name.Is == Key::Variable && !At.Live.contains(Name.Name);
  });
}

void Lowering::commit() {
  if (Options.IsPortable)
    return;
  B.effect(rt::CommitStores, {task()});
  B.effect(rt::CommitDraws, {task()});
}

Checkpoint &Lowering::snapshot(const Point &At) {
  Now.HasActed = Storing.MustCheckpoint = false;
  Now.Latest = &Checkpoints.emplace_back(
      Checkpoint{static_cast<int>(Checkpoints.size()), &At, Now.Variables, Loop.Positions});
  return *Now.Latest;
}

void Lowering::checkpoint(const Point &At) {
  prune(At);
  completeLazyValues(*this);
  commit();
  snapshot(At);
}

void Lowering::proceed(const Point &At) {
  checkpoint(At);
  leave(addGuard(Guard::Proceed, {}));
}

void Lowering::finish(const Value &Returned) {
  const NameSet &Live = Start.Is == Point::Expression ? Start.Live : Whole.root().End->Live;
  std::erase_if(Now.Variables, [&](const auto &Binding) {
    const Key &Name = Binding.first;
    return !Name.isOuter() &&
           (Name.Frame > 0 || Name.Is != Key::Variable || !Live.contains(Name.Name));
  });
  Value Complete = completed(*this, Returned);
  completeLazyValues(*this);
  commit();
  Result.Guards.push_back(
      {.Then = Guard::Proceed, .Exit = writeExit({.Variables = Now.Variables}, &Complete)});
  leave(static_cast<int>(Result.Guards.size()) - 1);
}

int Lowering::exitOf(Checkpoint &Saved) {
  if (!Saved.Exit)
    Saved.Exit = writeExit(Saved, nullptr);
  return *Saved.Exit;
}

int Lowering::exitToStart() {
  const auto Known = std::ranges::find(Result.Exits, &Start, &Exit::Resume);
  if (Known != Result.Exits.end())
    return static_cast<int>(Known - Result.Exits.begin());
  B.Code.Exits.push_back(&B.Code.Blocks.emplace_back());
  Result.Exits.push_back({.Resume = &Start});
  return static_cast<int>(Result.Exits.size()) - 1;
}

int Lowering::writeExit(const Checkpoint &Saved, const Value *Returned, const Bindings &Progress) {
  if (Options.IsPortable && !Returned)
    return exitToStart();
  ir::Block *Own = &B.Code.Blocks.emplace_back();
  ir::Builder::Inside Block(B, Own, true);
  SlotWriter Writer(*this);
  Exit Way{
      .Resume = Saved.At, .Variables = Writer.write(Saved.Variables), .Answered = Saved.Answered};
  for (const auto &[Operand, Held] : Saved.Operands)
    Way.Operands.emplace_back(Operand, Writer.write(Held));
  for (const Point *P = Saved.At; P; P = P->Loop) {
    auto Position = Saved.Positions.find(P->At->Id);
    if (P->Is != Point::LoopHead || Position == Saved.Positions.end())
      continue;
    int Loop = Position->first;
    Way.Variables.emplace_back(Place{.Scope = Place::LoopSequence, .Loop = Loop},
                               Writer.write(Saved.Variables.at({0, "", Key::Sequence, Loop})));
    Way.Variables.emplace_back(Place{.Scope = Place::LoopPosition, .Loop = Loop},
                               Writer.write(scalar(B, Position->second, RCC_INTEGER)));
  }
  if (Returned) {
    Way.Result = {Writer.write(*Returned), Writer.write(scalar(B, Now.Visible, RCC_LOGICAL))};
    for (const int Buffer : llvm::make_second_range(Writer.Buffers))
      Memory.noteReturned(Buffer);
  }
  if (!Progress.empty()) {
    B.effect(rt::NoteProgress, {task(), B.index(std::ssize(Result.Progress))});
    Result.Progress.push_back(Writer.write(Progress));
  }
  B.Code.Exits.push_back(Own);
  Result.Exits.push_back(std::move(Way));
  return static_cast<int>(Result.Exits.size()) - 1;
}

} // namespace rcc
