// DirectCall.h: a call of a module's routine, which a fast version makes without the interpreter.
//
//   s <- s + m$weight(x[i])        or, through its stub,        s <- s + weight(x[i])
//
// It is a callback in all else: the routine may raise an error or evaluate R code, so the frame is
// brought up to date first, and the value is checked against what the analysis has inferred. The
// names are looked up for every call, and if they mean something else by then, R makes it.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

namespace modules {
class Instance;
} // namespace modules

struct DirectCall {
  /// A name that has to lead to the same object as it did.
  struct Link {
    SEXP Symbol;
    SEXP Scope; ///< Null for the frame.
    SEXP Object;
    bool IsFunction;
  };

  /// Null unless `Call` is of a routine, as seen from `Environment`. If it is, `Call` is given its
  /// arguments in the routine's order.
  static std::unique_ptr<DirectCall> find(Session &Owner, Node &Call, SEXP Environment);

  // For use inside callR().
  bool stillHolds(SEXP Frame) const;
  SEXP make(const Node &Call, llvm::function_ref<SEXP(std::size_t)> ArgumentAt) const;

  std::vector<Link> Links;
  modules::Instance *Module = nullptr;
  std::size_t Export = 0;
  ResultProfile Expected;
};

} // namespace rcc
