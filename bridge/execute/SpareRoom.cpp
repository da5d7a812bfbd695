#include "bridge/execute/SpareRoom.h"

#include "bridge/r/Reader.h"
#include "rt_headers/rcc_scalar.h"

#include <algorithm>

namespace rcc {
namespace {

/// A shorter vector is as cheap to copy again.
constexpr R_xlen_t ShortestRoomy = 64;

void *elementsOf(SEXP Vector) { return const_cast<void *>(DATAPTR_RO(Vector)); }

/// Fills the room up to `End` with what R has in a gap.
void blank(SEXP Vector, void *Data, R_xlen_t End) {
  auto Fill = [&]<typename Element>(Element Blank) {
    if (const R_xlen_t Length = XLENGTH(Vector); Length < End)
      std::fill_n(static_cast<Element *>(Data) + Length, End - Length, Blank);
  };
  switch (atomicTypeOf(Vector)) {
  case RCC_DOUBLE:
    return Fill(NA_REAL);
  case RCC_COMPLEX:
    return Fill(rcc_complex{NA_REAL, NA_REAL});
  case RCC_RAW:
    return Fill(Rbyte{0});
  case RCC_STRING:
    return Fill(NA_STRING);
  default:
    return Fill(NA_INTEGER);
  }
}

} // namespace

Buffer bufferOf(SEXP Vector) {
  const std::size_t Size = elementSize(atomicTypeOf(Vector));
  const R_xlen_t Capacity = capacityOf(Vector);
  return {.Data = elementsOf(Vector),
          .Bytes = Capacity * Size,
          .Object = Vector,
          .Untouched = (Capacity - XLENGTH(Vector)) * Size};
}

// A list goes back to R for good, and R makes room for itself.
SEXP allocateRoomy(rcc_type Type, R_xlen_t Length) {
  if (Length < ShortestRoomy || Type == RCC_LIST)
    return Rf_allocVector(sexpTypeOf(Type), Length);
  const R_xlen_t Capacity = Length + Length / 8;
  SEXP Vector = allocateResizable(sexpTypeOf(Type), Capacity);
  tryResize(Vector, Length);
  blank(Vector, elementsOf(Vector), Capacity);
  return Vector;
}

bool isWorthKeeping(const Buffer &Memory, R_xlen_t Length) {
  return Memory.HasGrown && Length >= ShortestRoomy &&
         capacityOf(static_cast<SEXP>(Memory.Object)) <= 2 * Length;
}

void blankSpareRoom(const Buffer &Memory) {
  if (auto *Vector = static_cast<SEXP>(Memory.Object))
    blank(Vector, Memory.Data,
          static_cast<R_xlen_t>((Memory.Bytes - Memory.Untouched) /
                                elementSize(atomicTypeOf(Vector))));
}

} // namespace rcc
