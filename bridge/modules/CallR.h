// CallR.h: the host's side of rt_headers/rcc_call_r.h.
#pragma once

#include "bridge/r/RApi.h"
#include "runtime/Loader.h"

#include "llvm/ADT/DenseMap.h"

#include <atomic>

namespace rcc::modules {

/// The R expressions of one module.
class Expressions {
public:
  /// `Home` is where they are evaluated, and must outlive this.
  explicit Expressions(SEXP Home) : Home(Home) {}
  ~Expressions();
  Expressions(const Expressions &) = delete;
  Expressions &operator=(const Expressions &) = delete;

  /// Runs `Use`, in which the module's code may run.
  SEXP serve(llvm::function_ref<SEXP()> Use);

  /// A cell with the byte code and the expression of a string literal. May jump.
  SEXP compiled(const char *Text);

  const SEXP Home; // NOLINT(misc-misplaced-const)
  std::atomic<bool> WasCalledInKernel = false;

private:
  SEXP Kept = nullptr; ///< A preserved cell, followed by what `Known` refers to.
  llvm::DenseMap<const char *, SEXP> Known;
};

std::vector<HostSymbol> expressionSymbols();

} // namespace rcc::modules
