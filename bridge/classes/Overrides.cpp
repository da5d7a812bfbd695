// Overrides.cpp: looks for methods that a user or a package has added to R's own classes.
//
//   format.Date <- function(x, ...) { calls <<- calls + 1; "today" }
//
// R's methods call one another freely, so there is no telling which generics a call reaches. Any
// method counts that is for a generic of R's, and for a class of the same family as an operand's.
// Dispatch finds one in the environments around the caller, in the global environment, or in a
// table of registered methods. The first two are small, and are listed. The tables are listed only
// when their size has changed; otherwise the entries for the operands' classes are compared.
#include "bridge/classes/Overrides.h"

#include "bridge/r/Lookup.h"
#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc::classes {
namespace {

constexpr std::string_view Groups[] = {"Ops", "Math", "Summary", "Complex", "matrixOps"};
/// No function that only computes a value calls one of these.
constexpr std::string_view Displays[] = {"print", "plot", "str", "pretty", "summary"};

/// Only a call that has or makes dates reaches one of these.
constexpr std::string_view ForDates[] = {"as.Date",  "as.POSIXct", "as.POSIXlt", "months",
                                         "weekdays", "quarters",   "julian"};

SEXP symbolFor(std::string_view Name) {
  SEXP Symbol = Rf_installChar(PROTECT(Rf_mkCharLen(Name.data(), static_cast<int>(Name.size()))));
  UNPROTECT(1);
  return Symbol;
}

bool isStandard(SEXP Environment) {
  return llvm::any_of(StandardPackages,
                      [&](const char *Package) { return namespaceOf(Package) == Environment; });
}

/// What one of R's packages binds to `Symbol`; null if none does.
SEXP standardNamed(SEXP Symbol) {
  for (const char *Package : StandardPackages)
    if (SEXP Function = standardFunction(Symbol, Package))
      return Function;
  return nullptr;
}

bool isGeneric(std::string_view Name) {
  if (llvm::is_contained(Groups, Name))
    return true;
  if (llvm::is_contained(Displays, Name))
    return false;
  // The other generics of stats and utils are for models, series and the like.
  return findBuiltin(Name) || R_existsVarInFrame(R_BaseEnv, symbolFor(Name));
}

/// The class for which a function of this name would be a method; 0 if there is none.
ClassSet classServedBy(std::string_view Name) {
  if (Name.find('.', 1) == std::string_view::npos)
    return 0;
  for (const auto &[Class, Bit] : ownClasses())
    if (Name.size() > Class.size() + 1 && Name.ends_with(Class))
      if (const std::size_t Dot = Name.size() - Class.size() - 1;
          Name[Dot] == '.' && isGeneric(Name.substr(0, Dot)))
        return Bit == own::Implicit && llvm::is_contained(ForDates, Name.substr(0, Dot)) ? own::Date
                                                                                         : Bit;
  return 0;
}

/// Visits each symbol of `Environment` that is named like a method, with its class.
void forEachMethod(SEXP Environment, llvm::function_ref<void(SEXP, ClassSet)> Visit) {
  SEXP Names = PROTECT(R_lsInternal3(Environment, TRUE, FALSE));
  const SEXP *Each = STRING_PTR_RO(Names);
  for (R_xlen_t I = 0, Count = XLENGTH(Names); I < Count; ++I)
    if (const ClassSet Class = classServedBy(CHAR(Each[I])))
      Visit(Rf_installChar(Each[I]), Class);
  UNPROTECT(1);
}

ClassSet definedIn(SEXP Environment) {
  ClassSet Found = 0;
  forEachMethod(Environment, [&](SEXP Symbol, ClassSet Class) {
    if (SEXP Value = quietValue(Binding::in(Environment, Symbol)); !Value || Rf_isFunction(Value))
      Found |= Class;
  });
  return Found;
}

/// A package's namespace is large, and gets no new names once it is locked.
ClassSet definedInPackage(SEXP Environment) {
  struct Verdict {
    SEXP Environment;
    ClassSet Found;
  };
  static Verdict Known[32];
  static std::size_t Count = 0;
  for (const Verdict &Each : llvm::ArrayRef(Known, Count))
    if (Each.Environment == Environment)
      return Each.Found;
  const ClassSet Found = definedIn(Environment);
  if (Count < std::size(Known) && R_EnvironmentIsLocked(Environment)) {
    R_PreserveObject(Environment);
    Known[Count++] = {Environment, Found};
  }
  return Found;
}

/// From `Scope` up to the global environment, which is left out.
ClassSet definedAround(SEXP Scope) {
  ClassSet Found = 0;
  bool IsInPackage = false;
  for (; Scope != R_GlobalEnv && Scope != R_EmptyEnv && Scope != R_BaseEnv && !isStandard(Scope);
       Scope = parentOf(Scope)) {
    IsInPackage = IsInPackage || R_IsNamespaceEnv(Scope);
    Found |= IsInPackage ? definedInPackage(Scope) : definedIn(Scope);
  }
  return Found;
}

ClassSet definedBy(const Function *Owner) {
  ClassSet Found = 0;
  for (; Owner; Owner = Owner->Parent)
    for (const NameSet *Names : {&Owner->Formals, &Owner->Assigned})
      for (const std::string &Name : *Names)
        Found |= classServedBy(Name);
  return Found;
}

/// The methods that are registered for the generics of one of R's packages.
class Registry {
public:
  /// Those of `Classes` that have a method which is not R's own.
  ClassSet overridden(const char *Package, ClassSet Classes, bool MayHaveGrown) {
    if (!Table)
      R_PreserveObject(Table = Rf_eval(Rf_install(".__S3MethodsTable__."), namespaceOf(Package)));
    if (const int Now = MayHaveGrown ? Rf_length(Table) : Size; Now != Size || Size < 0 || IsStale)
      list(Now);
    ClassSet Found = IsFull ? Classes : 0;
    for (Entry &Each : llvm::MutableArrayRef(Entries, Count))
      if ((Each.Class & Classes) != 0 && !isOwn(Each))
        Found |= Each.Class;
    IsStale = Found != 0; // Taking that method away would hide the coming of another.
    return Found;
  }

private:
  struct Entry {
    SEXP Symbol;
    ClassSet Class;
    SEXP Own; ///< The binding's object, once it is known to be R's. It is preserved.
  };

