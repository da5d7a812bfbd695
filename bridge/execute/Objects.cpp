// Objects.cpp: shapes, closures and frames, for rt_headers/rcc_object.h.
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/profile/Shapes.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Reader.h"
#include "bridge/r/Saved.h"
#include "rt_headers/rcc_object.h"

using namespace rcc;

namespace {

/// Its code, and a way to the top on which no function hides one that the program has looked up.
bool isClosureOf(NativeRun &Run, SEXP Closure, const ObjectShape &Shape) {
  SEXP Code = static_cast<SEXP>(Shape.Code);
  bool Fits =
      isSameCode(sourceBodyOf(Closure), CDR(Code)) && isSameCode(formalsOf(Closure), CAR(Code));
  auto Check = [&](SEXP Environment) {
    Fits = Fits && !Run.OpenFrames.contains(Environment);
    if (Fits)
      forEachFunctionName(Environment, [&](SEXP Name) {
        Fits &= !Run.Frame.Code->Names.isAbout(Name) ||
                llvm::is_contained(Shape.Functions, std::string_view(CHAR(PRINTNAME(Name))));
      });
  };
  return Fits &&
         forEachEnclosure(Closure, Shape.Top ? static_cast<SEXP>(Shape.Top) : Run.Around[0],
                          Check) &&
         Fits;
}

rcc_reference made(rcc_task *Task, llvm::function_ref<SEXP()> Make) {
  constexpr std::size_t Weight = 256;
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Object = nullptr;
  Run.attempt([&] { Object = Run.Made.keep(Make(), Weight); });
  return referenceTo(Object);
}

} // namespace

rcc_bool rcc_is_plain(rcc_reference Item) { return isPlain(objectOf(Item)); }

rcc_bool rcc_has_shape(rcc_task *Task, rcc_index Number, rcc_reference Item) try {
  NativeRun &Run = NativeRun::of(*Task);
  const ObjectShape &Shape = *Run.Running->Plan.Shapes[Number];
  SEXP Value = objectOf(Item);
  if (Shape.Is != ObjectShape::Function)
    return hasShape(Value, Shape);
  if (Shape.Row || TYPEOF(Value) != CLOSXP)
    return Value == Shape.Code;
  if (const auto Known = Run.Closures.find({Value, Number}); Known != Run.Closures.end())
    return Known->second;
  bool Fits = false;
  return Run.attempt([&] {
    Fits = isClosureOf(Run, Value, Shape);
    Run.Kept.keep(Value, sizeof(ObjectShape));
  }) && (Run.Closures[{Value, Number}] = Fits);
} catch (const std::bad_alloc &) {
  return false;
}

void rcc_note_shape(rcc_task *Task, rcc_index Number, rcc_reference Item) {
  NativeRun &Run = NativeRun::of(*Task);
  Run.StrangerAt = Number;
  Run.attempt([&] { Run.Stranger = Run.Kept.keep(objectOf(Item)); });
}

rcc_bool rcc_is_class_last(rcc_reference Item) { return isClassLast(objectOf(Item)); }

rcc_index rcc_count_rows(rcc_reference RowNames) {
  SEXP Names = objectOf(RowNames);
  const R_xlen_t Length = Names ? Rf_xlength(Names) : 0;
  const bool IsCompact =
      Length == 2 && TYPEOF(Names) == INTSXP && INTEGER_ELT(Names, 0) == NA_INTEGER;
  return IsCompact ? std::abs(INTEGER_ELT(Names, 1)) : Length;
}

rcc_reference rcc_scope(rcc_task *Task, rcc_index Scope) {
  const NativeRun &Run = NativeRun::of(*Task);
  return referenceTo(Scope == RCC_OWN_FRAME      ? Run.Frame.Environment
                     : Scope == RCC_GLOBAL_SCOPE ? R_GlobalEnv
                     : Scope == RCC_EMPTY_SCOPE  ? R_EmptyEnv
                                                 : Run.Around[Scope]);
}

rcc_reference rcc_environment_of(rcc_reference Closure) {
  return referenceTo(environmentOf(objectOf(Closure)));
}

rcc_reference rcc_new_environment(rcc_task *Task, rcc_reference Parent, rcc_bool IsHashed) {
  constexpr int UsualSize = 29;
  if (TYPEOF(objectOf(Parent)) != ENVSXP)
    return 0;
  return made(Task, [&] { return R_NewEnv(objectOf(Parent), IsHashed, UsualSize); });
}

rcc_reference rcc_classify(rcc_task *Task, rcc_reference Environment, rcc_reference Classes) {
  auto Classify = [&] { Rf_setAttrib(objectOf(Environment), R_ClassSymbol, objectOf(Classes)); };
  return NativeRun::of(*Task).attempt(Classify) ? Environment : 0;
}

rcc_reference rcc_begin_frame(rcc_task *Task, rcc_reference Parent) try {
  const rcc_reference Frame = rcc_new_environment(Task, Parent, false);
  if (Frame)
    NativeRun::of(*Task).OpenFrames.insert(objectOf(Frame));
  return Frame;
} catch (const std::bad_alloc &) {
  return 0;
}

rcc_bool rcc_define(rcc_task *Task, rcc_reference Frame, rcc_reference Name, rcc_reference Item) {
  return !Item || NativeRun::of(*Task).attempt([&] {
    Rf_defineVar(Rf_installChar(objectOf(Name)), objectOf(Item), objectOf(Frame));
  });
}

void rcc_end_frame(rcc_task *Task, rcc_reference Frame) {
  NativeRun::of(*Task).OpenFrames.erase(objectOf(Frame));
}

rcc_reference rcc_make_closure(rcc_task *Task, rcc_index Number, rcc_reference Frame) {
  const Node &Literal = *NativeRun::of(*Task).Running->Plan.Literals[Number];
  return made(Task, [&] { return Rf_eval(sourceOf(Literal), objectOf(Frame)); });
}

std::vector<HostSymbol> rcc::objectSymbols() {
  return {RCC_HOST_SYMBOL(rcc_is_plain),       RCC_HOST_SYMBOL(rcc_has_shape),
          RCC_HOST_SYMBOL(rcc_note_shape),     RCC_HOST_SYMBOL(rcc_count_rows),
          RCC_HOST_SYMBOL(rcc_is_class_last),  RCC_HOST_SYMBOL(rcc_scope),
          RCC_HOST_SYMBOL(rcc_environment_of), RCC_HOST_SYMBOL(rcc_new_environment),
          RCC_HOST_SYMBOL(rcc_classify),       RCC_HOST_SYMBOL(rcc_begin_frame),
          RCC_HOST_SYMBOL(rcc_define),         RCC_HOST_SYMBOL(rcc_end_frame),
          RCC_HOST_SYMBOL(rcc_make_closure)};
}
