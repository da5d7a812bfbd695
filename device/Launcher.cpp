// Launcher.cpp: sizes a launch, binds its arguments, and finds out how it went.
//
// A plain kernel gets one work-item for each element. A reduction, or a kernel that allocates, gets
// only enough to fill the device, and each group walks through a stretch of elements. How much such
// a kernel allocates shows only as it runs: it says so, and is started again with more.
#include "device/Launcher.h"

#include "device/Failure.h"
#include "device/Trial.h"
#include "rt_headers/rcc_device_launch.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

namespace rcc::device {
namespace {

constexpr std::size_t GroupsPerUnit = 16, FirstRoom = 4096, MostScratch = 1U << 30U;
constexpr std::size_t MostGroupsDown = 65535; ///< CUDA's limit in y and z.
constexpr unsigned MostDeferred = 256;
/// The doubles in the 32 bytes that a GPU fetches at once.
constexpr std::size_t Sector = 4;

std::size_t divideUp(std::size_t Count, std::size_t Size) { return (Count + Size - 1) / Size; }

/// Makes `Kept` hold at least `Bytes`.
void atLeast(std::unique_ptr<Buffer> &Kept, Device &Home, std::size_t Bytes) {
  if (!Kept || Kept->Bytes < Bytes) {
    Kept.reset();
    Kept = std::make_unique<Buffer>(Home, Bytes);
  }
}

std::size_t launchBytes(const Kernel &Shape) {
  return Shape.Version == 1 ? offsetof(rcc_device_launch, stride) : sizeof(rcc_device_launch);
}

rcc_device_status readStatus(Device &Home) {
  rcc_device_status Status{};
  Home.status().read(&Status, 0, sizeof Status);
  Home.IsStatusClear = !Status.abandoned && !Status.gave_up;
  return Status;
}

} // namespace

/// One try at a launch.
class Attempt {
public:
  Attempt(Launcher &Owner, Executable &Code, const Request &Asked, std::size_t MostItems)
      : MostItems(MostItems), Owner(Owner), Memory(Owner.Memory), Home(Code.Home), Code(Code),
        Asked(Asked), Shape(Asked.Shape), First(Code.entry(Shape.entry())) {}

  rcc_device_status run() {
    prepareArrays();
    prepareStatus();
    rcc_device_launch Whole{.stride = {1, 1, 1}, .most_polls = 1U << (Home.isCpu() ? 24U : 21U)};
    std::copy_n(Asked.Grid.size, 3, Whole.size);
    std::copy_n(Asked.Grid.begin, 3, Whole.begin);
    std::copy_n(Asked.Grid.end, 3, Whole.end);
    const bool IsComplete = Shape.walks() ? walk(Whole) : cover(Whole, shapeOfGroup());

    rcc_device_status Status = reports() && !Owner.Defers ? readStatus(Home) : rcc_device_status();
    if (Status.gave_up && IsComplete) {
      takeBack();
      First.Room = std::max<std::size_t>(First.Room, Status.wanted_room);
      return Status;
    }
    keepChanges();
    Owner.Deferred += Owner.Defers && (reports() || Owner.Deferred > 0);
    if (Shape.Accumulator > 0 || Owner.Deferred > MostDeferred)
      Owner.settle();
    if (Shape.Accumulator > 0 && IsComplete)
      Home.Partials->read(Asked.Accumulator, 0, Shape.Accumulator);
    return {.abandoned = Status.abandoned || !IsComplete};
  }

  bool HasStarted = false;
  std::size_t
      MostItems; ///< That may have scratch memory; and then, that it has tried to give some.

private:
  struct Change {
    Array *Written;
    bool IsSaved; ///< In its spare buffer, as it may be needed and the host does not have it.
  };

  std::size_t extent(int Axis) const { return Asked.Grid.end[Axis] - Asked.Grid.begin[Axis]; }
  bool reports() const { return Shape.has(Abandons | GivesUp); }

