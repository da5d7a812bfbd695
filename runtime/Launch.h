// Launch.h: runs numbered elements on the calling thread, and on others once that is seen to pay.
#pragma once

#include "rt_headers/rcc_launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace rcc {

/// Runs elements [begin, end); nonzero to abandon the launch.
using ChunkFunction = llvm::function_ref<int(rcc_index, rcc_index)>;

struct LaunchOptions {
  bool IsSerial = false;
  /// Only `Run` itself can end the launch early.
  bool MustFinish = false;
  /// If not null, receives a count of elements below which threads would not pay. It holds the one
  /// from the last launch at this place, or 0.
  rcc_index *SerialLimit = nullptr;
};

inline LaunchOptions optionsOf(const rcc_grid &Grid) {
  return {.IsSerial = Grid.order == RCC_SERIAL, .MustFinish = Grid.must_finish};
}

/// Returns 0, or 1 if the launch was abandoned or interrupted.
int launch(rcc_index Count, ChunkFunction Run, const LaunchOptions &Options);

} // namespace rcc
