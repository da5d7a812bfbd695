// Cells.cpp: the host's side of the variables of rt_headers/rcc_object.h.
//
// R's environments stay as they are until R code is to run, so a number that changes is never
// boxed, and an exit has only cells to put back. A variable that the region also has by its name,
// in a register or as an input, gets no cell, or one that cannot be written.
#include "bridge/execute/Cells.h"

#include "bridge/execute/Symbols.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_scalar.h"

#include <langinfo.h>

namespace rcc {
namespace {

bool isNumber(rcc_index Type) { return Type > RCC_NULL && Type <= RCC_DOUBLE; }

SEXP boxedNumber(const rcc_contents &Held) {
  return Held.type == RCC_DOUBLE    ? Rf_ScalarReal(Held.number)
         : Held.type == RCC_INTEGER ? Rf_ScalarInteger(rcc_as_integer(Held.number))
         : Held.type == RCC_LOGICAL ? Rf_ScalarLogical(rcc_as_integer(Held.number))
                                    : R_NilValue;
}

rcc_contents contentsOf(SEXP Object) {
  const rcc_index Type = rcc_number_type(referenceTo(Object));
  return {Type < 0 ? RCC_LIST : Type, Type > RCC_NULL ? firstNumber(Object) : 0};
}

bool leadsTo(SEXP Inner, SEXP Environment) {
  while (Inner != Environment && Inner != R_EmptyEnv)
    Inner = parentOf(Inner);
  return Inner == Environment;
}

double elementOf(SEXP Vector, R_xlen_t Index) {
  switch (TYPEOF(Vector)) {
  case REALSXP:
    return REAL(Vector)[Index];
  case STRSXP:
    return std::bit_cast<double>(STRING_ELT(Vector, Index));
  case VECSXP:
    return std::bit_cast<double>(VECTOR_ELT(Vector, Index));
  default:
    return rcc_as_double(INTEGER(Vector)[Index]);
  }
}

void putElement(SEXP Vector, R_xlen_t Index, double Bits) {
  switch (TYPEOF(Vector)) {
  case REALSXP:
    REAL(Vector)[Index] = Bits;
    return;
  case STRSXP:
    return SET_STRING_ELT(Vector, Index, std::bit_cast<SEXP>(Bits));
  case VECSXP:
    SET_VECTOR_ELT(Vector, Index, std::bit_cast<SEXP>(Bits));
    return;
  default:
    INTEGER(Vector)[Index] = rcc_as_integer(Bits);
  }
}

/// What R expects in the spare room of a vector.
double blankOf(SEXP Vector) {
  return TYPEOF(Vector) == STRSXP   ? std::bit_cast<double>(NA_STRING)
         : TYPEOF(Vector) == VECSXP ? std::bit_cast<double>(R_NilValue)
                                    : NA_REAL;
}

/// With one more element, and room for others.
SEXP lengthened(SEXP Vector) {
  const R_xlen_t Length = XLENGTH(Vector), Capacity = Length + Length / 2 + 4;
  SEXP Longer = PROTECT(allocateResizable(TYPEOF(Vector), Capacity));
  DATAPTR_RO(Vector);
  for (R_xlen_t I = 0; I < Capacity; ++I)
    putElement(Longer, I, I < Length ? elementOf(Vector, I) : blankOf(Vector));
  tryResize(Longer, Length + 1);
  UNPROTECT(1);
  return Longer;
}

} // namespace

// ---- Finding

bool Cells::isAssignedByRegion(SEXP Environment, SEXP Symbol) const {
  return llvm::any_of(Run.Running->Assigned, [&](const std::pair<int, SEXP> &Each) {
    return Each.second == Symbol &&
           (Each.first == Place::Frame ? Environment == Run.Frame.Environment
                                       : leadsTo(Run.Around[Each.first], Environment));
  });
}

/// Whether a search that the region has made by this name may have gone through its environment.
bool Cells::isRelied(const Cell &Target) const {
  SEXP Environment = Target.Home->Environment;
  for (auto [Symbol, Each] : llvm::zip(Run.Running->Symbols, Run.Running->Plan.Inputs))
    if (const int Scope = Each.Where.Scope;
        Symbol == Target.Symbol &&
        (Scope == Place::Frame ? Environment == Run.Frame.Environment
                               : Scope >= 0 && leadsTo(Run.Around[Scope], Environment)))
      return true;
  // A variable that the frame has never had is not even looked for.
  return Environment == Run.Frame.Environment;
}

bool Cells::load(Cell &Target) {
  SEXP Environment = Target.Home->Environment, Symbol = Target.Symbol;
  if (Symbol == R_SeedsSymbol || isAssignedByRegion(Environment, Symbol))
    return false;
  Loaded.reserve(std::bit_ceil(Loaded.size() + 1));
  Run.attempt([&] {
    const Binding Bound = Binding::in(Environment, Symbol);
    const bool IsActive = Bound.Is == Binding::Active, IsBound = Bound.Is != Binding::Unbound;
    Target.Object = IsActive           ? R_ActiveBindingFunction(Symbol, Environment)
                    : isSettled(Bound) ? Bound.force()
                                       : Bound.Value;
    if (Bound.Is == Binding::Missing)
      return;
    static_cast<rcc_contents &>(Target) = IsActive        ? rcc_contents{RCC_ACTIVE, 0}
                                          : !IsBound      ? Absent
                                          : Target.Object ? contentsOf(Target.Object)
                                                          : rcc_contents{RCC_PROMISED, 0};
    Target.Home->IsLocked = R_EnvironmentIsLocked(Environment);
    Target.IsWritable =
        Target.type <= RCC_LIST && !(IsBound && R_BindingIsLocked(Symbol, Environment)) &&
        Environment != R_BaseEnv && Environment != R_BaseNamespace && !isRelied(Target);
    // A promise has its value too.
    Target.IsHandedOut |= Bound.isPromise();
    Target.IsLoaded = true;
  });
  if (Target.IsLoaded)
    Loaded.push_back(&Target);
  return Target.IsLoaded;
}

Cells::Cell *Cells::cellAt(SEXP Environment, SEXP Name) {
  constexpr int LongestName = 1000;
  constexpr std::size_t Weight = 128;
  if (Cell *Known = ByName.lookup({Environment, Name}))
    return Known->IsLoaded || load(*Known) ? Known : nullptr;
  const llvm::StringRef Text = CHAR(Name);
  const bool IsTranslated = !isAscii(Name) && Rf_getCharCE(Name) != CE_NATIVE;
  if (TYPEOF(Environment) != ENVSXP || Environment == R_EmptyEnv || Name == NA_STRING ||
      Text.empty() || Text.size() > LongestName || Text.starts_with("..") ||
      Run.OpenFrames.contains(Environment) ||
      (IsTranslated &&
       (Rf_getCharCE(Name) != CE_UTF8 || std::string_view(nl_langinfo(CODESET)) != "UTF-8")))
    return nullptr;
  Table *Home = ByEnvironment.lookup(Environment);
  SEXP Symbol = nullptr;
  if (Run.keepsMany(/*Patience=*/8) || !Run.attempt([&] {
        if (!Home)
          Run.Kept.keep(Environment, Weight);
        Symbol = Home || !Rf_inherits(Environment, "UserDefinedDatabase") ? Rf_installTrChar(Name)
                                                                          : nullptr;
      }) ||
      !Symbol)
    return nullptr;
  if (PRINTNAME(Symbol) != Name && ByName.contains({Environment, PRINTNAME(Symbol)}))
    return cellAt(Environment, PRINTNAME(Symbol));
  if (!Home)
    Home = ByEnvironment[Environment] = &Tables.emplace_back(Table{Environment});
  Cell &New = All.emplace_back(Cell{.Symbol = Symbol, .Home = Home});
  ByName[{Environment, PRINTNAME(Symbol)}] = &New;
  return load(New) ? &New : nullptr;
}

// An environment that has no cells is as R has it, and most of those that a search passes need
// none.
Cells::Cell *Cells::find(SEXP Environment, SEXP Name, bool Inherits) {
  Cell *Found = cellAt(Environment, Name);
  if (!Found || !Inherits || Found->type != RCC_UNBOUND)
    return Found;
  SEXP Symbol = Found->Symbol;
  for (SEXP Each = parentOf(Environment); Each != R_EmptyEnv; Each = parentOf(Each)) {
    if (Run.OpenFrames.contains(Each) || Rf_inherits(Each, "UserDefinedDatabase"))
      return nullptr;
    if (!ByName.contains({Each, PRINTNAME(Symbol)}) && !R_existsVarInFrame(Each, Symbol) &&
        !isAssignedByRegion(Each, Symbol))
      continue;
    Found = cellAt(Each, PRINTNAME(Symbol));
    if (!Found || Found->type != RCC_UNBOUND)
      return Found;
  }
  return &Absent;
}

// ---- Reading

// That cannot be taken back, but R would find the same value if it went through the code again.
void Cells::force(Cell &Promised) {
  Binding Bound;
  SEXP Code = nullptr, Scope = nullptr;
  Run.attempt([&] {
    Bound = Binding::in(Promised.Home->Environment, Promised.Symbol);
    if (Bound.Is == Binding::Lazy)
      std::tie(Code, Scope) = std::pair(Bound.code(), Bound.scope());
  });
  const Cell *Named = Code && Rf_isSymbol(Code) ? find(Scope, PRINTNAME(Code), true) : nullptr;
  if (Named && Named->type >= RCC_NULL && Named->type <= RCC_LIST && Named->Saved != Interval &&
      !Named->IsDirty && !Named->IsOwned && Run.attempt([&] { Bound.force(); })) {
    Promised.IsLoaded = false;
    load(Promised);
  }
}

/// For use inside callR().
void Cells::hold(Cell &Target, SEXP Object) {
  if (Target.Holder)
    SETCAR(Target.Holder, Object);
  else if (Object != R_NilValue)
    Target.Holder = Run.Kept.keep(Rf_cons(Object, R_NilValue));
}

SEXP Cells::objectIn(Cell &Of, bool IsBorrowed) {
  if (Of.type <= RCC_NULL || Of.type == RCC_PROMISED)
    return R_NilValue;
  if (!Of.Object && !Run.attempt([&] {
        Of.Object = Run.Made.keep(boxedNumber(Of));
        hold(Of, Of.Object);
      }))
    return nullptr;
  // A callback could change it in place, or free it.
  if (IsBorrowed && !Rf_isObject(Of.Object) && (!Run.Calls || Rf_isVectorAtomic(Of.Object)))
    return Of.Object;
  Of.IsOwned = false;
  Of.IsHandedOut = true;
  return !Run.Calls || Run.attempt([&] { Run.Made.keep(Of.Object); }) ? Of.Object : nullptr;
}

// ---- Changing

bool Cells::hasMarker(const rcc_task &Task) const {
  return Marker < Task.undo_next - Task.undo_begin && Task.undo_begin[Marker].address == &Marked;
}

bool Cells::beginChange(rcc_task &Task, Cell &Target) {
  constexpr std::size_t MostChanges = 1U << 22U;
  if (!hasMarker(Task)) {
    if (!rcc_can_remember(&Task))
      return false;
    Marker = Task.undo_next - Task.undo_begin;
    rcc_remember_int(&Task, &Marked, 0, 1);
    Journal.clear();
    ++Interval;
  }
  return Target.IsWritable && Journal.size() < MostChanges;
}

void Cells::noteDefinition(Cell &Target, bool WasBound) {
  const bool IsBound = Target.type != RCC_UNBOUND;
  if (IsBound != WasBound || (IsBound && Target.Home->MayResize))
    Pending.push_back({IsBound ? Restructuring::Define : Restructuring::Remove, &Target});
  Target.Home->MayResize = !WasBound || (Target.Home->MayResize && !IsBound);
  Target.IsDirty = true;
}

bool Cells::set(rcc_task &Task, Cell &Target, rcc_index Type, double Number, SEXP Object) {
  SEXP Old = Target.Object;
  const bool WasBound = Target.type != RCC_UNBOUND, Removes = Type == RCC_UNBOUND;
  if (!beginChange(Task, Target) || (!WasBound && Removes) ||
      ((!WasBound || Removes) && Target.Home->IsLocked))
    return false;
  Pending.reserve(std::bit_ceil(Pending.size() + 1));
  if (Target.Saved != Interval) {
    Journal.push_back({&Target, Target, isNumber(Target.type) ? nullptr : Old});
    Target.Saved = Interval;
  }
  auto IsFunction = [](SEXP Each) { return Each && Rf_isFunction(Each); };
  // The program, or a generic operation, may have looked for a function of this name.
  if ((IsFunction(Old) || IsFunction(Object)) &&
      (Target.Home->Environment == R_GlobalEnv || Run.Frame.Code->Names.isAbout(Target.Symbol)))
    return false;
  // The region, or the journal, may still refer to the old one.
  if ((Old || Object) && !Run.attempt([&] {
        if (Old)
          Run.Made.keep(Old);
        hold(Target, Object ? Object : R_NilValue);
      }))
    return false;
  static_cast<rcc_contents &>(Target) = {Type, Number};
  Target.Object = Object;
  Target.IsHandedOut = Object != nullptr;
  Target.IsOwned = false;
  noteDefinition(Target, WasBound);
  return true;
}

/// Gives the cell a vector that nothing else has; with `NeedsRoom`, a new one that is longer by
/// one.
bool Cells::own(rcc_task &Task, Cell &Target, bool NeedsRoom) {
  SEXP Old = objectIn(Target, /*IsBorrowed=*/true), Copy = nullptr;
  if (!Old)
    return false;
  const bool IsLong = XLENGTH(Old) > RCC_CHEAP_TO_COPY;
  const bool MayBeOwn =
      IsLong && !NeedsRoom && !Target.IsHandedOut && !Target.IsDirty && !ALTREP(Old);
  if (!Run.attempt([&] {
        if (MayBeOwn)
          duringAssignment([&] { Target.IsOwned = !MAYBE_SHARED(Old); });
        if (!Target.IsOwned || NeedsRoom)
          Copy =
              Run.Made.keep(NeedsRoom ? lengthened(Old) : Rf_shallow_duplicate(Old), bytesIn(Old));
      }))
    return false;
  if (!Copy)
    return true;
  if (IsLong && !Target.IsOwned)
    Run.noteCopy(XLENGTH(Old));
  if (ALTREP(Copy) && !Run.attempt([&] {
        SEXP Wrapped = Copy;
        Copy = Run.Made.keep(lengthened(Wrapped));
        tryResize(Copy, XLENGTH(Wrapped));
        SHALLOW_DUPLICATE_ATTRIB(Copy, Wrapped);
      }))
    return false;
  if (!set(Task, Target, RCC_LIST, 0, Copy))
    return false;
  Target.IsHandedOut = false;
  return Target.IsOwned = true;
}

bool Cells::setElement(rcc_task &Task, Cell &Target, rcc_index Index, double Bits, rcc_index Type) {
  if (Target.type <= RCC_NULL || Target.type > RCC_LIST || !beginChange(Task, Target))
    return false;
  const bool IsNumber = isNumber(Target.type);
  const rcc_index Held = IsNumber ? Target.type : rcc_type_of(referenceTo(Target.Object));
  if (Held > RCC_DOUBLE || Type > RCC_DOUBLE ? Held != Type : Held < Type)
    return false;
  const R_xlen_t Length = IsNumber ? 1 : XLENGTH(Target.Object);
  bool Appends = Index == Length;
  if (Index < 0 || Index > Length ||
      (!IsNumber && (Rf_isObject(Target.Object) || (Appends && hasAttributes(Target.Object)))))
    return false;
  if (Held <= RCC_DOUBLE && Index == 0 && Length <= 1 &&
      (IsNumber || !hasAttributes(Target.Object)))
    return set(Task, Target, Held, Bits, nullptr);
  const bool HasRoom = !Appends || (Target.IsOwned && Length < capacityOf(Target.Object));
  if ((!Target.IsOwned || !HasRoom) && !own(Task, Target, Appends))
    return false;
  SEXP Vector = Target.Object;
  Appends = Index == XLENGTH(Vector);
  const double Old = Appends ? blankOf(Vector) : elementOf(Vector, Index);
  Journal.reserve(std::bit_ceil(Journal.size() + 1));
  if (Held > RCC_DOUBLE && !Appends && !Run.attempt([&] {
        (Held == RCC_LIST ? Run.Made : Run.Kept).keep(std::bit_cast<SEXP>(Old));
      }))
    return false;
  if (Appends && !tryResize(Vector, Length + 1))
    return false;
  Journal.push_back({&Target, {Held, Old}, nullptr, Vector, Index, Appends});
  putElement(Vector, Index, Bits);
  return true;
}

void Cells::rollBack(const rcc_task &Task) {
  if (!hasMarker(Task))
    return;
  for (const auto &[Target, Old, Object, Vector, Index, IsAppended] : llvm::reverse(Journal)) {
    if (Vector) {
      putElement(Vector, Index, Old.number);
      if (IsAppended)
        trySetLength(Vector, Index);
      continue;
    }
    if (!std::exchange(Target->IsLoaded, true))
      Loaded.push_back(Target);
    const bool WasBound = Target->type != RCC_UNBOUND;
    static_cast<rcc_contents &>(*Target) = Old;
    Target->Object = Object;
    if (WasBound != (Old.type != RCC_UNBOUND))
      noteDefinition(*Target, WasBound);
    Target->IsDirty = true;
  }
}

void Cells::publish() {
  for (const auto [Is, Target] : Pending) {
    SEXP Environment = Target->Home->Environment;
    if (Is == Restructuring::Remove)
      R_removeVarFromFrame(Target->Symbol, Environment);
    else // The old value may be the new one too, and have no other root.
      Rf_defineVar(Target->Symbol, Target->Object ? Target->Object : R_NilValue, Environment);
  }
  Pending.clear();
  for (Cell *Each : Loaded) {
    if (Each->IsDirty && Each->type != RCC_UNBOUND)
      Rf_setVar(Each->Symbol, Each->Object ? Each->Object : boxedNumber(*Each),
                Each->Home->Environment);
    if (Each->Holder) // So that R no longer counts the reference.
      SETCAR(Each->Holder, R_NilValue);
    Each->IsLoaded = Each->IsDirty = Each->IsOwned = false;
    Each->IsHandedOut &= !Run.Calls; // R counts what such a run keeps.
  }
  Loaded.clear();
}

} // namespace rcc

