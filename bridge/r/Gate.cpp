#include "bridge/r/Gate.h"

#include <R_ext/Altrep.h>

namespace rcc {
namespace {

R_altrep_class_t Gates;

Countdown &countIn(SEXP Gate) {
  return *static_cast<Countdown *>(R_ExternalPtrAddr(R_altrep_data1(Gate)));
}

} // namespace

// The class has no serialised state, so R saves what it finds behind the data pointer. That is
// also where `if` would read a logical or an integer.
void registerGates(DllInfo *Library) {
  static double Closed = 0;
  Gates = R_make_altreal_class("gate", "rccjit", Library);
  R_set_altrep_Length_method(Gates, [](SEXP) -> R_xlen_t { return 1; });
  R_set_altreal_Elt_method(Gates, [](SEXP Gate, R_xlen_t) -> double {
    Countdown &Count = countIn(Gate);
    if (Count.Tag != sampler::Idle)
      sampler::Current = Count.Tag;
    return --Count.Left >= 0 && !(Count.IsShortcut && AreShortcutsClosed);
  });
  R_set_altvec_Dataptr_method(Gates, [](SEXP, Rboolean) -> void * { return &Closed; });
  R_set_altvec_Dataptr_or_null_method(Gates, [](SEXP) -> const void * { return &Closed; });
}

SEXP makeGate(Countdown &Count, SEXP Owner) {
  SEXP Gate =
      R_new_altrep(Gates, PROTECT(R_MakeExternalPtr(&Count, R_NilValue, Owner)), R_NilValue);
  UNPROTECT(1);
  return Gate;
}

Countdown *countOf(SEXP Gate) { return R_altrep_inherits(Gate, Gates) ? &countIn(Gate) : nullptr; }

} // namespace rcc
