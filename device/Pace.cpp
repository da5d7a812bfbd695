#include "device/Pace.h"

#include <algorithm>
#include <limits>

namespace rcc::device {
namespace {

constexpr double Piece = 0.1;
/// A guess at an element without loops, on a slow device.
constexpr double StraightSeconds = 1e-8;
/// How much quicker than it was found to be a kernel may be taken for, and how much longer a piece.
constexpr double Growth = 16;
constexpr unsigned MostQueued = 64;

} // namespace

double Pace::allowance(const Entry &Code, bool Loops) {
  const Speed First = Loops ? Speed() : Speed{StraightSeconds, std::numeric_limits<double>::max()};
  const Speed &Known = Speeds.try_emplace(&Code, First).first->second;
  return Known.Seconds > 0 ? std::min(Piece / Known.Seconds / Growth, Known.Tried) * Growth : 0;
}

bool Pace::run(Device &Home, const Entry &Code, double Elements, Device::Sizes Groups,
               Device::Sizes Group) {
  Speed &Own = Speeds[&Code];
  const bool IsTrial = Elements > Own.Tried;
  if (Own.Seconds == 0 && Pieces > 0) { // It has to be timed by itself.
    Home.finish();
    Pieces = 0;
  }
  if (Pieces == 0) {
    Queued.clear();
    Expected = 0;
    Began = Clock::now();
  }
  Home.run(Code, Groups, Group);
  Queued.insert(&Own);
  Expected += Own.Seconds * Elements;
  if (++Pieces < MostQueued && Expected < Piece && !IsTrial)
    return false;

  Home.finish();
  const double Taken = std::chrono::duration<double>(Clock::now() - Began).count();
  for (Speed *Each : Queued)
    Each->Seconds = Each->Seconds > 0 ? Each->Seconds * std::max(Taken / Expected, 1 / Growth)
                                      : Taken / Elements;
  Own.Tried = std::max(Own.Tried, Elements);
  Pieces = 0;
  return true;
}

} // namespace rcc::device
