// Hooks.cpp: what the host's code calls in a module that was loaded for a device.
//
// passes/offload/ puts the calls in. Each does what the CPU's runtime would, and keeps the current
// Offload informed. There is none in `init`, or on a worker thread.
#include "runtime/offload/Offload.h"

#include "rt_headers/rcc_handle.h"
#include "runtime/Launch.h"
#include "runtime/Task.h"

#include <cstdlib>
#include <cstring>
#include <utility>

namespace rcc {
namespace {

using device::Array;
using device::Residency;

template <typename Action> void withMemory(const Action &Work) {
  if (Offload *Here = Offload::current())
    Here->withMemory(Work);
}

// ---- Launches

int dispatch(const OffloadedLaunch &Asked) {
  const Task *Self = Task::current();
  const bool IsInKernel = Self && Self->Running;
  return Offload::current() && !IsInKernel ? Offload::current()->launch(Asked) : Asked.RunOnHost();
}

rcc_grid rowOf(rcc_index Count) { return rcc_grid1(std::max<rcc_index>(Count, 0)); }

int foreachOfCount(rcc_expanded *Kernel, const rcc_cell *Cells, rcc_index Count, rcc_index *,
                   const char *Name) {
  auto RunPart = [Kernel](const rcc_grid &Part, llvm::ArrayRef<rcc_cell> Own) {
    const rcc_index First = Part.begin[0];
    return launch(Part.end[0] - First,
                  [&](rcc_index Begin, rcc_index End) {
                    return Kernel(Own.data(), First + Begin, First + End, nullptr);
                  },
                  {});
  };
  return dispatch({Name, Cells, rowOf(Count), RunPart,
                   [&] { return rcc_run_foreach(Kernel, Cells, Count, nullptr); }});
}

/// The cells of a launch over a grid, of which the grid is the first.
std::vector<rcc_cell> withGrid(rcc_grid &Grid, llvm::ArrayRef<rcc_cell> Arguments) {
  std::vector<rcc_cell> All = {{.pointer = &Grid}};
  llvm::append_range(All, Arguments);
  return All;
}

using Accumulation = std::unique_ptr<void, decltype(&std::free)>;

/// Null if there is no room.
Accumulation newAccumulator(const rcc_reducer &Reducer) {
  constexpr std::size_t Page = 4096;
  Accumulation Own(std::aligned_alloc(Page, llvm::alignTo(Reducer.accumulator_size, Page)),
                   std::free);
  if (Own)
    Reducer.initialize(Own.get());
  return Own;
}

int reduceOfCount(const rcc_reducer *Reducer, const rcc_cell *Cells, rcc_index Count,
                  void *Accumulator, const char *Name) {
  auto RunPart = [Reducer](const rcc_grid &Whole, llvm::ArrayRef<rcc_cell> Own) {
    const Accumulation Total = newAccumulator(*Reducer);
    return Total ? rcc_run_reduce(Reducer, Own.data(), Whole.end[0], Total.get()) : 1;
  };
  return dispatch({Name, Cells, rowOf(Count), RunPart,
                   [&] { return rcc_run_reduce(Reducer, Cells, Count, Accumulator); },
                   Accumulator});
}

void use(const void *Pointer, int Writes) {
  withMemory([&](Residency &Memory) { Memory.hostUses(Pointer, Writes != 0); });
}

int largeReduce(const rcc_reducer *Reducer, const rcc_cell *Cells, const rcc_grid *Grid,
                void *Result, void (*Convert)(void *, const void *), const char *Name) {
  const Accumulation Own = newAccumulator(*Reducer);
  if (!Own)
    return 1;
  const int Status = offloadReduce(Reducer, Cells, Grid, Own.get(), Name);
  use(Result, /*Writes=*/true);
  if (Convert)
    Convert(Result, Own.get());
  else
    std::memcpy(Result, Own.get(), Reducer->accumulator_size);
  return Status;
}

// ---- The host's accesses

void touch(const void *Pointer, rcc_index Bytes, int Writes) {
  withMemory([&](Residency &Memory) { Memory.hostTouches(Pointer, Bytes, Writes != 0); });
}

void useAll() {
  withMemory([](Residency &Memory) { Memory.hostUsesAll(/*Writes=*/true); });
}

// ---- Arrays that come and go

template <typename Pointer>
Pointer lend(Pointer New, std::size_t Bytes, Array::Contents Holds, std::size_t Header = 0) {
  if (New)
    withMemory([&](Residency &Memory) { Memory.lend(New, Bytes, Holds, Header); });
  return New;
}

void forget(const void *Begin) {
  withMemory([&](Residency &Memory) { Memory.forget(Begin); });
}

void push(const void *Local, rcc_index Bytes) {
  lend(Local, Bytes, Array::Undefined);
  withMemory([&](Residency &) { Offload::current()->OnStack.insert(Local); });
}

void pop(const void *StackTop) {
  withMemory([&](Residency &Memory) {
    for (auto &Locals = Offload::current()->OnStack; !Locals.empty() && *Locals.begin() < StackTop;)
      Memory.forget(Locals.extract(Locals.begin()).value());
  });
}

void *dataOf(rcc_task *Self, rcc_index Number) {
  return static_cast<Task *>(Self)->Buffers[Number].Data;
}

void *reserve(rcc_task *Self, rcc_index Number, rcc_type Type, rcc_use Use, rcc_index Length) {
  const Buffer &Before = static_cast<Task *>(Self)->Buffers[Number];
  void *Old = Before.Data;
  if (Length * elementSize(Type) > Before.Bytes) // The journal may need it, and it is to be freed.
    forget(std::exchange(Old, nullptr));
  void *New = rcc_reserve(Self, Number, Type, Use, Length);
  if (New != Old)
    forget(Old);
  return lend(New, Length * elementSize(Type), Array::Undefined);
}

void *own(rcc_task *Self, rcc_index Number, rcc_type Type, rcc_use Use, rcc_index Length,
          rcc_index Owner, const void *Data) {
  if (Data && dataOf(Self, Owner) == Data)
    return rcc_own(Self, Number, Type, Use, Length, Owner, Data);
  void *Copy = reserve(Self, Number, Type, Use, Length);
  const std::size_t Bytes = Length * elementSize(Type);
  bool IsDone = !Copy || !Data;
  withMemory([&](Residency &Memory) { IsDone = IsDone || Memory.copyOnDevice(Copy, Data, Bytes); });
  if (!IsDone) {
    use(Copy, /*Writes=*/true);
    std::memcpy(Copy, Data, Bytes);
  }
  return Copy;
}

void *grow(rcc_task *Self, rcc_index Number, rcc_type Type, rcc_index Length, rcc_index OldLength) {
  use(dataOf(Self, Number), /*Writes=*/true);
  forget(dataOf(Self, Number));
  return lend(rcc_grow(Self, Number, Type, Length, OldLength), Length * elementSize(Type),
              Array::Variable);
}

template <auto Make> auto newVector(rcc_index Length) {
  auto *New = Make(Length);
  return lend(New, sizeof *New + Length * sizeof *New->data, Array::Variable, sizeof *New);
}

void release(void *Handle) {
  if (Handle && static_cast<rcc_doubles>(Handle)->references == 1)
    forget(Handle);
  rcc_release(Handle);
}

void *allocate(std::size_t Bytes) { return lend(std::malloc(Bytes), Bytes, Array::Undefined); }

void *allocateZeros(std::size_t Count, std::size_t Size) {
  return lend(std::calloc(Count, Size), Count * Size, Array::Variable);
}

void *reallocate(void *Old, std::size_t Bytes) {
  use(Old, /*Writes=*/true);
  forget(Old);
  return lend(std::realloc(Old, Bytes), Bytes, Array::Variable);
}

void deallocate(void *Old) {
  forget(Old);
  std::free(Old);
}

} // namespace

int offloadForeach(rcc_expanded *Kernel, const rcc_cell *Cells, const rcc_grid *Grid,
                   const char *Name) {
  auto RunPart = [Kernel](rcc_grid Part, llvm::ArrayRef<rcc_cell> Own) {
    return rcc_run_foreach_grid(Kernel, withGrid(Part, Own).data(), &Part);
  };
  return dispatch(
      {Name, Cells + 1, *Grid, RunPart, [&] { return rcc_run_foreach_grid(Kernel, Cells, Grid); }});
}

int offloadReduce(const rcc_reducer *Reducer, const rcc_cell *Cells, const rcc_grid *Grid,
                  void *Accumulator, const char *Name) {
  auto RunPart = [Reducer](rcc_grid Part, llvm::ArrayRef<rcc_cell> Own) {
    const Accumulation Total = newAccumulator(*Reducer);
    return Total ? rcc_run_reduce_grid(Reducer, withGrid(Part, Own).data(), &Part, Total.get()) : 1;
  };
  return dispatch({Name, Cells + 1, *Grid, RunPart,
                   [&] { return rcc_run_reduce_grid(Reducer, Cells, Grid, Accumulator); },
                   Accumulator});
}

std::vector<HostSymbol> offloadSymbols() {
  return {hostSymbol("rcc_offload_run_foreach", foreachOfCount),
          hostSymbol("rcc_offload_run_foreach_grid", offloadForeach),
          hostSymbol("rcc_offload_run_reduce", reduceOfCount),
          hostSymbol("rcc_offload_run_reduce_grid", offloadReduce),
          hostSymbol("rcc_offload_run_large_reduce", largeReduce),
          hostSymbol("rcc_offload_use", use),
          hostSymbol("rcc_offload_use_all", useAll),
          hostSymbol("rcc_offload_touch", touch),
          hostSymbol("rcc_offload_push", push),
          hostSymbol("rcc_offload_pop", pop),
          hostSymbol("rcc_offload_reserve", reserve),
          hostSymbol("rcc_offload_own", own),
          hostSymbol("rcc_offload_grow", grow),
          hostSymbol("rcc_offload_new_doubles", newVector<rcc_new_doubles>),
          hostSymbol("rcc_offload_new_integers", newVector<rcc_new_integers>),
          hostSymbol("rcc_offload_release", release),
          hostSymbol("rcc_offload_malloc", allocate),
          hostSymbol("rcc_offload_calloc", allocateZeros),
          hostSymbol("rcc_offload_realloc", reallocate),
          hostSymbol("rcc_offload_free", deallocate)};
}

} // namespace rcc
