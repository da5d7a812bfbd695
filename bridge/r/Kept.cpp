#include "bridge/r/Kept.h"

#include "bridge/r/Altrep.h"

namespace rcc {
namespace {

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

KeptObjects::~KeptObjects() {
  if (!List)
    return;
  dropTo(0, 0);
  R_ReleaseObject(List);
}

SEXP KeptObjects::keep(SEXP Object, std::size_t Size) {
  Bytes += static_cast<std::int64_t>(Size + Overhead);
  return keepAlive(Object);
}

SEXP KeptObjects::keepAlive(SEXP Object) {
  if (Room == 0) {
    PROTECT(Object);
    if (!List) {
      SEXP Head = Rf_cons(R_NilValue, R_NilValue);
      R_PreserveObject(Head);
      List = Head;
    }
    const R_xlen_t Length = std::clamp(Count, FirstChunk, LongestChunk);
    SETCDR(List, Rf_cons(Rf_allocVector(VECSXP, Length), CDR(List)));
    Room = Length;
    UNPROTECT(1);
  }
  ++Count;
  return SET_VECTOR_ELT(CADR(List), --Room, Object);
}

SEXP KeptObjects::findSince(R_xlen_t Mark, llvm::function_ref<bool(SEXP)> Test) const {
  SEXP Rest = List ? CDR(List) : R_NilValue;
  for (R_xlen_t Left = Count - Mark, Next = Room; Left > 0; --Left, ++Next) {
    if (Next == XLENGTH(CAR(Rest))) {
      Rest = CDR(Rest);
      Next = 0;
    }
    if (SEXP Each = VECTOR_ELT(CAR(Rest), Next); Test(Each))
      return Each;
  }
  return nullptr;
}

// R counts a reference until it is overwritten, and would copy the object before it changes it.
void KeptObjects::dropTo(R_xlen_t Mark, std::int64_t Weight) {
  for (Bytes = Weight; Count > Mark; --Count) {
    if (Room == XLENGTH(CADR(List))) {
      SETCDR(List, CDDR(List));
      Room = 0;
    }
    SET_VECTOR_ELT(CADR(List), Room++, R_NilValue);
  }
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

} // namespace rcc
