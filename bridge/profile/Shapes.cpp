#include "bridge/profile/Shapes.h"

#include "bridge/r/Reader.h"
#include "bridge/r/Saved.h"

#include <climits>

namespace rcc {
namespace {

constexpr std::size_t MostAttributes = 24;

bool isLabel(SEXP Name) {
  return Name == R_NamesSymbol || Name == R_DimSymbol || Name == R_DimNamesSymbol;
}

/// Of what is inside it. RCC_LIST stands for all that is not unboxed.
TypeProfile formOf(SEXP Value, bool MayHaveOthers) {
  TypeProfile Form{atomicTypeOf(Value)};
  const bool IsSimple =
      Form.Type > RCC_NULL && XLENGTH(Value) <= INT_MAX &&
      allAttributes(Value, [&](SEXP Name, SEXP Attribute) {
        Form.IsMatrix |= Name == R_DimSymbol;
        Form.HasLabels |= Name == R_NamesSymbol || Name == R_DimNamesSymbol;
        return !isLabel(Name)
                   ? MayHaveOthers
                   : !hasAttributes(Attribute) && (Name != R_DimSymbol || XLENGTH(Attribute) == 2);
      });
  Form.IsScalar = IsSimple && !Form.IsMatrix && !ALTREP(Value) && XLENGTH(Value) == 1;
  return IsSimple ? Form : TypeProfile{RCC_LIST};
}

/// Row names have a form of their own when they are stored.
TypeProfile formOfAttribute(SEXP Name, SEXP Attribute) {
  return Name == R_RowNamesSymbol || Name == R_ClassSymbol || Name == R_NamesSymbol
             ? TypeProfile{RCC_LIST}
             : formOf(Attribute, false);
}

/// As allAttributes(), in the way that a shape lists them. False if there are very many.
template <typename Visitor> bool allListed(SEXP Value, const Visitor &Test) {
  std::array<std::pair<SEXP, SEXP>, MostAttributes> Listed;
  std::size_t Count = 0;
  bool FollowsLabel = true;
  allAttributes(Value, [&](SEXP Name, SEXP Attribute) {
    if (!(std::exchange(FollowsLabel, isLabel(Name)) && FollowsLabel))
      Listed[Count++] = {FollowsLabel ? R_NamesSymbol : Name, Attribute};
    return Count < Listed.size();
  });
  if (Count == 2 && Listed[1].first == R_ClassSymbol)
    std::swap(Listed[0], Listed[1]);
  return Count < Listed.size() &&
         std::all_of(
             Listed.begin(), Listed.begin() + Count,
             [&](const auto &Each) { return Test(Each.first, Each.second); });
}

bool admits(const TypeProfile &Wanted, const TypeProfile &Seen) {
  return Wanted.Type == Seen.Type && Wanted.IsMatrix == Seen.IsMatrix &&
         Wanted.IsScalar <= Seen.IsScalar && Wanted.HasLabels >= Seen.HasLabels;
}

ObjectShape::Kind kindOf(SEXP Value) {
  return TYPEOF(Value) == ENVSXP ? ObjectShape::Environment
         : TYPEOF(Value) == VECSXP && !ALTREP(Value) && !Rf_isArray(Value) ? ObjectShape::List
         : formOf(Value, true).isAtomic()                                  ? ObjectShape::Atomic
                                                                           : ObjectShape::Opaque;
}

bool areClasses(SEXP Names, llvm::ArrayRef<std::string> Classes) {
  if (ALTREP(Names) || std::cmp_not_equal(XLENGTH(Names), Classes.size()))
    return false;
  const SEXP *Next = STRING_PTR_RO(Names);
  return llvm::all_of(Classes, [&](const std::string &Each) { return textOf(*Next++) == Each; });
}

const ObjectShape *shapeOfFunction(SEXP Function, Session &Owner, SEXP Root) {
  ObjectShape Shape{ObjectShape::Function};
  callR([&] { Shape.Row = rowOf(Function); });
  if (Shape.Row || TYPEOF(Function) != CLOSXP) {
    Shape.Code = Function;
    return Shape.Row ? intern(std::move(Shape)) : nullptr;
  }
  SEXP Top = Root, Own = Rf_topenv(R_NilValue, environmentOf(Function));
  if (!forEachEnclosure(Function, Root, [](SEXP) {}))
    Shape.Top = Top = Own;
  // R's own closures are read only by their names.
  if (Rf_isS4(Function) || llvm::any_of(StandardPackages, [&](const char *Each) {
        return environmentOf(Function) == namespaceOf(Each);
      }))
    return nullptr;
  std::vector<SEXP> Between;
  if (!forEachEnclosure(Function, Top, [&](SEXP Each) { Between.push_back(Each); }))
    return nullptr;
  for (SEXP Each : Between)
    callR([&] {
      forEachFunctionName(Each, [&](SEXP Name) { Shape.Functions.emplace(CHAR(PRINTNAME(Name))); });
    });
  Shape.Code = Owner.codeOf(formalsOf(Function), sourceBodyOf(Function));
  return intern(std::move(Shape));
}

} // namespace

bool hasOrdinaryClass(SEXP Value) {
  if (Rf_isS4(Value) ||
      (TYPEOF(Value) != ENVSXP && TYPEOF(Value) != VECSXP && !Rf_isVectorAtomic(Value)) ||
      Rf_inherits(Value, "UserDefinedDatabase"))
    return false;
  return allListed(Value, [](SEXP Name, SEXP Attribute) {
    bool IsPlain = isAscii(PRINTNAME(Name));
    if (Name != R_ClassSymbol)
      return IsPlain;
    IsPlain =
        !ALTREP(Attribute) && !hasAttributes(Attribute) && XLENGTH(Attribute) <= RCC_SHORT_LENGTH;
    for (R_xlen_t I = 0; IsPlain && I < XLENGTH(Attribute); ++I) {
      constexpr int Longest = 200;
      SEXP Class = STRING_ELT(Attribute, I);
      IsPlain =
          Class != NA_STRING && isAscii(Class) && LENGTH(Class) > 0 && LENGTH(Class) < Longest;
    }
    return IsPlain;
  });
}

bool isClassLast(SEXP Value) {
  SEXP Last = nullptr;
  allAttributes(Value, [&](SEXP Name, SEXP) { return (Last = Name) != nullptr; });
  return Last == R_ClassSymbol;
}

bool hasShape(SEXP Value, const ObjectShape &Shape) {
  const bool IsEnvironment = Shape.Is == ObjectShape::Environment;
  if ((TYPEOF(Value) == ENVSXP) != IsEnvironment || !Rf_isObject(Value) != Shape.Classes.empty())
    return false;
  const bool HasParts = Shape.Is == ObjectShape::List || Shape.Is == ObjectShape::Atomic;
  std::size_t Next = 0;
  auto IsNext = [&](SEXP Name, SEXP Attribute) {
    if (Name == R_ClassSymbol &&
        (!areClasses(Attribute, Shape.Classes) || hasAttributes(Attribute)))
      return false;
    if (!HasParts || Next == Shape.Attributes.size())
      return !HasParts;
    const auto &[Wanted, Form] = Shape.Attributes[Next++];
    return textOf(PRINTNAME(Name)) == Wanted &&
           (Form.Type == RCC_LIST || admits(Form, formOfAttribute(Name, Attribute)));
  };
  return allListed(Value, IsNext) && !Rf_isS4(Value) &&
         (!HasParts || Next == Shape.Attributes.size()) &&
         (Shape.Is == ObjectShape::Atomic ? admits(Shape.Bare, formOf(Value, true))
                                          : IsEnvironment || kindOf(Value) == Shape.Is);
}

const ObjectShape *shapeOf(SEXP Value, Session &Owner, SEXP Root, bool InDetail) {
  if (Rf_isFunction(Value))
    return shapeOfFunction(Value, Owner, Root);
  if (isPlain(Value) && !InDetail)
    return plainShape();
  if (!hasOrdinaryClass(Value))
    return nullptr;
  ObjectShape Shape{kindOf(Value)};
  if (Shape.Is == ObjectShape::Atomic)
    Shape.Bare = formOf(Value, true);
  allListed(Value, [&](SEXP Name, SEXP Attribute) {
    for (R_xlen_t I = 0; Name == R_ClassSymbol && I < XLENGTH(Attribute); ++I)
      Shape.Classes.emplace_back(textOf(STRING_ELT(Attribute, I)));
    if (Shape.Is < ObjectShape::Opaque)
      Shape.Attributes.emplace_back(textOf(PRINTNAME(Name)), formOfAttribute(Name, Attribute));
    return true;
  });
  const bool IsKnown =
      Shape.isObject() || (Shape.Is != ObjectShape::Opaque && Shape.Attributes.empty());
  return IsKnown ? intern(std::move(Shape)) : nullptr;
}

bool forEachEnclosure(SEXP Closure, SEXP Top, llvm::function_ref<void(SEXP)> Visit) {
  constexpr int MostBetween = 8;
  SEXP Each = environmentOf(Closure);
  for (int Count = 0; Each != Top; Each = parentOf(Each)) {
    if (++Count > MostBetween || Each == R_EmptyEnv || Each == R_GlobalEnv || Each == R_BaseEnv ||
        R_IsNamespaceEnv(Each) || Rf_inherits(Each, "UserDefinedDatabase"))
      return false;
    Visit(Each);
  }
  return true;
}

void forEachFunctionName(SEXP Environment, llvm::function_ref<void(SEXP)> Visit) {
  SEXP Names = PROTECT(R_lsInternal3(Environment, TRUE, FALSE));
  for (R_xlen_t I = 0; I < XLENGTH(Names); ++I) {
    SEXP Symbol = Rf_installChar(STRING_ELT(Names, I));
    if (const Binding Bound = Binding::in(Environment, Symbol);
        !Bound.Value || Rf_isFunction(Bound.Value))
      Visit(Symbol);
  }
  UNPROTECT(1);
}

} // namespace rcc