using namespace rcc;

namespace {

/// The zero of its type if there is no memory.
template <typename Work>
auto withCells(rcc_task *Task, const Work &Use) -> decltype(Use(std::declval<Cells &>())) try {
  NativeRun &Run = NativeRun::of(*Task);
  if (!Run.Variables)
    Run.Variables = std::make_unique<Cells>(Run);
  return Use(*Run.Variables);
} catch (const std::bad_alloc &) {
  return {};
}

Cells::Cell &cellAt(rcc_reference Cell) {
  return *static_cast<Cells::Cell *>(std::bit_cast<rcc_contents *>(Cell));
}

/// Runs `Work` with R's environments up to date.
bool withPublished(NativeRun &Run, SEXP Environment, llvm::function_ref<void()> Work) {
  return TYPEOF(Environment) == ENVSXP && Environment != Run.Frame.Environment &&
         !Run.OpenFrames.contains(Environment) &&
         !Rf_inherits(Environment, "UserDefinedDatabase") && Environment != R_GlobalEnv &&
         Run.attempt([&] {
           if (Run.Variables)
             Run.Variables->publish();
           Work();
         });
}

} // namespace

rcc_reference rcc_cell_of(rcc_task *Task, rcc_reference Environment, rcc_reference Name,
                          rcc_bool Inherits) {
  return std::bit_cast<rcc_reference>(withCells(Task, [&](Cells &All) -> rcc_contents * {
    return All.find(objectOf(Environment), objectOf(Name), Inherits);
  }));
}

