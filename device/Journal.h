// Journal.h: how the host can compute again what only a device holds, should that be reset.
//
//   launch(u -> v)   the host sets v[0]   launch(v -> u)   ...   the driver fails   replay()
//
// It lists the launches since the host last had every array, and whatever the host has overwritten
// since. A replay puts the host's memory back, and then goes through both in order.
#pragma once

#include "rt_headers/rcc_launch.h"

#include <functional>
#include <map>
#include <span>
#include <vector>

namespace rcc::device {

class Journal {
public:
  /// Does on the host what a device has done. It may be given other addresses than the device was.
  using Action = std::function<void(std::span<const rcc_cell>)>;

  /// `Pointers` are the positions of the cells that lead into arrays.
  void add(Action Repeat, std::vector<rcc_cell> Cells, std::vector<std::size_t> Pointers);
  /// Says that the latest action uses this array, and whether the host's contents matter to it.
  void relyOn(char *Begin, std::size_t Bytes, bool IsSource);

  /// The host is about to write a part of the array at `Begin`.
  void beforeWrite(char *Begin, std::size_t Offset, std::size_t Bytes);
  /// The same for what comes from the device, which a replay computes by itself.
  void beforeDownload(char *Begin, std::size_t Offset, std::size_t Bytes);
  void beforeFree(char *Begin);

  /// Whether it would be better to fetch every array, and start afresh.
  bool isLong() const;
  void replay();

private:
  /// An action; or else bytes that were at the first cell's address.
  struct Step {
    Action Repeat;
    std::vector<rcc_cell> Cells;
    std::vector<std::size_t> Pointers;
    std::vector<char> Saved;
    bool IsHostsOwn = false;
  };

  struct Block {
    std::size_t Bytes = 0;
    bool IsSource = false;
    std::size_t WhollySavedAt = 0; ///< The number of actions at that time.
  };

  void save(char *At, std::size_t Bytes, bool IsHostsOwn);

  std::vector<Step> Steps;
  std::map<char *, Block> Blocks;
  std::vector<std::vector<char>> Freed;
  std::size_t Actions = 0, Held = 0, Relied = 0;
};

} // namespace rcc::device
