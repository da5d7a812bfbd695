// Task.cpp: buffers and the undo journal, as declared in rt_headers/rcc_region.h.
#include "runtime/Task.h"

#include "platform/Platform.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace rcc {
namespace {

thread_local Task *Current = nullptr;

/// Copying a shorter result out costs less than allocating it in R beforehand.
constexpr rcc_index ShortestHostVector = 512;

/// A statement that overwrites more elements than this through `<<-` exits instead.
constexpr std::size_t UndoLimit = std::size_t{1} << 22U;

const char *findStackLimit() {
  constexpr std::size_t Margin = 256U << 10U; // Room for the runtime, and for R in a poll.
  constexpr std::size_t Cap = 64U << 20U;     // An unlimited stack reports an absurd size.
  const std::optional<std::span<const char>> Stack = platform::stackOfThread();
  if (!Stack)
    return static_cast<const char *>(__builtin_frame_address(0)) - Margin;
  const std::size_t Size = Stack->size();
  return Stack->data() + (Size - std::min(Size, Cap)) + Margin + (Size / 16 % Cap);
}

/// Large blocks that the calling thread's earlier tasks have left. malloc() would give them back to
/// the system, and every call would then fault its temporaries in again.
class Spares {
public:
  Spares() = default;
  Spares(const Spares &) = delete;
  Spares &operator=(const Spares &) = delete;
  ~Spares() {
    for (const Buffer &Each : Blocks)
      std::free(Each.Data);
  }

  /// Empty if none is near the size.
  Buffer take(std::size_t Bytes) {
    auto *const Found = std::ranges::find_if(
        Blocks, [&](const Buffer &Each) { return Each.Bytes >= Bytes && Each.Bytes / 2 < Bytes; });
    return Found == Blocks.end() ? Buffer() : std::exchange(*Found, {});
  }

  /// In place of the one that has waited longest.
  void keep(const Buffer &Old) {
    if (Old.Bytes > Largest)
      return std::free(Old.Data);
    auto *const Last = std::min(std::ranges::find(Blocks, nullptr, &Buffer::Data), &Blocks.back());
    std::free(Last->Data);
    std::shift_right(Blocks.begin(), Last + 1, 1);
    Blocks.front() = {Old.Data, Old.Bytes};
  }

  static constexpr std::size_t Smallest = 128U << 10U, Largest = 8U << 20U;

private:
  std::array<Buffer, 8> Blocks;
};

thread_local Spares Spare;

/// The host's collector must be told of each store of a reference, so new ones go elsewhere.
bool suitsHost(rcc_type Type) { return Type < RCC_STRING; }

Task &taskOf(rcc_task *Public) { return *static_cast<Task *>(Public); }

void *grow(Task &Self, Buffer &Target, rcc_type Type, rcc_index Length, rcc_index OldLength,
           bool KeepsOld) {
  const std::size_t Needed = std::max<rcc_index>(Length, 1) * elementSize(Type);
  if (Needed > Target.Bytes) {
    const std::size_t Bytes = std::max(Needed, 2 * Target.Bytes);
    const bool InHost = Self.KeepsAllInHost && Type != RCC_LIST;
    const bool Moves = Target.Object || InHost || KeepsOld;
    Buffer *Aside = KeepsOld ? &Self.Outgrown.emplace_back() : nullptr;
    Buffer Larger =
        InHost ? Self.Host->allocate(Type, static_cast<rcc_index>(Bytes / elementSize(Type)))
               : Buffer{std::realloc(Moves ? nullptr : Target.Data, Bytes), Bytes};
    if (!Larger.Data)
      return nullptr;
    if (Moves && Target.Data)
      std::memcpy(Larger.Data, Target.Data, OldLength * elementSize(Type));
    if (Aside)
      *Aside = Target;
    else if (Moves)
      Self.release(Target);
    Target = Larger;
  }
  Target.Untouched = std::min(Target.Untouched, Target.Bytes - Needed);
  Target.HasGrown = true;
  Target.Exported = {};
  if (Type == RCC_DOUBLE)
    std::fill_n(static_cast<double *>(Target.Data) + OldLength, Length - OldLength, RCC_NA_REAL);
  else if (Type < RCC_DOUBLE)
    std::fill_n(static_cast<int *>(Target.Data) + OldLength, Length - OldLength, RCC_NA_INT);
  return Target.Data;
}

[[gnu::noinline]] void *replace(Task &Self, Buffer &Target, rcc_type Type, rcc_use Use,
                                rcc_index Length) {
  const std::size_t Bytes = std::max<rcc_index>(Length, 1) * elementSize(Type);
  // A place that asks for more each time gets room to spare.
  std::size_t Roomy = std::max(Bytes, Target.Bytes + Target.Bytes / 2);
  bool IsFirstUse = Target.Data == nullptr;
  Self.release(Target);
  if (Self.KeepsAllInHost && suitsHost(Type))
    Target = Self.Host->allocate(Type, static_cast<rcc_index>(Roomy / elementSize(Type)));
  else if (IsFirstUse && Use == RCC_RESULT && Length >= ShortestHostVector && Self.Host &&
           suitsHost(Type))
    Target = Self.Host->allocate(Type, Length);
  else if (Self.Host && Roomy >= Spares::Smallest && (Target = Spare.take(Roomy)).Data)
    return Target.Data;
  else if (void *Memory = std::malloc(Roomy))
    Target = {Memory, Roomy};
  platform::preferHugePages(Target.Data, Target.Bytes);
  return Target.Data;
}

} // namespace

