#include "frontend/interface/Types.h"

#include <utility>

namespace rcc {

TypeProfile TypeProfile::commonTo(const TypeProfile &Other) const {
  if (Type > Other.Type)
    return Other.commonTo(*this);
  TypeProfile Both = Other;
  Both.MayBeNull |= MayBeNull || (Type == RCC_NULL && Other.isAtomic());
  Both.Length = Both.MayBeNull || (Type > RCC_NULL && Length != Other.Length) ? 0 : Other.Length;
  if (Type <= RCC_NULL)
    return Both;
  Both.IsScalar &= IsScalar;
  Both.HasLabels |= HasLabels;
  Both.MayBeNarrower |= MayBeNarrower || Type != Other.Type;
  const bool IsMixed = IsMatrix != Other.IsMatrix || (Both.MayBeNarrower && !Both.isBareNumber());
  return IsMixed || Both.Type == RCC_LIST ? TypeProfile{RCC_LIST} : Both;
}

const ObjectShape *intern(ObjectShape Shape) {
  static auto &All = *new std::set<ObjectShape>;
  return &*All.insert(std::move(Shape)).first;
}

const ObjectShape *plainShape() {
  static const ObjectShape *Plain = intern({});
  return Plain;
}

bool ShapeProfile::add(const ObjectShape *Shape) {
  constexpr std::size_t MostShapes = 12;
  if (std::ranges::count(Seen, Shape) > 0)
    return false;
  if (!Shape || Seen.size() == MostShapes)
    return !std::exchange(IsMegamorphic, true);
  Seen.push_back(Shape);
  return true;
}

} // namespace rcc
