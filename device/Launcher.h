// Launcher.h: runs one kernel of a program on a device.
//
// A launch that the device hands back has changed nothing, so the host can run it from the start.
#pragma once

#include "device/Pace.h"
#include "device/Program.h"
#include "device/Residency.h"

namespace rcc::device {

struct Request {
  const Kernel &Shape;
  rcc_grid Grid;                       ///< Its range is valid, and not empty.
  std::vector<rcc_cell> Arguments;     ///< One for each of `Shape.Arguments`.
  void *Accumulator = nullptr;         ///< Receives the result of a reduction.
  Journal::Action Repeat;              ///< Without this, its results are lost in a reset.
  std::vector<const void *> Variables; ///< Where the host has those that are passed by value.
};

struct Outcome {
  bool IsAbandoned = false;
  std::string WhyHost; ///< Empty if the device ran it.
};

/// Thrown when a launch that was taken to have succeeded turns out not to have.
struct LateFailure {
  bool LackedRoom;
};

class Launcher {
public:
  explicit Launcher(Device &Home) : Memory(Home, [this] { settle(); }) {}

  /// Every pointer must lead to an array that `Memory` knows. It may return before the kernel ends.
  Outcome launch(Executable &Code, const Request &Asked);
  /// Finds out how the deferred launches have gone.
  void settle();

  /// For a caller that can start again after a LateFailure, and so needs no journal. A launch is
  /// then taken to succeed until the host needs an array. After one that fails, the device passes
  /// over the others.
  void defer(bool Wanted) {
    Defers = Wanted;
    Memory.KeepsJournal = !Wanted;
    Deferred = 0;
  }
  bool defers() const { return Defers; }

  Residency Memory;
  /// Asked between the pieces of a launch, which is abandoned if it says no.
  std::function<bool()> MayContinue = [] { return true; };

private:
  friend class Attempt;

  Pace Timing;
  bool HasWaited = false, Defers = false;
  unsigned Deferred = 0; ///< The launches since the first that may have failed.
};

/// Throws if `Shape` needs a feature that `Home` lacks.
void requireFeatures(const Device &Home, const Kernel &Shape);

/// Why `Home` cannot run `Shape` as R would, or at all; empty if it can.
std::string whyUnfit(Device &Home, const Kernel &Shape, const BinaryStore &Store);

} // namespace rcc::device
