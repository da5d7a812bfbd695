#include "bridge/r/Kept.h"

#include "bridge/r/Altrep.h"

namespace rcc {
namespace {

constexpr std::size_t MostBytesKept = 128U << 20U;
constexpr std::size_t Overhead = 64; ///< An object's header, and its place in a chunk.
constexpr R_xlen_t FirstChunk = 16, LongestChunk = 1024;

} // namespace

std::size_t bytesIn(SEXP Object) {
  constexpr R_xlen_t MostCounted = 64;
  if (!Rf_isVector(Object) || MAYBE_SHARED(Object))
    return 0;
  const R_xlen_t Length = XLENGTH(Object);
  std::size_t Bytes = Length * sizeof(double);
  for (R_xlen_t I = 0; TYPEOF(Object) == VECSXP && I < std::min(Length, MostCounted); ++I)
    if (SEXP Part = VECTOR_ELT(Object, I); Rf_isVector(Part) && !MAYBE_SHARED(Part))
      Bytes += Overhead + XLENGTH(Part) * sizeof(double);
  return Bytes;
}

// R counts a reference until it is overwritten, and would copy the object before it changes it.
KeptObjects::~KeptObjects() {
  if (!List)
    return;
  for (SEXP Rest = CDR(List); Rest != R_NilValue; Rest = CDR(Rest))
    for (R_xlen_t I = XLENGTH(CAR(Rest)) - 1; I >= 0; --I)
      SET_VECTOR_ELT(CAR(Rest), I, R_NilValue);
  R_ReleaseObject(List);
}

SEXP KeptObjects::keep(SEXP Object, std::size_t Size) {
  if (Room == 0) {
    PROTECT(Object);
    if (!List) {
      SEXP Head = Rf_cons(R_NilValue, R_NilValue);
      R_PreserveObject(Head);
      List = Head;
    }
    const R_xlen_t Length = Chunk ? std::min(2 * XLENGTH(Chunk), LongestChunk) : FirstChunk;
    Chunk = CAR(SETCDR(List, Rf_cons(Rf_allocVector(VECSXP, Length), CDR(List))));
    Room = Length;
    UNPROTECT(1);
  }
  SET_VECTOR_ELT(Chunk, --Room, Object);
  Bytes += Size + Overhead;
  return Object;
}

void KeptObjects::keepOnce(SEXP Object) {
  if (hasKeptOnce(Object))
    return;
  keep(Object);
  try {
    Once.insert(Object);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): it is only kept again.
  }
}

void KeptObjects::keepElements(SEXP Vector) {
  forEachOwner(Vector, [&](SEXP Owner) { keepOnce(Owner); });
}

bool KeptObjects::areMany(std::size_t Patience) const { return Bytes > Patience * MostBytesKept; }

} // namespace rcc
