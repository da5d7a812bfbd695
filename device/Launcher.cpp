// Launcher.cpp: sizes a launch, binds its arguments, and finds out how it went.
//
// A plain kernel gets one work-item for each element. A reduction, or a kernel that allocates, gets
// only enough to fill the device, and each walks through a run of consecutive elements. How much
// such a kernel allocates shows only as it runs: it says so, and is started again with more.
#include "device/Launcher.h"

#include "device/Failure.h"
#include "rt_headers/rcc_device_launch.h"

#include <algorithm>

namespace rcc::device {
namespace {

constexpr std::size_t GroupsPerUnit = 16, FirstRoom = 4096, MostScratch = 1U << 30U;
constexpr std::size_t MostGroupsDown = 65535; ///< CUDA's limit in y and z.

std::size_t divideUp(std::size_t Count, std::size_t Size) { return (Count + Size - 1) / Size; }

/// Makes `Kept` hold at least `Bytes`.
const Buffer &atLeast(std::unique_ptr<Buffer> &Kept, Device &Home, std::size_t Bytes) {
  if (!Kept || Kept->Bytes < Bytes) {
    Kept.reset();
    Kept = std::make_unique<Buffer>(Home, Bytes);
  }
  return *Kept;
}

/// Sets an entry point's arguments, one after the other.
struct Binder {
  void bytes(const void *Value, std::size_t Size) {
    check(openCL().SetKernelArg(Code.Handle.get(), Next++, Size, Value), "take an argument");
  }
  void buffer(const Buffer *Memory) {
    cl_mem Handle = Memory ? Memory->handle() : nullptr;
    bytes(static_cast<const void *>(&Handle), sizeof(cl_mem));
  }

  const Entry &Code;
  cl_uint Next = 0;
};

} // namespace

/// One try at a launch.
class Attempt {
public:
  Attempt(Launcher &Owner, Executable &Code, const Request &Asked)
      : Owner(Owner), Memory(Owner.Memory), Home(Code.Home), Code(Code), Asked(Asked),
        Shape(Asked.Shape), First(Code.entry(Shape.entry())) {
    std::copy_n(Asked.Grid.size, 3, Launch.size);
    std::copy_n(Asked.Grid.begin, 3, Launch.begin);
    std::copy_n(Asked.Grid.end, 3, Launch.end);
  }

  rcc_device_status run() {
    prepareArrays();
    if (Shape.walks())
      walk();
    else
      cover();
    const rcc_device_status Status = readStatus();
    if (Status.gave_up) {
      takeBack();
      First.Room = std::max<std::size_t>(First.Room, Status.wanted_room);
      return Status;
    }
    for (const Change &Each : Changes)
      Residency::deviceWrote(*Each.Written);
    if (Shape.Accumulator > 0)
      Owner.Partials->read(Asked.Accumulator, 0, Shape.Accumulator);
    return Status;
  }

private:
  struct Change {
    Array *Written;
    std::shared_ptr<Buffer> Before; ///< If it may be needed, and the host does not have it.
  };

  std::size_t extent(int Axis) const { return Launch.end[Axis] - Launch.begin[Axis]; }
  bool reports() const { return Shape.has(Abandons | GivesUp); }

  void prepareArrays() {
    for (std::size_t I = 0; I < Shape.Arguments.size(); ++I) {
      const Argument::Access Use = Shape.Arguments[I].Use;
      Array *Used = Use == Argument::Value ? nullptr : Memory.find(Asked.Arguments[I].pointer);
      Arrays.push_back(Used);
      if (!Used)
        continue;
      const Buffer &Copy = Memory.onDevice(*Used);
      if (Use != Argument::Written || Used->Holds == Array::Constant)
        continue;
      Change &New = Changes.emplace_back(Change{Used, nullptr});
      if (Shape.has(GivesUp) && !Used->IsOnHost) {
        New.Before = std::make_shared<Buffer>(Home, Used->Bytes);
        New.Before->copy(Copy, 0, Used->Bytes);
      }
    }
    if (reports() && !Owner.Status) {
      const rcc_device_status Clear{};
      atLeast(Owner.Status, Home, sizeof Clear).write(&Clear, 0, sizeof Clear);
    }
  }

  void takeBack() {
    for (auto &[Written, Before] : Changes)
      if (Before)
        Written->Copy = Before;
      else
        Written->IsOnDevice = false;
  }