  void list(int Now) {
    Size = -1;
    forEachMethod(Table, [&](SEXP Symbol, ClassSet Class) {
      if (llvm::any_of(llvm::ArrayRef(Entries, Count),
                       [&](const Entry &Each) { return Each.Symbol == Symbol; }))
        return;
      IsFull |= Count == std::size(Entries);
      if (!IsFull)
        Entries[Count++] = {Symbol, Class, nullptr};
    });
    Size = Now;
  }

  bool isOwn(Entry &Method) const {
    const Binding Bound = Binding::in(Table, Method.Symbol, /*MayBeActive=*/false);
    if (Bound.Is == Binding::Unbound || (Bound.Value && Bound.Value == Method.Own))
      return true;
    SEXP Function = Bound.force(); // Registering makes a promise to fetch it.
    SEXP Standard = standardNamed(Method.Symbol);
    if (Standard ? Function != Standard
                 : TYPEOF(Function) != CLOSXP || !isStandard(environmentOf(Function)))
      return false;
    R_PreserveObject(Method.Own = Function);
    return true;
  }

  SEXP Table = nullptr;
  int Size = -1;
  bool IsStale = false, IsFull = false;
  Entry Entries[1024] = {};
  std::size_t Count = 0;
};

ClassSet familiesOf(ClassSet Given) {
  // Any date may become a factor, and anything at all is taken apart into plain vectors.
  const ClassSet Related = (Given & own::Temporal) != 0 ? own::Temporal | own::Factor : 0;
  return Given | Related | own::Implicit | ((Given & ~own::Temporal) != 0 ? own::Tabular : 0);
}

} // namespace

bool Overrides::mayBeReached(ClassSet Given, const Caller &From) {
  static Registry Registries[std::size(StandardPackages)];
  if (Epoch != From.Epoch) {
    *this = {};
    Found = definedIn(R_GlobalEnv) | definedIn(From.Frame);
    Epoch = From.Epoch;
  }
  if (From.Place >= Places.size() || !Places[From.Place]) {
    if (From.Scope != LatestScope)
      Found |= definedAround(From.Scope);
    LatestScope = From.Scope;
    Found |= definedBy(From.Owners[0]);
    if (From.Owners[1] != From.Owners[0])
      Found |= definedBy(From.Owners[1]);
    if (From.Place < Places.size())
      Places[From.Place] = true;
  }
  const ClassSet Wanted = familiesOf(Given);
  if (const ClassSet New = Wanted & ~Verified) {
    for (auto [Each, Package] : llvm::zip(Registries, StandardPackages))
      Found |= Each.overridden(Package, New, /*MayHaveGrown=*/Verified == 0);
    Verified |= New;
  }
  return (Found & Wanted) != 0;
}

} // namespace rcc::classes