Task::Task(Embedder *Host) : rcc_task{}, Host(Host), Outer(std::exchange(Current, this)) {
  thread_local const char *const Limit = findStackLimit();
  stack_limit = Limit;
}

Task::~Task() {
  for (Buffer &Owned : Buffers)
    release(Owned);
  for (Buffer &Owned : Outgrown)
    release(Owned);
  std::free(undo_begin);
  Current = Outer;
}

Task *Task::current() { return Current; }

Buffer *Task::bufferAt(const void *Data) {
  for (std::vector<Buffer> *Group : {&Buffers, &Outgrown})
    if (auto Found = std::ranges::find(*Group, Data, &Buffer::Data); Data && Found != Group->end())
      return &*Found;
  return nullptr;
}

void Task::release(Buffer &Old) const {
  if (Old.Object)
    Host->release(Old.Object);
  else if (Host && Old.Bytes >= Spares::Smallest)
    Spare.keep(Old);
  else
    std::free(Old.Data);
  Old = {};
}

void Task::rollBack() {
  while (undo_next != undo_begin) {
    const rcc_undo &Entry = *--undo_next;
    constexpr std::size_t Sizes[] = {sizeof(int), sizeof(double), 1};
    if (Entry.kind == RCC_UNDO_REFERENCE)
      Host->restore(static_cast<rcc_reference *>(Entry.address), Entry.old.reference);
    else
      std::memcpy(Entry.address, &Entry.old, Sizes[Entry.kind]);
  }
}

} // namespace rcc

using namespace rcc;

rcc_task *rcc_current_task() { return Task::current(); }

rcc_bool rcc_number_buffers(rcc_task *Public, rcc_index Count) try {
  std::vector<Buffer> &Buffers = taskOf(Public).Buffers;
  if (std::cmp_greater(Count, Buffers.size()))
    Buffers.resize(Count);
  return true;
} catch (const std::bad_alloc &) {
  return false;
}

void *rcc_reserve(rcc_task *Public, rcc_index Number, rcc_type Type, rcc_use Use,
                  rcc_index Length) {
  Task &Self = taskOf(Public);
  Buffer &Target = Self.Buffers[Number];
  std::size_t Bytes = std::max<rcc_index>(Length, 1) * elementSize(Type);
  if (Bytes <= Target.Bytes && (!Target.Object || suitsHost(Type))) {
    // A swap that follows would have to wait for these stores.
    if (Target.Untouched > 0 || Target.HasGrown || Target.Exported.Object ||
        Target.Exported.Stamp != 0 || Target.Exported.IsHandedOver)
      Target = {Target.Data, Target.Bytes, Target.Object};
    return Target.Data;
  }
  return replace(Self, Target, Type, Use, Length);
}

rcc_bool rcc_take(rcc_task *Public, rcc_index Number, rcc_index Owner, const void *Data) {
  const bool IsThere = Data && taskOf(Public).Buffers[Owner].Data == Data;
  if (IsThere)
    rcc_swap(Public, Number, Owner);
  return IsThere;
}

void *rcc_own(rcc_task *Public, rcc_index Number, rcc_type Type, rcc_use Use, rcc_index Length,
              rcc_index Owner, const void *Data) {
  if (rcc_take(Public, Number, Owner, Data))
    return taskOf(Public).Buffers[Number].Data;
  void *Copy = rcc_reserve(Public, Number, Type, Use, Length);
  if (Copy && Data)
    std::memcpy(Copy, Data, Length * elementSize(Type));
  return Copy;
}

void *rcc_grow(rcc_task *Public, rcc_index Number, rcc_type Type, rcc_index Length,
               rcc_index OldLength) {
  Task &Self = taskOf(Public);
  return grow(Self, Self.Buffers[Number], Type, Length, OldLength, /*KeepsOld=*/false);
}

void *rcc_grow_aside(rcc_task *Public, rcc_index Number, rcc_type Type, rcc_index Length,
                     rcc_index OldLength) try {
  Task &Self = taskOf(Public);
  return grow(Self, Self.Buffers[Number], Type, Length, OldLength, /*KeepsOld=*/true);
} catch (const std::bad_alloc &) {
  return nullptr;
}

void rcc_swap(rcc_task *Public, rcc_index A, rcc_index B) {
  std::swap(taskOf(Public).Buffers[A], taskOf(Public).Buffers[B]);
}

rcc_bool rcc_extend_undo(rcc_task *Self) {
  std::size_t Used = Self->undo_next - Self->undo_begin;
  std::size_t Wanted = std::max<std::size_t>(256, 2 * Used);
  void *Memory = Wanted <= UndoLimit
                     ? std::realloc(Self->undo_begin, (Wanted + 1) * sizeof(rcc_undo))
                     : nullptr;
  if (!Memory)
    return false;
  Self->undo_begin = static_cast<rcc_undo *>(Memory);
  Self->undo_next = Self->undo_begin + Used;
  Self->undo_end = Self->undo_begin + Wanted;
  return true;
}