  rcc_device_status readStatus() {
    rcc_device_status Status{};
    if (reports())
      Owner.Status->read(&Status, 0, sizeof Status);
    if (Status.abandoned || Status.gave_up)
      Owner.Status.reset();
    return Status;
  }

  /// In the order in which backend/opencl/Entries.cpp declares them.
  void bind(const Entry &Point) const {
    Binder Set{Point};
    Set.bytes(&Launch, sizeof Launch);
    if (reports())
      Set.buffer(Owner.Status.get());
    if (Shape.has(Allocates))
      Set.buffer(Owner.Scratch.get());
    if (Shape.Accumulator > 0)
      Set.buffer(Owner.Partials.get());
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
    const std::size_t Wanted = !IsSlow ? 256 : Home.Type == "cpu" ? 8 : 64;
    return std::min({Wanted, First.LargestGroup, Shape.largestGroup()});
  }

  void cover() {
    const std::size_t Size = groupSize();
    const std::size_t Width = std::min<std::size_t>(Size, extent(1) == 1   ? Size
                                                          : extent(0) < 32 ? 4
                                                                           : 64);
    const Device::Sizes Group = {Width, Size / Width, 1};
    const rcc_index Tallest = MostGroupsDown * Group[1], Deepest = MostGroupsDown;
    for (Launch.begin[2] = Asked.Grid.begin[2]; Launch.begin[2] < Launch.end[2];
         Launch.begin[2] += Deepest)
      for (Launch.begin[1] = Asked.Grid.begin[1]; Launch.begin[1] < Launch.end[1];
           Launch.begin[1] += Tallest) {
        bind(First);
        Home.run(First,
                 {divideUp(extent(0), Width),
                  std::min(divideUp(extent(1), Group[1]), MostGroupsDown),
                  std::min(extent(2), MostGroupsDown)},
                 Group);
      }
  }

  void walk() {
    const std::size_t Size = groupSize(), Count = extent(0) * extent(1) * extent(2);
    std::size_t Items = Home.Units * GroupsPerUnit * Size;
    if (Shape.has(Allocates)) {
      Launch.room = First.Room = std::max(First.Room, FirstRoom);
      Items = std::clamp<std::size_t>(std::min(MostScratch, Home.LargestBuffer) / First.Room, 1,
                                      std::min(Items, Count));
      atLeast(Owner.Scratch, Home, Items * First.Room);
    }
    Launch.count = Count;
    Launch.share = divideUp(Count, Items);
    const std::size_t Groups = divideUp(divideUp(Count, Launch.share), Size);
    if (Shape.Accumulator > 0)
      atLeast(Owner.Partials, Home, Groups * Shape.Accumulator);
    bind(First);
    Home.run(First, {Groups, 1, 1}, {Size, 1, 1});
    if (Shape.Accumulator > 0 && Groups > 1)
      combine(Groups);
  }

  /// One more group walks through the results of the others.
  void combine(std::size_t Groups) {
    const Entry &Last = Code.entry(Shape.finishingEntry());
    const std::size_t Size = std::min(groupSize(), Last.LargestGroup);
    Launch.count = Groups;
    Launch.share = divideUp(Groups, Size);
    bind(Last);
    Home.run(Last, {1, 1, 1}, {Size, 1, 1});
  }

  Launcher &Owner;
  Residency &Memory;
  Device &Home;
  Executable &Code;
  const Request &Asked;
  const Kernel &Shape;
  Entry &First;
  rcc_device_launch Launch{};
  std::vector<Array *> Arrays; ///< For each argument; null for a value or a null pointer.
  std::vector<Change> Changes;
};

Outcome Launcher::launch(Executable &Code, const Request &Asked) {
  for (;;) {
    const rcc_device_status Status = Attempt(*this, Code, Asked).run();
    if (Status.gave_up == RCC_DEVICE_NEEDS_HOST)
      return {.WhyHost = "an element met a value that only the CPU computes as R does"};
    if (Status.gave_up == RCC_DEVICE_TOOK_TOO_LONG)
      return {.WhyHost = "an element ran too long for a device, which cannot be interrupted"};
    if (!Status.gave_up)
      return {.IsAbandoned = Status.abandoned != 0};
  }
}

void requireFeatures(const Device &Home, const Kernel &Shape) {
  if (const unsigned Missing = Shape.Traits & Features & ~Home.Features)
    throw Failure(Failure::MissingFeature, "the kernel `" + Shape.Name + "` needs " +
                                               std::string(describeFeature(Missing)) + ", which " +
                                               Home.label() + " lacks");
}

} // namespace rcc::device
