// Overrides.cpp: looks for methods that a user or a package has added to R's own classes.
//
//   format.Date <- function(x, ...) { calls <<- calls + 1; "today" }
//
// R's methods call one another freely, so there is no telling which generics a call reaches. Any
// method counts that is for a generic of R's, and for a class of the same family as an operand's.
// Dispatch finds one in the environments around the caller, in the global environment, or in a
// table of registered methods. The first two are small, and are listed. A table is listed only when
// its size has changed; otherwise the entries that the call could get to are compared.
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

struct Method {
  std::string_view Generic;
  ClassSet Class = 0;
};

/// The method that a function of this name would be; it has no class if there is none.
Method methodCalled(std::string_view Name) {
  if (Name.find('.', 1) == std::string_view::npos)
    return {};
  for (const auto &[Class, Bit] : ownClasses()) {
    if (Name.size() <= Class.size() + 1 || !Name.ends_with(Class))
      continue;
    const std::string_view Generic = Name.substr(0, Name.size() - Class.size() - 1);
    if (Name[Generic.size()] == '.' && isGeneric(Generic))
      return {Generic,
              Bit == own::Implicit && llvm::is_contained(ForDates, Generic) ? own::Date : Bit};
  }
  return {};
}

/// Visits each symbol of `Environment` that is named like a method.
void forEachMethod(SEXP Environment, llvm::function_ref<void(SEXP, const Method &)> Visit) {
  SEXP Names = PROTECT(R_lsInternal3(Environment, TRUE, FALSE));
  for (R_xlen_t I = 0, Count = XLENGTH(Names); I < Count; ++I)
    if (const Method Named = methodCalled(CHAR(STRING_ELT(Names, I))); Named.Class != 0)
      Visit(Rf_installChar(STRING_ELT(Names, I)), Named);
  UNPROTECT(1);
}

ClassSet definedIn(SEXP Environment) {
  ClassSet Found = 0;
  forEachMethod(Environment, [&](SEXP Symbol, const Method &Named) {
    if (SEXP Value = quietValue(Binding::in(Environment, Symbol)); !Value || Rf_isFunction(Value))
      Found |= Named.Class;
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
        Found |= methodCalled(Name).Class;
  return Found;
}

/// The methods that are registered for the generics of one of R's packages.
class Registry {
public:
  struct Entry {
    SEXP Symbol;
    ClassSet Class;
    std::string_view Generic;
    bool IsInBase; ///< Then code in base finds its own method first, whatever is registered.
    bool IsOfGroup;
    SEXP Own; ///< The function, once it is known to be R's. It is preserved.
    bool IsThere = true;
  };

  /// Takes in the methods that have been added.
  void update(const char *Package) {
    if (!Table)
      R_PreserveObject(Table = Rf_eval(Rf_install(".__S3MethodsTable__."), namespaceOf(Package)));
    if (const int Now = Rf_length(Table); Now != Size)
      list(Now);
  }

  /// The classes of those of the `Wanted` methods that are not R's own.
  template <typename Predicate> ClassSet overridden(Predicate Wanted) {
    ClassSet Found = IsFull ? ~ClassSet() : 0;
    for (std::size_t I = 0; I < Count; ++I) // More may come meanwhile.
      if (Wanted(Entries[I]) && !isOwn(Entries[I]))
        Found |= Entries[I].Class;
    return Found;
  }

private:
  void list(int Now) {
    forEachMethod(Table, [&](SEXP Symbol, const Method &Named) {
      if (llvm::any_of(llvm::ArrayRef(Entries, Count),
                       [&](const Entry &Each) { return Each.Symbol == Symbol; }))
        return;
      IsFull |= Count == std::size(Entries);
      if (!IsFull)
        Entries[Count++] = {Symbol, Named.Class, Named.Generic,
                            R_existsVarInFrame(R_BaseEnv, Symbol) != 0,
                            llvm::is_contained(Groups, Named.Generic)};
    });
    Size = Now;
  }

  bool isOwn(Entry &Each) {
    const Binding Bound = Binding::in(Table, Each.Symbol, /*MayBeActive=*/false);
    if (Bound.Is == Binding::Unbound && std::exchange(Each.IsThere, false))
      list(Size); // Another may have come in its place.
    if (Bound.Is == Binding::Unbound || (Bound.Value && Bound.Value == Each.Own))
      return true;
    Each.IsThere = true;
    SEXP Function = Bound.force(); // Registering makes a promise to fetch it.
    SEXP Standard = standardNamed(Each.Symbol);
    const bool IsOwn = Standard ? Function == Standard
                                : TYPEOF(Function) == CLOSXP && isStandard(environmentOf(Function));
    if (IsOwn)
      R_PreserveObject(Each.Own = Function);
    return IsOwn;
  }

  SEXP Table = nullptr;
  int Size = -1;
  bool IsFull = false;
  Entry Entries[1024] = {};
  std::size_t Count = 0;
};

/// The generic on which a call of base's function `Name` dispatches, besides its group.
std::string_view genericOf(std::string_view Name) {
  static constexpr std::pair<std::string_view, std::string_view> Aliases[] = {
      {"as.numeric", "as.double"}, {"anyNA", "is.na"}, {"seq_along", "length"},
      {"rep_len", "rep"},          {"rep.int", "rep"}, {"seq.int", "seq"}};
  for (const auto &[Alias, Generic] : Aliases)
    if (Alias == Name)
      return Generic;
  return Name;
}

ClassSet familiesOf(ClassSet Given) {
  // Any date may become a factor, and anything at all is taken apart into plain vectors.
  const ClassSet Related = (Given & own::Temporal) != 0 ? own::Temporal | own::Factor : 0;
  return Given | Related | own::Implicit | ((Given & ~own::Temporal) != 0 ? own::Tabular : 0);
}

} // namespace

bool Overrides::mayBeReached(ClassSet Given, const Caller &From) {
  static Registry Registries[std::size(StandardPackages)];
  Registry &Base = Registries[0];
  const ClassSet Wanted = familiesOf(Given);
  if (Epoch != From.Epoch) {
    *this = {};
    Base.update("base");
    Found = definedIn(R_GlobalEnv) | definedIn(From.Frame) |
            Base.overridden([](const Registry::Entry &Each) { return !Each.IsInBase; });
    Epoch = From.Epoch;
  }
  ClassSet Unnumbered = 0;
  ClassSet &Cleared = From.Place < Places.size() ? Places[From.Place] : Unnumbered;
  if (Cleared == 0) {
    if (From.Scope != LatestScope)
      Found |= definedAround(From.Scope);
    LatestScope = From.Scope;
    Found |= definedBy(From.Owners[0]);
    if (From.Owners[1] != From.Owners[0])
      Found |= definedBy(From.Owners[1]);
  }
  if (const ClassSet New = (Given | own::Implicit) & ~Cleared) {
    const std::string_view Generic = genericOf(From.Name);
    Found |= Base.overridden([&](const Registry::Entry &Each) {
      return (Each.Class & New) != 0 && (Each.IsOfGroup || Each.Generic == Generic);
    });
    Cleared |= New;
  }
  if (const ClassSet New = From.IsOfBase ? 0 : Wanted & ~Verified) {
    for (auto [Each, Package] : llvm::zip(Registries, StandardPackages)) {
      if (Verified == 0 && &Each != &Base)
        Each.update(Package);
      Found |= Each.overridden([&](const Registry::Entry &One) { return (One.Class & New) != 0; });
    }
    Verified |= New;
  }
  return (Found & Wanted) != 0;
}

} // namespace rcc::classes
