// Launcher.h: runs one kernel of a program on a device.
//
// A launch that the device hands back has changed nothing, so the host can run it from the start.
#pragma once

#include "device/Program.h"
#include "device/Residency.h"
#include "rt_headers/rcc_launch.h"

namespace rcc::device {

struct Request {
  const Kernel &Shape;
  rcc_grid Grid;                   ///< Its range is valid, and not empty.
  std::vector<rcc_cell> Arguments; ///< One for each of `Shape.Arguments`.
  void *Accumulator = nullptr;     ///< Receives the result of a reduction.
};

struct Outcome {
  bool IsAbandoned = false;
  std::string WhyHost; ///< Empty if the device ran it.
};

class Launcher {
public:
  explicit Launcher(Device &Home) : Memory(Home) {}

  /// Every pointer must lead to an array that `Memory` knows. It may return before the kernel ends.
  Outcome launch(Executable &Code, const Request &Asked);

  Residency Memory;

private:
  friend class Attempt;

  std::unique_ptr<Buffer> Status, Scratch, Partials;
};

/// Throws if `Shape` needs a feature that `Home` lacks.
void requireFeatures(const Device &Home, const Kernel &Shape);

} // namespace rcc::device
