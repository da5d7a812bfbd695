#include "frontend/interface/Types.h"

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

} // namespace rcc
