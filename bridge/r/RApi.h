// RApi.h: R's C API, and the two rules for mixing it with C++.
//
// R reports errors by jumping. So C++ code reaches R only through callR(), which turns a jump into
// an exception, and R reaches C++ only through fromR(), which turns it back. Code that runs inside
// callR() must hold nothing that has a destructor.
#pragma once

#include "bridge/r/Binding.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <R_ext/Rdynload.h>

#include <string_view>

namespace rcc {

/// R has begun to jump, and will go on once C++ has unwound.
struct RJump {};

void callR(llvm::function_ref<void()> Work);
SEXP fromR(llvm::function_ref<SEXP()> Work);

/// Stands in for callR() where nothing can unwind: a jump is put off until resume(). R code may run
/// meanwhile, and put off jumps of its own. These objects must be nested, as local variables are.
class PostponedJump {
public:
  PostponedJump() = default;
  ~PostponedJump() { drop(); }
  PostponedJump(const PostponedJump &) = delete;
  PostponedJump &operator=(const PostponedJump &) = delete;

  /// False if R jumped, now or before. `Work` is not run once it has.
  bool attempt(llvm::function_ref<void()> Work);
  /// Throws RJump if there has been a jump.
  void resume() const;
  /// Forgets the jump, so that it is never made.
  void drop();

private:
  SEXP Cell = nullptr; ///< Holds the jump, if there is one.
};

/// A function as R's tables of routines hold it.
template <typename Routine> DL_FUNC routine(Routine *Function) {
  return reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(Function));
}

/// Must be called once, before any of the above.
void initializeRApi();

/// `Value` as an argument of a call: quoted if evaluating it would not give itself.
SEXP quoted(SEXP Value);
/// The packages whose functions can be rows of the table of builtins.
constexpr const char *StandardPackages[] = {"base", "stats", "utils"};
SEXP namespaceOf(std::string_view Package);
/// The function that one of those binds to `Symbol`; null if there is none.
SEXP standardFunction(SEXP Symbol, std::string_view Package);
SEXP baseFunction(const char *Name);
SEXP packageFunction(const char *Name);
/// Calls one of rccjit's own R functions with these values, which must be protected.
SEXP callPackage(const char *Name, std::initializer_list<SEXP> Arguments);

/// It is given its call, `.External2`, its address and then its arguments, and the environment.
using ExternalRoutine = SEXP (*)(SEXP, SEXP, SEXP, SEXP);
SEXP addressOf(ExternalRoutine Routine);
/// A `.External2` call of `Routine`. The arguments must be protected. In byte code it makes no
/// context, so code that the routine evaluates runs just as if its caller had.
SEXP externalCall(ExternalRoutine Routine, std::initializer_list<SEXP> Arguments);
/// Has the value of such a call be visible, or not.
SEXP withVisibility(SEXP Value, bool IsVisible);

} // namespace rcc