void rcc_force_cell(rcc_task *Task, rcc_reference Cell) {
  withCells(Task, [&](Cells &All) {
    All.force(cellAt(Cell));
    return true;
  });
}

rcc_reference rcc_cell_object(rcc_task *Task, rcc_reference Cell, rcc_bool IsBorrowed) {
  return referenceTo(
      withCells(Task, [&](Cells &All) { return All.objectIn(cellAt(Cell), IsBorrowed); }));
}

rcc_bool rcc_set_number(rcc_task *Task, rcc_reference Cell, double Number, rcc_index Type) {
  return withCells(Task,
                   [&](Cells &All) { return All.set(*Task, cellAt(Cell), Type, Number, nullptr); });
}

rcc_bool rcc_set_object(rcc_task *Task, rcc_reference Cell, rcc_reference Item) {
  const rcc_contents New = Item ? contentsOf(objectOf(Item)) : rcc_contents{RCC_UNBOUND, 0};
  return withCells(Task, [&](Cells &All) {
    return All.set(*Task, cellAt(Cell), New.type, New.number, objectOf(Item));
  });
}

rcc_bool rcc_set_element(rcc_task *Task, rcc_reference Cell, rcc_index Index, double Bits,
                         rcc_index Type) {
  return withCells(
      Task, [&](Cells &All) { return All.setElement(*Task, cellAt(Cell), Index, Bits, Type); });
}

