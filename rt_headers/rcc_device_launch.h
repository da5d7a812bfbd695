// rcc_device_launch.h: the contract between the launcher and the entry points of an OpenCL program.
// Valid as C and as C++.
#pragma once

#include "rcc_types.h"

/// The first argument of every entry point. The first three members are those of an rcc_grid.
typedef struct rcc_device_launch {
  rcc_index size[3], begin[3], end[3];
  /// Of an entry point that walks: where its elements end, and how many in a row a work-item takes.
  rcc_index count, share;
  rcc_index room; // The bytes of scratch memory for each work-item.

  // A program of version 1 takes only the members above.
  rcc_index stride[3];  // Of a plain entry point: it runs one group in so many.
  rcc_index first;      // Of one that walks: where its elements start.
  rcc_index tiles;      // How many times each work-item of a group takes its share, in turn.
  rcc_index slot;       // Where the first group puts its result.
  rcc_index most_polls; // In an element.
  rcc_index interleaves;
} rcc_device_launch;

/// With `interleaves`, so many work-items have their scratch memory in turns of 16 bytes.
enum { RCC_DEVICE_INTERLEAVED = 32, RCC_DEVICE_SCRATCH_ALIGNMENT = 16 * RCC_DEVICE_INTERLEAVED };

/// Why a device hands a launch back to the host.
enum {
  RCC_DEVICE_NEEDS_ROOM = 1, // The launcher tries again with more scratch memory.
  RCC_DEVICE_NEEDS_HOST,     // A function was given a value that only the host computes as R does.
  RCC_DEVICE_TOOK_TOO_LONG,  // Only the host can be interrupted.
};

/// All zero unless something went wrong. Work-items race to write it, and any one of them may win.
typedef struct rcc_device_status {
  int abandoned, gave_up;
  rcc_index wanted_room;
} rcc_device_status;
