#include "bridge/code/Location.h"

#include "bridge/r/Reader.h"

namespace rcc {
namespace {

/// 0 unless `Target` is in the session's function, as any program or none has read that.
int occurrenceOf(const Session &Owner, const Node *Target) {
  const Function *Outermost = Target ? Target->Owner : nullptr;
  while (Outermost && Outermost->Parent)
    Outermost = Outermost->Parent;
  if (!Target || !Target->Source)
    return 0;
  int Seen = 0, Found = 0;
  const bool IsOwn = Outermost && sourceOf(Outermost->body()) == Owner.Source;
  forEachNode(IsOwn ? *Outermost->Literal : Owner.Literal, [&](const Node &N) {
    constexpr int DefaultFlags = 16;
    if (!N.Source || Found > 0)
      return;
    Seen += R_compute_identical(sourceOf(N), sourceOf(*Target), DefaultFlags);
    if (&N == Target || (N.Source == Target->Source && N.needsCode()))
      Found = Seen;
  });
  return Found;
}

void signal(const char *Function, const Session &Owner, const Refusal &Refused) {
  const std::string Message = Refused.Why.message();
  callR([&] {
    SEXP Code = sourceOf(*Refused.At) == R_MissingArg ? R_NilValue : sourceOf(*Refused.At);
    callPackage(Function,
                {PROTECT(makeClosure(Owner.Formals, Owner.Source, R_BaseEnv)),
                 Owner.SourceReference, Code, PROTECT(locate(Owner, Refused.At, Refused.Anchor)),
                 PROTECT(Rf_mkString(Message.c_str()))});
    UNPROTECT(3);
  });
}

} // namespace

SEXP locate(const Session &Owner, const Node *At, const Node *Anchor) {
  int Occurrence = occurrenceOf(Owner, At);
  const bool IsOwn = Occurrence > 0;
  if (!IsOwn)
    Occurrence = occurrenceOf(Owner, At = Anchor);
  const char *Names[] = {"place", "occurrence", "is_own", ""};
  SEXP List = PROTECT(Rf_mkNamed(VECSXP, Names));
  if (Occurrence > 0 && sourceOf(*At) != R_MissingArg)
    SET_VECTOR_ELT(List, 0, sourceOf(*At));
  SET_VECTOR_ELT(List, 1, Rf_ScalarInteger(Occurrence));
  SET_VECTOR_ELT(List, 2, Rf_ScalarLogical(IsOwn));
  UNPROTECT(1);
  return List;
}

void signalUnsupported(const Session &Owner, const Refusal &Refused) {
  signal("stop_unsupported", Owner, Refused);
}

void signalGap(const Session &Owner, const Refusal &Refused) {
  signal("signal_gap", Owner, Refused);
}

} // namespace rcc
