#include "bridge/r/Shield.h"

#include <R.h>
#include <R_ext/GraphicsEngine.h> // R declares its flags for interrupts here.

namespace rcc {

Shield::Shield(SEXP Frame) : Frame(Frame), WasSuspended(R_interrupts_suspended) {}

// A jump has restored R's own flag.
Shield::~Shield() { Raised = Outer; }

void Shield::raise() {
  Raised = this;
  R_interrupts_suspended = TRUE;
}

void Shield::lower() {
  Raised = nullptr;
  R_interrupts_suspended = WasSuspended ? TRUE : FALSE;
}

// A call of withCallingHandlers() would be a frame that callbacks could see. Its body alone leaves
// the handler in place until the context around it ends.
void Shield::trapWarnings() {
  static SEXP Arguments = nullptr, Body = bodyOf(baseFunction("withCallingHandlers"));
  if (!Arguments)
    R_PreserveObject(Arguments = callPackage("warning_trap", {}));
  Rf_eval(Body, Arguments);
}

SEXP Shield::noteWarning() {
  if (Raised)
    Raised->HasWarned = true;
  return Rf_ScalarLogical(Raised != nullptr);
}

// R_tryCatchError() would evaluate R code each time, and finalizers with it.
void Shield::catchError(llvm::function_ref<void()> Work) {
  R_withCallingErrorHandler(
      [](void *Data) {
        (*static_cast<llvm::function_ref<void()> *>(Data))();
        return R_NilValue;
      },
      &Work,
      [](SEXP Condition, void *Data) {
        auto &Self = *static_cast<Shield *>(Data);
        Self.Error = Condition; // As the value of the jump, it is safe until that is dropped.
        return Rf_eval(PROTECT(Rf_lang2(baseFunction("return"), Condition)), Self.Frame);
      },
      this);
}

void Shield::poll() {
  if (!WasSuspended)
    catchError(R_ProcessEvents);
}

bool Shield::hasInterrupt() const { return !WasSuspended && R_interrupts_pending; }

void Shield::deliver() const {
  if (Error) {
    SEXP Call = PROTECT(Rf_eval(PROTECT(Rf_lang1(baseFunction("sys.call"))), Frame));
    SEXP Own = PROTECT(callPackage("with_call", {Error, Call}));
    Rf_eval(PROTECT(Rf_lang2(baseFunction("stop"), Own)), Frame);
  }
  R_CheckUserInterrupt();
}

} // namespace rcc