  void prepareArrays() {
    for (std::size_t I = 0; I < Shape.Arguments.size(); ++I) {
      const Argument::Access Use = Shape.Arguments[I].Use;
      Array *Used = Use == Argument::Value ? nullptr : Memory.find(Asked.Arguments[I].pointer);
      Arrays.push_back(Used);
      if (!Used)
        continue;
      const Buffer &Copy = Memory.onDevice(*Used);
      if (Use != Argument::Written || Used->Holds == Array::Constant ||
          std::ranges::count(Changes, Used, &Change::Written) > 0)
        continue;
      Changes.push_back({Used, Shape.has(GivesUp) && !Used->IsOnHost && !Owner.Defers});
      if (!Changes.back().IsSaved)
        continue;
      if (!Used->Spare)
        Used->Spare = std::make_shared<Buffer>(Home, Used->Bytes);
      Used->Spare->copy(Copy, 0, Used->Bytes);
    }
  }

  void prepareStatus() {
    const rcc_device_status Clear{};
    if (const Buffer &Status = Home.status(); !Home.IsStatusClear && Owner.Deferred == 0)
      Status.write(&Clear, 0, sizeof Clear);
    Home.IsStatusClear = !reports() && Owner.Deferred == 0;
  }

  void takeBack() {
    for (const auto [Written, IsSaved] : Changes)
      if (IsSaved)
        std::swap(Written->Copy, Written->Spare);
      else
        Written->IsOnDevice = false;
  }

  void keepChanges() {
    if (Asked.Repeat && !Changes.empty()) {
      std::vector<std::size_t> Pointers;
      for (std::size_t I = 0; I < Arrays.size(); ++I)
        if (Arrays[I])
          Pointers.push_back(I);
      Memory.record(Asked.Repeat, Asked.Arguments, std::move(Pointers), Asked.Variables);
    }
    for (const Change &Each : Changes)
      Residency::deviceWrote(*Each.Written);
  }

  /// In the order in which backend/opencl/Entries.cpp declares them.
  void bind(const Entry &Point, const rcc_device_launch &Launch, std::size_t GroupSize) const {
    Binder Set{Point};
    Set.bytes(&Launch, launchBytes(Shape));
    if (reports() || Shape.Version > 1)
      Set.buffer(&Home.status());
    if (Shape.has(Allocates))
      Set.buffer(Home.Scratch.get());
    if (Shape.Accumulator > 0)
      Set.buffer(Home.Partials.get());
    if (Shape.Accumulator > 0 && Shape.Version > 1)
      Set.bytes(nullptr, GroupSize * Shape.Accumulator); // Local memory.
    for (std::size_t I = 0; I < Arrays.size(); ++I) {
      const rcc_cell &Cell = Asked.Arguments[I];
      if (Shape.Arguments[I].Use == Argument::Value) {
        Set.bytes(&Cell, Shape.Arguments[I].Bytes);
        continue;
      }
      const rcc_index Offset = Arrays[I] ? static_cast<char *>(Cell.pointer) - Arrays[I]->Begin : 0;
      Set.buffer(Arrays[I] ? Arrays[I]->Copy.get() : nullptr);
      Set.bytes(&Offset, sizeof Offset);
    }
  }

  /// There are few sizes, because PoCL compiles a kernel again for each. A CPU runs a group on one
  /// core, so slow elements are shared out best in small groups.
  std::size_t groupSize() const {
    const bool IsSlow = Shape.has(Loops) || Shape.walks();
    const std::size_t Wanted = !IsSlow ? 256 : Home.isCpu() ? 8 : 64;
    return std::min({Wanted, First.LargestGroup, Shape.largestGroup()});
  }

  /// The most elements for the next piece. Fewer than keep the device busy would be no quicker.
  double allowance() {
    const std::size_t Wave = Home.Units * groupSize() * (Home.isCpu() ? 1 : 4);
    return std::max(Owner.Timing.allowance(First, Shape.has(Loops)), static_cast<double>(Wave));
  }

  /// False if the launch is to be abandoned instead.
  bool runPiece(const rcc_device_launch &Piece, std::size_t Elements, Device::Sizes Groups,
                Device::Sizes Group) {
    if (std::exchange(Owner.HasWaited, false) && !Owner.MayContinue())
      return false;
    bind(First, Piece, Group[0]);
    Owner.HasWaited = Owner.Timing.run(Home, First, static_cast<double>(Elements), Groups, Group);
    return HasStarted = true;
  }

