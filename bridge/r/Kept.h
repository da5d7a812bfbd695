// Kept.h: objects that compiled code may refer to, although nothing in R does.
#pragma once

#include "bridge/r/RApi.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace rcc {

/// Roughly, and less the vectors that something else holds too.
std::size_t bytesIn(SEXP Object);

class KeptObjects {
public:
  KeptObjects() = default;
  ~KeptObjects();
  KeptObjects(const KeptObjects &) = delete;
  KeptObjects &operator=(const KeptObjects &) = delete;

  // For use inside callR().
  SEXP keep(SEXP Object, std::size_t Size = 0);
  /// The same for an object that R would hold too, and so has no weight.
  SEXP keepAlive(SEXP Object);
  /// For an object that may come again and again.
  void keepOnce(SEXP Object);
  /// Keeps a pointer to the elements of `Vector` good for as long as the vector itself.
  void keepElements(SEXP Vector);

  bool hasKeptOnce(SEXP Object) const { return Once.contains(Object); }
  R_xlen_t count() const { return Count; }
  std::int64_t bytes() const { return Bytes; }

  /// The latest that passes `Test`, of those that were kept after the first `Mark`; or null.
  SEXP findSince(R_xlen_t Mark, llvm::function_ref<bool(SEXP)> Test) const;
  /// Lets go of all but the first `Mark`, which had `Weight` for their bytes.
  void dropTo(R_xlen_t Mark, std::int64_t Weight);

private:
  SEXP List = nullptr; ///< A preserved cell, followed by the chunks, from the latest on.
  R_xlen_t Room = 0;   ///< The latest chunk is a list, whose first so many items are free.
  R_xlen_t Count = 0;
  std::int64_t Bytes = 0;
  llvm::DenseSet<SEXP> Once;
};

} // namespace rcc
