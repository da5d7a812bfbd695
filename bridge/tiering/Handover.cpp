#include "bridge/tiering/Handover.h"

#include <functional>
#include <vector>

namespace rcc {
namespace {

struct Waiting {
  const void *Depth; ///< In the C stack, of what gave it.
  SEXP Frame;
  int Number;
  SEXP Cell; ///< Holds the value.
};

std::vector<Waiting> Values;
SEXP Cells = nullptr; ///< A list that is at least as long as `Values` ever was.

/// Drops the values from this depth, and from deeper.
void dropFrom(const void *Depth) {
  for (; !Values.empty() && !std::less<>()(Depth, Values.back().Depth); Values.pop_back())
    SETCAR(Values.back().Cell, R_NilValue);
}

SEXP take(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  const int Number = INTEGER(CADR(Arguments))[0];
  for (auto Each = Values.rbegin(); Each != Values.rend(); ++Each)
    if (Each->Frame == Environment && Each->Number == Number) {
      SEXP Value = CAR(Each->Cell);
      SETCAR(Each->Cell, R_NilValue); // So that R no longer counts the reference.
      Each->Frame = nullptr;
      return Value;
    }
  Rf_error("rccjit failed: a value that compiled code left for R is gone");
}

} // namespace

Handover::Handover(SEXP Frame) : Frame(Frame), Depth(__builtin_frame_address(0)) {
  dropFrom(Depth);
}

void Handover::give(int Number, SEXP Value) const {
  if (!Cells)
    R_PreserveObject(Cells = Rf_cons(R_NilValue, R_NilValue));
  SEXP Before = Values.empty() ? Cells : Values.back().Cell;
  if (CDR(Before) == R_NilValue)
    SETCDR(Before, Rf_cons(R_NilValue, R_NilValue));
  SETCAR(CDR(Before), Value);
  Values.push_back({Depth, Frame, Number, CDR(Before)});
}

void Handover::finish() const { dropFrom(Depth); }

bool Handover::isWaiting(int Number) const {
  return std::any_of(Values.rbegin(), Values.rend(), [&](const Waiting &Each) {
    return Each.Depth == Depth && Each.Frame && Each.Number == Number;
  });
}

SEXP Handover::codeToTake(int Number) {
  SEXP Call = externalCall(take, {PROTECT(Rf_ScalarInteger(Number))});
  UNPROTECT(1);
  return Call;
}

} // namespace rcc
