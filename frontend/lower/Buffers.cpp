#include "frontend/lower/Buffers.h"

namespace rcc {
namespace {

void markSteady(Output &Layout, int Nest, llvm::function_ref<bool(int Slot)> IsWritten) {
  if (Layout.Is == Output::Memory && !IsWritten(Layout.Slot))
    Layout.SteadyIn = Nest;
  for (Output &Item : Layout.Items)
    markSteady(Item, Nest, IsWritten);
}

} // namespace

int Buffers::add() {
  Classes.grow(Result.Buffers + 1);
  return Result.Buffers++;
}

void Buffers::swap(int Buffer, Val Other, int OtherClass) {
  B.effect(rt::Swap, {B.name(rt::Task), number(Buffer), Other});
  join(Buffer, OtherClass);
}

std::vector<const Storage *> Buffers::inOrder(const std::set<const Storage *> &Some) const {
  std::vector<const Storage *> Ordered;
  for (const Storage &Each : Storages)
    if (Some.contains(&Each))
      Ordered.push_back(&Each);
  return Ordered;
}

template <typename Some> std::set<unsigned> Buffers::classesOf(const Some &Numbers) const {
  std::set<unsigned> Leaders;
  for (const int Buffer : Numbers)
    Leaders.insert(Classes.findLeader(Buffer));
  return Leaders;
}

/// Tells the host which vectors no store changes while a nest of loops puts them into items.
void Buffers::markSteadyItems() {
  for (auto [Number, Loops] : llvm::enumerate(Nests)) {
    const std::set<unsigned> Written = classesOf(Loops.Written);
    for (const auto &[Box, Shown] : Loops.Boxed)
      markSteady(Result.Boxes[Box], static_cast<int>(Number) + 1, [&](int Slot) {
        return llvm::any_of(llvm::make_range(Shown.equal_range(Slot)), [&](const auto &Each) {
          return Written.contains(Classes.findLeader(Each.second));
        });
      });
  }
}

void Buffers::settle() {
  const std::set<unsigned> ForR = classesOf(Returned);
  for (auto [Buffer, Allocation] : Allocations)
    if (ForR.contains(Classes.findLeader(Buffer)))
      llvm::replace(Allocation->Operands, B.name(rt::ForScratch).Def, B.name(rt::ForResult).Def);
  markSteadyItems();
}

} // namespace rcc
