// Profit.h: notices code that would run faster in R's byte code than in compiled pieces.
//
// Passing control into a fast version and out again costs a few microseconds. That is lost on a
// loop that leaves in every iteration, or on a tiny one that an interpreted loop keeps entering.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

namespace rcc {

class Profit {
public:
  using Duration = std::chrono::steady_clock::duration;

  /// Whether to leave this entry to R. It is tried again now and then, ever less often.
  bool declines() { return std::exchange(Skips, std::max(Skips - 1, 0)) > 0; }

  void note(Duration InFastVersion, bool WasGuard) {
    Fast += InFastVersion;
    ++HandOvers;
    Exits += WasGuard;
  }

  /// Judges the hand-overs since it was last asked, once there are enough.
  bool isLosing() {
    if (HandOvers < Sample)
      return false;
    bool Loses = Fast < HandOvers * BreakEven;
    IsOnlySmall = Exits < HandOvers / 4;
    Patience = Loses ? std::min(4 * Patience, MostSkips) : Sample;
    Skips = Loses ? Patience : 0;
    Fast = {};
    HandOvers = Exits = 0;
    return Loses;
  }

  /// A loop that was too short in one call may be long in the next.
  void forgetSizes() {
    if (IsOnlySmall)
      Skips = 0;
  }

private:
  static constexpr int Sample = 64, MostSkips = 1 << 16;
  /// Byte code takes about as long as a hand-over for what a fast version does in this time.
  static constexpr std::chrono::nanoseconds BreakEven{200};

  Duration Fast{};
  int HandOvers = 0, Exits = 0, Skips = 0, Patience = Sample;
  bool IsOnlySmall = false;
};

} // namespace rcc
