// Memo.h: remembers R's latest few answers to one question, such as the names of the months.
#pragma once

#include "bridge/classes/Call.h"

namespace rcc::classes {

/// It is to be static, for its objects are never freed.
class Memo {
public:
  /// What `Ask` gave for a key that was identical to this one, or gives now.
  SEXP answer(SEXP Key, llvm::function_ref<SEXP()> Ask) {
    constexpr int BitForBit = 1 | 2 | 4;
    if (!Entries)
      R_PreserveObject(Entries = Rf_allocVector(VECSXP, Size));
    for (int I = 0; I < Size; ++I)
      if (SEXP Entry = VECTOR_ELT(Entries, I);
          Entry != R_NilValue && R_compute_identical(CAR(Entry), Key, BitForBit))
        return CDR(Entry);
    SEXP Answer = PROTECT(Ask());
    MARK_NOT_MUTABLE(Answer);
    // The key is copied, since compiled code may store into the vectors in it.
    SET_VECTOR_ELT(Entries, Next, Rf_cons(Rf_duplicate(Key), Answer));
    Next = (Next + 1) % Size;
    UNPROTECT(1);
    return Answer;
  }

private:
  static constexpr int Size = 8;
  SEXP Entries = nullptr;
  int Next = 0;
};

} // namespace rcc::classes
