// Sharing.cpp: cuts a launch along its slowest axis, and merges what the parts wrote.
//
// Which elements of an array a part writes is not known. So each part works on its own copy, and
// the bytes in which a copy then differs from the original are that part's. No two parts differ in
// the same byte, because elements are independent.
#include "device/Sharing.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <list>

namespace rcc::device {
namespace {

/// Aligned for any type of the dialect.
struct alignas(128) Line {
  char Bytes[128];
};

class Part {
public:
  Part(Residency &Memory, const Request &Whole, rcc_grid Range) : Asked(Whole) {
    Asked.Grid = Range;
    forEachArray(Memory, [&](const Array &Used, rcc_cell &, Argument::Access Use) {
      if (Use == Argument::Written && Used.Holds != Array::Constant && !Copies.contains(&Used)) {
        Copies[&Used].resize(Used.Bytes / sizeof(Line) + 1);
        std::memcpy(startOf(Used), Used.Begin, Used.Bytes);
      }
    });
    forEachArray(Memory, [&](const Array &Used, rcc_cell &Cell, Argument::Access) {
      Cell.pointer = startOf(Used) + (static_cast<char *>(Cell.pointer) - Used.Begin);
      Arrays.push_back(&Used);
    });
  }

  Outcome runOn(Executable &Code, const std::atomic<bool> &GoesOn) {
    Launcher Own(Code.Home);
    Own.Memory.KeepsJournal = false;
    Own.MayContinue = [&] { return GoesOn.load(); };
    for (const Array *Used : Arrays)
      Own.Memory.lend(startOf(*Used), Used->Bytes,
                      Copies.contains(Used) ? Array::Variable : Array::Constant);
    Outcome Ending = Own.launch(Code, Asked);
    Own.Memory.hostUsesAll(/*Writes=*/false);
    Moved = Own.Memory.Moved;
    return Ending;
  }

  /// Leaves in the copies only the bits that changed.
  void findChanges() {
    for (const auto &[Used, Copy] : Copies)
      flip(startOf(*Used), Used->Begin, *Used);
  }

  void applyChanges() {
    for (const auto &[Used, Copy] : Copies)
      flip(Used->Begin, startOf(*Used), *Used);
  }

  Request Asked;
  Traffic Moved;

private:
  template <typename Visitor> void forEachArray(Residency &Memory, const Visitor &Visit) {
    for (std::size_t I = 0; I < Asked.Arguments.size(); ++I)
      if (const Argument::Access Use = Asked.Shape.Arguments[I].Use; Use != Argument::Value)
        if (const Array *Used = Memory.find(Asked.Arguments[I].pointer))
          Visit(*Used, Asked.Arguments[I], Use);
  }

  char *startOf(const Array &Used) {
    auto Own = Copies.find(&Used);
    return Own == Copies.end() ? Used.Begin : reinterpret_cast<char *>(Own->second.data());
  }

  static void flip(char *Target, const char *Bits, const Array &Used) {
    for (std::size_t At = Used.Header, End = Used.Bytes; At < End; ++At)
      Target[At] ^= Bits[At];
  }

  std::vector<const Array *> Arrays;
  std::map<const Array *, std::vector<Line>> Copies;
};

std::list<Part> cut(Residency &Memory, const Request &Asked, rcc_index Sharers) {
  const rcc_grid &Grid = Asked.Grid;
  int Axis = 2;
  while (Axis > 0 && Grid.end[Axis] - Grid.begin[Axis] == 1)
    --Axis;
  const rcc_index Extent = Grid.end[Axis] - Grid.begin[Axis], Count = std::min(Sharers, Extent);
  auto Start = [&](rcc_index Number) { return Grid.begin[Axis] + Extent * Number / Count; };
  std::list<Part> Parts;
  for (rcc_index Number = 0; Number < Count; ++Number)
    Parts.emplace_back(Memory, Asked,
                       rcc_range_along(Axis, Grid, Start(Number), Start(Number + 1)));
  return Parts;
}

} // namespace

bool canShare(const Kernel &Shape) {
  return Shape.Accumulator == 0 && !Shape.has(Atomics | LongAtomics) &&
         std::ranges::none_of(Shape.Arguments, [](const Argument &Each) {
           return Each.Use == Argument::Written && Each.From != Argument::Cell;
         });
}

Outcome launchShared(std::span<const std::shared_ptr<Executable>> Programs,
                     const std::function<Outcome(const Request &)> &OnHost, Launcher &Primary,
                     const Request &Asked) {
  Residency &Memory = Primary.Memory;
  for (std::size_t I = 0; I < Asked.Arguments.size(); ++I)
    if (const Argument::Access Use = Asked.Shape.Arguments[I].Use; Use != Argument::Value)
      Memory.hostUses(Asked.Arguments[I].pointer, Use == Argument::Written);
  std::list<Part> Parts = cut(Memory, Asked, std::ssize(Programs) + (OnHost ? 1 : 0));

  std::atomic<bool> GoesOn = true;
  std::vector<std::future<Outcome>> Running;
  Outcome Worst;
  for (Part &Each : Parts)
    if (const std::size_t Number = Running.size(); Number < Programs.size())
      Running.push_back(std::async(std::launch::async,
                                   [&, Number] { return Each.runOn(*Programs[Number], GoesOn); }));
    else
      Worst = OnHost(Each.Asked);
  for (const std::future<Outcome> &Each : Running)
    while (Each.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
      GoesOn = GoesOn && !Worst.IsAbandoned && Primary.MayContinue();
  for (std::future<Outcome> &Each : Running)
    if (Outcome Ending = Each.get(); Ending.IsAbandoned || !Ending.WhyHost.empty())
      Worst = Worst.IsAbandoned ? Worst : Ending;

  for (Part &Each : Parts) {
    Memory.Moved += Each.Moved;
    Each.findChanges();
  }
  if (!Worst.IsAbandoned && Worst.WhyHost.empty())
    for (Part &Each : Parts)
      Each.applyChanges();
  return Worst;
}

} // namespace rcc::device
