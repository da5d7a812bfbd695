// Roots.cpp: the host's side of a loop's freeing of the objects that it has done with.
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_list.h"

#include <functional>

using namespace rcc;

namespace {

/// Little enough that R's collector seldom finds it alive, and so moves it to an older generation.
constexpr rcc_index GarbageBorne = 256 << 10;
/// Sparing an object takes about as long as making this much garbage.
constexpr rcc_index BytesPerSurvivor = 128;

bool hasElementsAt(SEXP Object, const void *Address) {
  const rcc_type Type = TYPEOF(Object) == VECSXP ? RCC_LIST : atomicTypeOf(Object);
  const auto *First =
      Type > RCC_NULL ? static_cast<const char *>(DATAPTR_OR_NULL(Object)) : nullptr;
  return First && !std::less<const void *>()(Address, First) &&
         std::less<const void *>()(Address, First + XLENGTH(Object) * elementSize(Type));
}

} // namespace

rcc_index rcc_count_roots(rcc_task *Task) { return NativeRun::of(*Task).Made.count(); }
rcc_index rcc_weigh_roots(rcc_task *Task) { return NativeRun::of(*Task).Made.bytes(); }

// The journal may refer to objects that no variable has.
rcc_bool rcc_has_garbage(rcc_task *Task, rcc_index Bytes, rcc_index Survivors) {
  return rcc_weigh_roots(Task) - Bytes > GarbageBorne + Survivors * BytesPerSurvivor &&
         Task->undo_next == Task->undo_begin;
}

void rcc_spare(rcc_task *Task, rcc_reference Object) {
  NativeRun &Run = NativeRun::of(*Task);
  if (Object && !Run.attempt([&] { Run.Survivors.keep(objectOf(Object)); }))
    Run.HasLostSurvivor = true;
}

void rcc_spare_elements(rcc_task *Public, rcc_index Mark, const void *Elements) {
  NativeRun &Run = NativeRun::of(*Public);
  auto HasThem = [&](SEXP Object) { return Object && hasElementsAt(Object, Elements); };
  if (SEXP Owner = Run.Made.findSince(Mark, HasThem))
    rcc_spare(Public, referenceTo(Owner));
  else if (!static_cast<Task *>(Public)->bufferAt(Elements) &&
           llvm::none_of(Run.Inputs, [&](const Snapshot &Seen) { return HasThem(Seen.Object); }))
    Run.HasLostSurvivor = true; // They may be those of an item.
}

rcc_index rcc_release_roots(rcc_task *Public, rcc_index Mark, rcc_index Bytes) {
  NativeRun &Run = NativeRun::of(*Public);
  for (const Buffer &Each : static_cast<Task *>(Public)->Buffers)
    rcc_spare(Public, referenceTo(static_cast<SEXP>(Each.Exported.Object)));
  const rcc_index Count = Run.Survivors.count();
  if (std::exchange(Run.HasLostSurvivor, false)) {
    Run.Survivors.dropTo(0, 0);
    return 2 * (Run.Made.bytes() - Bytes) / BytesPerSurvivor;
  }
  Run.Made.dropTo(Mark, Bytes);
  Run.Texts.forgetAddresses();
  const bool AreMoved = Run.attempt(
      [&] { Run.Survivors.findSince(0, [&](SEXP Each) { return !Run.Made.keepAlive(Each); }); });
  if (AreMoved) // Otherwise they stay where they are, and the region is about to be left.
    Run.Survivors.dropTo(0, 0);
  return Count;
}

std::vector<HostSymbol> rcc::rootSymbols() {
  return {RCC_HOST_SYMBOL(rcc_count_roots),    RCC_HOST_SYMBOL(rcc_weigh_roots),
          RCC_HOST_SYMBOL(rcc_has_garbage),    RCC_HOST_SYMBOL(rcc_spare),
          RCC_HOST_SYMBOL(rcc_spare_elements), RCC_HOST_SYMBOL(rcc_release_roots)};
}
