// Survey.cpp: all the lists that are held under one name share a profile, so a tree has few.
#include "bridge/profile/Survey.h"

#include "bridge/profile/Shapes.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Reader.h"

#include <climits>

namespace rcc {
namespace {

constexpr int MostLists = 400, MostFunctions = 48;
/// Of a longer list, this many items are looked at, and no names.
constexpr R_xlen_t MostItems = 32;

bool isList(SEXP Value) { return TYPEOF(Value) == VECSXP && !ALTREP(Value); }

class Survey {
public:
  Survey(Session &Owner, SEXP Root) : Owner(Owner), Root(Root) {}

  std::shared_ptr<const HeapProfile> of(SEXP Value) {
    ListProfile *Own = nullptr;
    partFor(Value, Own);
    return Own ? finish() : nullptr;
  }

  std::shared_ptr<const HeapProfile> ofItems(llvm::ArrayRef<SEXP> Values, bool IsActive) {
    ListProfile &Holder = Lists->emplace_back(), *Inside = nullptr;
    for (SEXP Each : Values)
      Holder.Items.absorb(partFor(Each, Inside));
    if (Inside)
      std::tie(Inside->IsVariable, Inside->IsActive) = std::pair(true, IsActive);
    return finish();
  }

private:
  std::shared_ptr<const HeapProfile> finish() {
    for (std::size_t Next = 0; Next < Waiting.size() && Next < MostLists; ++Next)
      visit(Waiting[Next].first, *Waiting[Next].second);
    return Lists;
  }

  /// `Inside` is made when the first value comes that stays boxed.
  ListProfile::Part partFor(SEXP Item, ListProfile *&Inside) {
    const bool IsFunction = Rf_isFunction(Item);
    if (!isList(Item) && isPlain(Item) && !IsFunction) {
      if (Inside && Item != R_NilValue)
        Inside->Shapes.add(plainShape());
      return {typeProfileOf(Item)};
    }
    Inside = Inside ? Inside : &Lists->emplace_back();
    if (isList(Item))
      Waiting.emplace_back(Item, Inside);
    SEXP Sample = TYPEOF(Item) == CLOSXP   ? environmentOf(Item)
                  : TYPEOF(Item) == ENVSXP ? Item
                                           : nullptr;
    Inside->Sample = Inside->Sample ? Inside->Sample : Sample;
    auto Fits = [&](const ObjectShape *Each) { return Each->isObject() && hasShape(Item, *Each); };
    if (llvm::none_of(Inside->Shapes.Seen, Fits) && (!IsFunction || ++Functions <= MostFunctions)) {
      const ObjectShape *Shape = shapeOf(Item, Owner, Root);
      if (Inside->Shapes.add(Shape) && Sample)
        Inside->Samples.emplace(Shape, Sample);
    }
    return {{RCC_LIST}, Inside};
  }

  void visit(SEXP List, ListProfile &Into) {
    const R_xlen_t Length = ALTREP(List) ? 0 : XLENGTH(List), Count = std::min(Length, MostItems);
    SEXP Names = Length == Count ? Rf_getAttrib(List, R_NamesSymbol) : R_NilValue;
    Names = ALTREP(Names) ? R_NilValue : Names;
    std::map<std::string, ListProfile::Part> Own;
    bool AreAlike = true;
    for (R_xlen_t I = 0; I < Rf_xlength(Names); ++I) {
      const std::string Name = CHAR(STRING_ELT(Names, I));
      TypeProfile &Form =
          Own.emplace(Name, partFor(VECTOR_ELT(List, I), ByName[Name])).first->second.Type;
      if (Rf_inherits(List, "data.frame")) // The next is likely to have other rows.
        std::tie(Form.IsScalar, Form.Length) = std::pair(false, 0);
      AreAlike &= isList(VECTOR_ELT(List, I)) || Rf_isEnvironment(VECTOR_ELT(List, I));
    }
    for (R_xlen_t I = 0; I < Count; ++I) {
      SEXP Item = VECTOR_ELT(List, Count > 1 ? I * (Length - 1) / (Count - 1) : 0);
      Into.Items.absorb(AreAlike ? partFor(Item, ByHolder[&Into])
                                 : ListProfile::Part{typeProfileOf(Item)});
    }
    const ListProfile::Part Absent{{RCC_NULL}};
    for (auto &[Name, Field] : Into.Fields)
      Field.absorb(Own.contains(Name) ? Own.extract(Name).mapped() : Absent);
    const bool IsFirst = Visited.insert(&Into).second;
    for (auto &[Name, Field] : Own) {
      Field.absorb(IsFirst ? ListProfile::Part() : Absent);
      Into.Fields.emplace(Name, Field);
    }
  }

  Session &Owner;
  SEXP Root;
  int Functions = 0;
  std::shared_ptr<HeapProfile> Lists = std::make_shared<HeapProfile>();
  std::vector<std::pair<SEXP, ListProfile *>> Waiting;
  std::map<std::string, ListProfile *> ByName;
  std::map<const ListProfile *, ListProfile *> ByHolder;
  std::set<const ListProfile *> Visited;
};

} // namespace

TypeProfile typeProfileOf(SEXP Value) {
  const rcc_type Type = atomicTypeOf(Value);
  if (Type == RCC_NULL)
    return {Type};
  const bool IsMatrix = Rf_isMatrix(Value);
  if (Type == RCC_UNBOUND || XLENGTH(Value) > INT_MAX || !hasPlainLabels(Value) ||
      IsMatrix != static_cast<bool>(Rf_isArray(Value)))
    return {RCC_LIST};
  return {.Type = Type,
          .IsScalar = !IsMatrix && !ALTREP(Value) && XLENGTH(Value) == 1,
          .IsMatrix = IsMatrix,
          .HasLabels = labelsOf(Value) != R_NilValue,
          .Length = IsMatrix ? 0 : TypeProfile::lengthIfFew(Type, XLENGTH(Value))};
}

std::shared_ptr<const HeapProfile> survey(SEXP Value, Session &Owner, SEXP Root) {
  return Survey(Owner, Root).of(Value);
}

std::shared_ptr<const HeapProfile> surveyVariable(SEXP Environment, const std::string &Name,
                                                  bool Inherits, Session &Owner, SEXP Root) {
  std::array<SEXP, 8> Values{};
  std::size_t Count = 0;
  bool IsActive = false;
  auto Add = [&](SEXP Symbol) {
    const Binding Bound =
        Inherits ? Binding::from(Environment, Symbol) : Binding::in(Environment, Symbol);
    IsActive = Bound.Is == Binding::Active && !Name.empty();
    if (SEXP Value = IsActive ? R_ActiveBindingFunction(Symbol, Bound.Home) : quietValue(Bound))
      Values[Count++] = Value;
  };
  callR([&] {
    if (!Name.empty())
      return Add(Rf_install(Name.c_str()));
    SEXP Names = PROTECT(R_lsInternal3(Environment, TRUE, FALSE));
    for (R_xlen_t I = 0; I < std::min<R_xlen_t>(XLENGTH(Names), Values.size()); ++I)
      Add(Rf_installChar(STRING_ELT(Names, I)));
    UNPROTECT(1);
  });
  return Survey(Owner, Root).ofItems(llvm::ArrayRef(Values).take_front(Count), IsActive);
}

} // namespace rcc