  // ---- One work-item for each element

  Device::Sizes shapeOfGroup() const {
    const std::size_t Size = groupSize();
    const std::size_t Width = std::min<std::size_t>(Size, extent(1) == 1   ? Size
                                                          : extent(0) < 32 ? 4
                                                                           : 64);
    return {Width, Size / Width, 1};
  }

  /// What is too long is halved. Each half has every other group, and so is a fair sample of the
  /// whole, wherever the slow elements are.
  bool cover(const rcc_device_launch &Piece, const Device::Sizes &Group) {
    Device::Sizes Groups;
    for (int Axis = 0; Axis < 3; ++Axis)
      Groups[Axis] =
          divideUp(Piece.end[Axis] - Piece.begin[Axis], Group[Axis] * Piece.stride[Axis]);
    const std::size_t Elements = Groups[0] * Groups[1] * Groups[2] * Group[0] * Group[1];
    const bool IsTooTall = std::max(Groups[1], Groups[2]) > MostGroupsDown;
    if (static_cast<double>(Elements) <= allowance() && !IsTooTall)
      return runPiece(Piece, Elements, Groups, Group);

    const auto Axis = std::max_element(Groups.begin() + IsTooTall, Groups.end()) - Groups.begin();
    rcc_device_launch Even = Piece, Odd = Piece;
    const std::size_t Skipped = Shape.Version == 1 ? Groups[Axis] / 2 : Piece.stride[Axis];
    Odd.begin[Axis] += static_cast<rcc_index>(Skipped * Group[Axis]);
    if (Shape.Version == 1) // It has no strides.
      Even.end[Axis] = Odd.begin[Axis];
    else
      Even.stride[Axis] = Odd.stride[Axis] *= 2;
    return cover(Even, Group) && cover(Odd, Group);
  }

  // ---- Walking

  /// How many work-items can have scratch memory at once.
  std::size_t provideScratch(rcc_device_launch &Launch, std::size_t Wanted) {
    Launch.room = First.Room = std::max(First.Room, FirstRoom);
    const std::size_t Kept = Home.Scratch ? Home.Scratch->Bytes : 0;
    const std::size_t Bytes = std::min({MostScratch, Home.LargestBuffer, (Home.room() + Kept) / 4});
    MostItems = std::bit_floor(std::clamp<std::size_t>(Bytes / First.Room, 1, MostItems));
    MostItems = std::min(MostItems, std::bit_ceil(Wanted));
    Launch.interleaves =
        !Home.isCpu() && Home.HasWideAddresses && MostItems >= RCC_DEVICE_INTERLEAVED;
    atLeast(Home.Scratch, Home, MostItems * First.Room + RCC_DEVICE_SCRATCH_ALIGNMENT);
    return MostItems;
  }

  /// The pieces are consecutive, since a reduction has an order.
  bool walk(rcc_device_launch Piece) {
    const std::size_t Count = extent(0) * extent(1) * extent(2);
    std::size_t Size = groupSize(), Items = Home.Units * GroupsPerUnit * Size;
    if (Shape.Accumulator > 0)
      atLeast(Home.Partials, Home, (Home.Units * GroupsPerUnit + 1) * Shape.Accumulator);
    if (Shape.has(Allocates))
      Items = std::min(Items, provideScratch(Piece, std::clamp(Count, Size, Items)));
    Size = std::min(Size, Items);

    for (std::size_t Done = 0; Done < Count; Done = Piece.count) {
      const auto Left = static_cast<double>(Count - Done);
      const auto Elements =
          static_cast<std::size_t>(Shape.Version == 1 ? Left : std::min(Left, allowance()));
      // A CPU reads best in long runs. A GPU's group is to read one block of memory at a time.
      const bool HasTiles = !Home.isCpu() && Shape.Version > 1;
      const std::size_t Each = divideUp(Elements, Items);
      Piece.share = HasTiles ? std::min(Each, Shape.Accumulator > 0 ? Sector : 1) : Each;
      Piece.tiles = divideUp(Each, Piece.share);
      Piece.first = Done;
      Piece.count = Done + Elements;
      Piece.slot = Done > 0; // The total of the earlier pieces comes first.
      const std::size_t Groups = divideUp(Elements, Piece.share * Piece.tiles * Size);
      if (!runPiece(Piece, Elements, {Groups, 1, 1}, {Size, 1, 1}))
        return false;
      if (Shape.Accumulator > 0 && Groups + Piece.slot > 1)
        combine(Piece, Groups + Piece.slot);
    }
    return true;
  }

