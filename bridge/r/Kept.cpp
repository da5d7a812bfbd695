#include "bridge/r/Kept.h"

#include "bridge/r/Altrep.h"

namespace rcc {
namespace {

constexpr std::size_t MostBytesKept = 128U << 20U;
constexpr std::size_t Overhead = 112; ///< An object's header, and a cell of the list.

} // namespace

KeptObjects::~KeptObjects() {
  if (List)
    R_ReleaseObject(List);
}

SEXP KeptObjects::keep(SEXP Object, std::size_t Size) {
  PROTECT(Object);
  if (!List) {
    SEXP Head = Rf_cons(R_NilValue, R_NilValue);
    R_PreserveObject(Head);
    List = Head;
  }
  SETCDR(List, Rf_cons(Object, CDR(List)));
  UNPROTECT(1);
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
