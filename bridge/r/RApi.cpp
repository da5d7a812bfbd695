#include "bridge/r/RApi.h"

#include <csetjmp>
#include <cstdio>
#include <exception>
#include <utility>

namespace rcc {
namespace {

SEXP Unwinding, StatsNamespace, UtilsNamespace;
/// A cell of a list of continuations. Those before it hold jumps that have been put off.
SEXP Vacant;

SEXP preserved(SEXP Object) {
  R_PreserveObject(Object);
  return Object;
}

/// False if R jumped; `Continuation` then says where to.
bool completes(llvm::function_ref<void()> Work, SEXP Continuation) {
  std::jmp_buf Landing;
  if (setjmp(Landing)) // NOLINT(modernize-avoid-setjmp-longjmp): R's frames cannot be unwound.
    return false;
  R_UnwindProtect(
      [](void *Data) {
        (*static_cast<llvm::function_ref<void()> *>(Data))();
        return R_NilValue;
      },
      &Work,
      [](void *Data, Rboolean Jumps) {
        if (Jumps)
          std::longjmp(*static_cast<std::jmp_buf *>(Data),
                       1); // NOLINT(modernize-avoid-setjmp-longjmp)
      },
      static_cast<void *>(&Landing), Continuation);
  return true;
}

} // namespace

void initializeRApi() {
  Unwinding = preserved(R_MakeUnwindCont());
  Vacant = preserved(Rf_cons(R_MakeUnwindCont(), R_NilValue));
  StatsNamespace = preserved(R_FindNamespace(PROTECT(Rf_mkString("stats"))));
  UtilsNamespace = preserved(R_FindNamespace(PROTECT(Rf_mkString("utils"))));
  UNPROTECT(2);
}

void callR(llvm::function_ref<void()> Work) {
  if (!completes(Work, Unwinding))
    throw RJump();
}

SEXP fromR(llvm::function_ref<SEXP()> Work) {
  char Message[256] = "";
  try {
    return Work();
  } catch (const RJump &) { // NOLINT(bugprone-empty-catch): the jump goes on below.
  } catch (const std::exception &Failure) {
    std::snprintf(Message, sizeof Message, "rccjit failed: %s", Failure.what());
  }
  if (Message[0] != '\0')
    Rf_error("%s", Message);
  R_ContinueUnwind(Unwinding);
}

bool PostponedJump::attempt(llvm::function_ref<void()> Work) {
  if (Cell)
    return false;
  SEXP Own = Vacant;
  auto WithSpare = [&] {
    if (CDR(Own) == R_NilValue)
      SETCDR(Own, Rf_cons(R_MakeUnwindCont(), R_NilValue));
    Work();
  };
  if (completes(WithSpare, CAR(Own)))
    return true;
  Cell = Own;
  if (CDR(Own) != R_NilValue) // Unless it was the spare that R had no memory for.
    Vacant = CDR(Own);
  return false;
}

void PostponedJump::resume() const {
  if (Cell)
    callR([&] { R_ContinueUnwind(CAR(Cell)); });
}

void PostponedJump::drop() {
  if (Cell)
    Vacant = std::exchange(Cell, nullptr);
}

SEXP baseFunction(const char *Name) { return Rf_findFun(Rf_install(Name), R_BaseEnv); }

SEXP packageFunction(const char *Name) {
  SEXP Namespace = R_FindNamespace(PROTECT(Rf_mkString("rccjit")));
  UNPROTECT(1);
  return Rf_findFun(Rf_install(Name), Namespace);
}

SEXP callPackage(const char *Name, std::initializer_list<SEXP> Arguments) {
  SEXP Call = PROTECT(Rf_lang1(packageFunction(Name))), Last = Call;
  for (SEXP Each : Arguments)
    Last = SETCDR(Last, Rf_cons(quoted(Each), R_NilValue));
  SEXP Value = Rf_eval(Call, R_BaseEnv);
  UNPROTECT(1);
  return Value;
}

SEXP quoted(SEXP Value) {
  static SEXP Quote = baseFunction("quote");
  bool Evaluates = TYPEOF(Value) == LANGSXP || TYPEOF(Value) == SYMSXP || TYPEOF(Value) == BCODESXP;
  return Evaluates ? Rf_lang2(Quote, Value) : Value;
}

SEXP namespaceOf(std::string_view Package) {
  return Package == "stats"   ? StatsNamespace
         : Package == "utils" ? UtilsNamespace
                              : R_BaseNamespace;
}

SEXP standardFunction(SEXP Symbol, std::string_view Package) {
  const Binding Found = Binding::in(namespaceOf(Package), Symbol, /*MayBeActive=*/false);
  SEXP Value = Found.Is == Binding::Lazy ? Found.force() : Found.Value;
  return Value && Rf_isFunction(Value) ? Value : nullptr;
}

SEXP addressOf(ExternalRoutine Routine) {
  return R_MakeExternalPtr(reinterpret_cast<void *>(Routine), Rf_install("native symbol"),
                           R_NilValue);
}

SEXP externalCall(ExternalRoutine Routine, std::initializer_list<SEXP> Arguments) {
  static SEXP External = baseFunction(".External2");
  SEXP Call = PROTECT(Rf_lang2(External, addressOf(Routine))), Last = CDR(Call);
  for (SEXP Each : Arguments)
    Last = SETCDR(Last, Rf_cons(Each, R_NilValue));
  UNPROTECT(1);
  return Call;
}

// `.External2` leaves visibility as the last evaluation set it.
SEXP withVisibility(SEXP Value, bool IsVisible) {
  PROTECT(Value);
  static SEXP Invisible = preserved(Rf_lang1(baseFunction("invisible")));
  Rf_eval(IsVisible ? R_NilValue : Invisible, R_BaseEnv);
  UNPROTECT(1);
  return Value;
}

} // namespace rcc