  /// One more group walks through the results of the others.
  void combine(rcc_device_launch Launch, std::size_t Results) {
    const Entry &Last = Code.entry(Shape.finishingEntry());
    const std::size_t Size = std::min(groupSize(), Last.LargestGroup);
    Launch.count = Results;
    Launch.share = divideUp(Results, Size);
    bind(Last, Launch, Size);
    Home.run(Last, {1, 1, 1}, {Size, 1, 1});
  }

  Launcher &Owner;
  Residency &Memory;
  Device &Home;
  Executable &Code;
  const Request &Asked;
  const Kernel &Shape;
  Entry &First;
  std::vector<Array *> Arrays; ///< For each argument; null for a value or a null pointer.
  std::vector<Change> Changes;
};

Outcome Launcher::launch(Executable &Code, const Request &Asked) {
  Memory.shortenJournal();
  for (std::size_t MostItems = SIZE_MAX;;) {
    Attempt Next(*this, Code, Asked, MostItems);
    rcc_device_status Status{};
    try {
      Status = Next.run();
    } catch (const Failure &Problem) {
      // A driver may find no memory only once a kernel is to use it.
      if (Problem.Cause != Failure::NoMemory || Next.HasStarted)
        throw;
      Code.Home.Scratch.reset();
      if (Next.MostItems == SIZE_MAX || Next.MostItems < 2)
        return {.WhyHost = Problem.what()};
      MostItems = Next.MostItems / 2;
      continue;
    }
    if (Status.gave_up == RCC_DEVICE_NEEDS_HOST)
      return {.WhyHost = "an element met a value that only the CPU computes as R does"};
    if (Status.gave_up == RCC_DEVICE_TOOK_TOO_LONG)
      return {.WhyHost = "an element ran too long for a device, which cannot be interrupted"};
    if (!Status.gave_up)
      return {.IsAbandoned = Status.abandoned != 0};
  }
}

void Launcher::settle() {
  if (std::exchange(Deferred, 0) == 0)
    return;
  if (const rcc_device_status Status = readStatus(Memory.Home); Status.abandoned || Status.gave_up)
    throw LateFailure{Status.gave_up == RCC_DEVICE_NEEDS_ROOM};
}

void requireFeatures(const Device &Home, const Kernel &Shape) {
  if (const unsigned Missing = Shape.Traits & Features & ~Home.Features)
    throw Failure(Failure::MissingFeature, "the kernel `" + Shape.Name + "` needs " +
                                               std::string(describeFeature(Missing)) + ", which " +
                                               Home.label() + " lacks");
}

std::string whyUnfit(Device &Home, const Kernel &Shape, const BinaryStore &Store) {
  constexpr std::size_t Word = 8, MostOwn = 4; // The status, scratch, partials and local memory.
  std::size_t Bytes = launchBytes(Shape) + MostOwn * Word;
  for (const Argument &Each : Shape.Arguments)
    Bytes += Each.Use == Argument::Value ? Word : 2 * Word;
  if (Bytes > Home.ArgumentBytes)
    return "its arguments take " + std::to_string(Bytes) + " bytes, and the device allows " +
           std::to_string(Home.ArgumentBytes);
  if (Shape.has(Doubles) && !Home.FaultInDoubles)
    Home.FaultInDoubles = tryDoubles(Home, Store);
  return Shape.has(Doubles) ? Home.FaultInDoubles.value() : "";
}

} // namespace rcc::device
