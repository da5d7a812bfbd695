#include "analysis/Shape.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc::analysis {
namespace {

constexpr std::ptrdiff_t MostOfOneKind = 8;

bool isSameKind(const Shape &A, const Shape &B) {
  return A.Types == B.Types && A.From == B.From && A.Argument == B.Argument;
}

void addAll(Alternatives &All, const Alternatives &More) {
  for (const Shape &Each : More)
    addAlternative(All, Each);
}

Alternatives anyElementOf(const Shape &Vector) {
  Alternatives All = Vector.AnyElement;
  for (const Alternatives &Element : Vector.Elements.value_or(std::vector<Alternatives>()))
    addAll(All, Element);
  return All.empty() && !Vector.Elements ? Alternatives{Shape()} : All;
}

void mergeElements(Shape &Into, const Shape &Other) {
  if (Into.Elements && Other.Elements && Into.Elements->size() == Other.Elements->size()) {
    for (auto [Ours, Theirs] : llvm::zip(*Into.Elements, *Other.Elements))
      addAll(Ours, Theirs);
  } else if (Into.Elements || !Into.AnyElement.empty()) {
    Into.AnyElement = anyElementOf(Into);
    addAll(Into.AnyElement, anyElementOf(Other));
    Into.Elements.reset();
  }
  if (Into.Numbers.size() != Other.Numbers.size())
    Into.Numbers.clear();
  for (auto [Ours, Theirs] : llvm::zip(Into.Numbers, Other.Numbers))
    if (Ours != Theirs)
      Ours = {};
}

void mergeAttributes(Shape &Into, const Shape &Other) {
  auto Unlisted = [](const Shape &Owner) {
    Shape Absent = Owner.HasOtherAttributes ? Shape() : nullShape();
    Absent.IsReached = Owner.IsReached;
    return Alternatives{Absent};
  };
  for (auto &[Name, Ours] : Into.Attributes)
    if (!Other.Attributes.contains(Name))
      addAll(Ours, Unlisted(Other));
  for (const auto &[Name, Theirs] : Other.Attributes)
    addAll(Into.Attributes.try_emplace(Name, Unlisted(Into)).first->second, Theirs);
  Into.HasOtherAttributes |= Other.HasOtherAttributes;
}

void merge(Shape &Into, const Shape &Other) {
  if (Into.Length != Other.Length)
    Into.Length = {};
  if (Into.Text != Other.Text)
    Into.Text.reset();
  mergeElements(Into, Other);
  mergeAttributes(Into, Other);
  Into.IsReached |= Other.IsReached;
}

} // namespace

Shape nullShape() {
  return {.Types = type::Null, .Length = {Size::Constant, 0}, .HasOtherAttributes = false};
}

void addAlternative(Alternatives &All, Shape New) {
  auto IsAkin = [&](const Shape &Old) { return isSameKind(Old, New); };
  const auto Twin = llvm::find_if(All, [&](const Shape &Old) {
    return IsAkin(Old) && Old.Length == New.Length && Old.Text == New.Text;
  });
  if (Twin != All.end())
    return merge(*Twin, New);
  if (llvm::count_if(All, IsAkin) >= MostOfOneKind) {
    for (const Shape &Old : llvm::make_filter_range(All, IsAkin))
      merge(New, Old);
    std::erase_if(All, IsAkin);
  }
  All.push_back(std::move(New));
}

} // namespace rcc::analysis
