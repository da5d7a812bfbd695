// Kept.h: objects that compiled code may refer to, although nothing in R does.
#pragma once

#include "bridge/r/RApi.h"

#include "llvm/ADT/DenseSet.h"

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
  /// For an object that may come again and again.
  void keepOnce(SEXP Object);
  /// Keeps a pointer to the elements of `Vector` good for as long as the vector itself.
  void keepElements(SEXP Vector);

  bool hasKeptOnce(SEXP Object) const { return Once.contains(Object); }
  /// If so, the region should be left, which lets R free those that are no longer needed.
  bool areMany(std::size_t Patience = 1) const;

private:
  SEXP List = nullptr;  ///< A preserved cell, followed by the chunks, from the latest on.
  SEXP Chunk = nullptr; ///< The latest: a list, of which `Room` items are free.
  R_xlen_t Room = 0;
  std::size_t Bytes = 0;
  llvm::DenseSet<SEXP> Once;
};

} // namespace rcc
