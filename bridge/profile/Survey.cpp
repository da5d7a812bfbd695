// Survey.cpp: all the lists that are held under one name share a profile, so a tree has few.
#include "bridge/profile/Survey.h"

#include "bridge/r/Reader.h"

#include <climits>

namespace rcc {
namespace {

constexpr int MostLists = 400;
/// Of a longer list, this many items are looked at, and no names.
constexpr R_xlen_t MostItems = 32;

bool isPlainList(SEXP Value) {
  return TYPEOF(Value) == VECSXP && !ALTREP(Value) && !Rf_isObject(Value);
}

class Survey {
public:
  std::shared_ptr<const HeapProfile> run(SEXP Root) {
    Waiting.emplace_back(Root, &Lists->emplace_back());
    for (std::size_t Next = 0; Next < Waiting.size() && Next < MostLists; ++Next)
      visit(Waiting[Next].first, *Waiting[Next].second);
    return Lists;
  }

private:
  /// `Inside` is made when the first list comes.
  ListProfile::Part partFor(SEXP Item, ListProfile *&Inside) {
    if (!isPlainList(Item))
      return {typeProfileOf(Item)};
    Waiting.emplace_back(Item, Inside ? Inside : Inside = &Lists->emplace_back());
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
      Own.emplace(Name, partFor(VECTOR_ELT(List, I), ByName[Name]));
      AreAlike &= isPlainList(VECTOR_ELT(List, I));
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

std::shared_ptr<const HeapProfile> surveyList(SEXP List) { return Survey().run(List); }

} // namespace rcc