rcc_reference rcc_list_variables(rcc_task *Task, rcc_reference Environment, rcc_bool TakesAll,
                                 rcc_bool Sorts) {
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Names = nullptr;
  withPublished(Run, objectOf(Environment), [&] {
    SEXP All = R_lsInternal3(objectOf(Environment), TakesAll ? TRUE : FALSE, Sorts ? TRUE : FALSE);
    Names = Run.Made.keep(All, bytesIn(All));
  });
  return referenceTo(Names);
}

rcc_index rcc_count_variables(rcc_task *Task, rcc_reference Environment) {
  rcc_index Count = -1;
  withPublished(NativeRun::of(*Task), objectOf(Environment),
                [&] { Count = Rf_xlength(objectOf(Environment)); });
  return Count;
}

std::vector<HostSymbol> rcc::cellSymbols() {
  return {RCC_HOST_SYMBOL(rcc_cell_of),        RCC_HOST_SYMBOL(rcc_force_cell),
          RCC_HOST_SYMBOL(rcc_cell_object),    RCC_HOST_SYMBOL(rcc_set_number),
          RCC_HOST_SYMBOL(rcc_set_object),     RCC_HOST_SYMBOL(rcc_set_element),
          RCC_HOST_SYMBOL(rcc_list_variables), RCC_HOST_SYMBOL(rcc_count_variables)};
}
