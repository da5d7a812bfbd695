// SpareRoom.h: the room at the end of a vector that keeps appending to it cheap.
//
//   for (v in x) out[length(out) + 1] <- sqrt(v)      # R runs the statement for each warning
//
// Both R and compiled code append to `out`, so the room passes between them with the vector. R
// lengthens a vector into that room without writing to it: it must hold NA whenever R has it.
#pragma once

#include "bridge/r/RApi.h"
#include "runtime/Task.h"

namespace rcc {

/// All the memory of an atomic vector that is not ALTREP.
Buffer bufferOf(SEXP Vector);

/// A vector with unspecified elements, and with room for more unless it is short. It may jump.
SEXP allocateRoomy(rcc_type Type, R_xlen_t Length);

/// Whether R should have all the memory of a buffer's vector for a value of this length.
bool isWorthKeeping(const Buffer &Memory, R_xlen_t Length);

/// Undoes what compiled code has written beyond the length of the buffer's vector, if it has one.
void blankSpareRoom(const Buffer &Memory);

} // namespace rcc
