// Pace.h: keeps the work that a device has queued short, by timing it.
//
// A driver resets a device whose kernel runs for as little as 0.64 s, and Ctrl-C has to wait for
// the queue. So a launch is cut into pieces of a tenth of a second, and the host waits as often.
#pragma once

#include "device/Device.h"

#include <chrono>
#include <set>

namespace rcc::device {

/// It lasts for one call, since the time of an element may depend on the arguments.
class Pace {
public:
  /// How many elements the next piece may have. Those of a kernel that `Loops` may take any time.
  double allowance(const Entry &Code, bool Loops);
  /// Queues a piece. True if it has then waited for the device.
  bool run(Device &Home, const Entry &Code, double Elements, Device::Sizes Groups,
           Device::Sizes Group);

private:
  using Clock = std::chrono::steady_clock;

  struct Speed {
    double Seconds = 0; ///< For an element. 0 if nothing is known.
    double Tried = 0;   ///< The most elements that have been timed at once.
  };

  std::map<const Entry *, Speed> Speeds;
  std::set<Speed *> Queued;
  unsigned Pieces = 0;
  double Expected = 0;
  Clock::time_point Began;
};

} // namespace rcc::device
