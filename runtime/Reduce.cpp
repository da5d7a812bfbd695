// Reduce.cpp: runs a reduction as a launch whose elements are groups of the kernel's.
//
// Each group has an accumulator of its own. The grouping depends only on the number of elements,
// the grain and the accumulator's size, and the groups are combined in order, so the result and the
// status are the same on any number of threads.
#include "runtime/Grid.h"
#include "runtime/Launch.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace rcc {
namespace {

/// Accumulators on the heap, no two in the same cache line.
class Accumulators {
public:
  Accumulators(rcc_index Size, rcc_index Count) {
    // A type's alignment divides its size.
    const rcc_index Alignment = std::clamp<rcc_index>(Size & -Size, 64, 4096);
    Stride = static_cast<rcc_index>(llvm::alignTo(std::max<rcc_index>(Size, 1), Alignment));
    Memory.reset(static_cast<char *>(std::aligned_alloc(Alignment, Stride * Count)));
  }

  explicit operator bool() const { return Memory != nullptr; }
  void *operator[](rcc_index Position) const { return Memory.get() + Position * Stride; }

private:
  rcc_index Stride;
  std::unique_ptr<char, decltype(&std::free)> Memory{nullptr, std::free};
};

/// A large accumulator is costly to start and to combine, so its groups are long and few.
rcc_index grainOf(rcc_index Count, rcc_index Size, rcc_index Wanted) {
  constexpr rcc_index MemoryBudget = 4 << 20;
  const rcc_index MostGroups = std::clamp<rcc_index>(MemoryBudget / (Size + 1), 16, 1024);
  const rcc_index Usual = Size <= RCC_SMALL_ACCUMULATOR ? RCC_REDUCE_GRAIN : Size;
  return std::max(Wanted > 0 ? Wanted : Usual, Count / MostGroups + 1);
}

void lowerTo(std::atomic<rcc_index> &Least, rcc_index Value) {
  for (rcc_index Seen = Least; Value < Seen;)
    Least.compare_exchange_weak(Seen, Value);
}

int reduce(const rcc_reducer &Reducer, const rcc_cell *Arguments, rcc_index Count,
           rcc_index WantedGrain, const LaunchOptions &Options, void *Accumulator) {
  const rcc_index Grain = grainOf(Count, Reducer.accumulator_size, WantedGrain);
  if (Count <= Grain)
    return Reducer.accumulate(Arguments, 0, Count, Accumulator) != 0;
  const rcc_index Groups = (Count - 1) / Grain + 1;
  Accumulators Later(Reducer.accumulator_size, Groups - 1);
  if (!Later)
    return !Options.MustFinish || Reducer.accumulate(Arguments, 0, Count, Accumulator) != 0;

  std::atomic<rcc_index> LastNeeded = Groups - 1, FirstAbandoned = Groups;
  auto RunGroups = [&](rcc_index Begin, rcc_index End) {
    for (rcc_index Group = Begin; Group < End && Group <= LastNeeded; ++Group) {
      void *Partial = Group == 0 ? Accumulator : Later[Group - 1];
      if (Group > 0)
        Reducer.initialize(Partial);
      const rcc_index First = Group * Grain;
      if (Reducer.accumulate(Arguments, First, First + std::min(Grain, Count - First), Partial)) {
        if (!Reducer.halt)
          return 1;
        // An earlier group may yet halt, and then this one was never needed.
        lowerTo(FirstAbandoned, Group);
        lowerTo(LastNeeded, Group);
      } else if (Reducer.halt && Reducer.halt(Partial)) {
        lowerTo(LastNeeded, Group);
      }
    }
    return 0;
  };
  if (launch(Groups, RunGroups, Options) != 0 || FirstAbandoned <= LastNeeded)
    return 1;
  for (rcc_index Group = 1; Group <= LastNeeded; ++Group)
    Reducer.combine(Accumulator, Later[Group - 1]);
  return 0;
}

} // namespace
} // namespace rcc

using namespace rcc;

int rcc_run_reduce(const rcc_reducer *Reducer, const rcc_cell *Arguments, rcc_index Count,
                   void *Accumulator) {
  return reduce(*Reducer, Arguments, Count, 0, {}, Accumulator);
}

int rcc_run_reduce_grid(const rcc_reducer *Reducer, const rcc_cell *Arguments, const rcc_grid *Grid,
                        void *Accumulator) {
  std::optional<rcc_index> Count = countElements(*Grid);
  return !Count || reduce(*Reducer, Arguments, *Count, Grid->grain, optionsOf(*Grid), Accumulator);
}

int rcc_run_large_reduce(const rcc_reducer *Reducer, const rcc_cell *Arguments,
                         const rcc_grid *Grid, void *Result,
                         void (*Convert)(void *, const void *)) {
  // The result may overlap an input, so it serves as the accumulator only as a last resort.
  Accumulators Own(Reducer->accumulator_size, 1);
  if (!Own && (Convert || !Grid->must_finish))
    return 1;
  void *Accumulator = Own ? Own[0] : Result;
  Reducer->initialize(Accumulator);
  int Status = rcc_run_reduce_grid(Reducer, Arguments, Grid, Accumulator);
  if (Convert)
    Convert(Result, Accumulator);
  else if (Own)
    std::memcpy(Result, Accumulator, Reducer->accumulator_size);
  return Status;
}
