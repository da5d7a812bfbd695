// Types.h: what a region expects of the objects that it gets from R while it runs.
#pragma once

#include "frontend/syntax/Syntax.h"

namespace rcc {

/// What the objects at one site have had in common.
struct TypeProfile {
  /// RCC_UNBOUND if none has been seen, and RCC_LIST for all that stay boxed.
  rcc_type Type = RCC_UNBOUND;
  bool IsScalar = false, IsMatrix = false, HasLabels = false;
  bool MayBeNull = false;
  bool MayBeNarrower = false; ///< Only for a bare number.
  /// Of a vector of a few real numbers, which is never NULL. Otherwise 0.
  int Length = 0;

  static int lengthIfFew(rcc_type Type, std::int64_t Length) {
    constexpr int Few = 4;
    return Type <= RCC_DOUBLE && Length > 1 && Length <= Few ? static_cast<int>(Length) : 0;
  }

  bool isBareNumber() const {
    return IsScalar && !HasLabels && Type > RCC_NULL && Type <= RCC_DOUBLE;
  }
  bool isAtomic() const { return Type > RCC_NULL && Type != RCC_LIST; }
  TypeProfile commonTo(const TypeProfile &Other) const;
  bool operator==(const TypeProfile &) const = default;
};

/// What some lists have held: a guess at the shape of those that a region will meet.
struct ListProfile {
  struct Part {
    TypeProfile Type;
    const ListProfile *Inside = nullptr; ///< If it has been a list.

    void absorb(const Part &Other) {
      *this = {Type.commonTo(Other.Type), Inside ? Inside : Other.Inside};
    }
  };

  Part Items;
  std::map<std::string, Part> Fields; ///< One that a list has lacked has been NULL.
};

/// A list, and then those that it leads to.
using HeapProfile = std::deque<ListProfile>;

/// One node may both take items out of a list and get results, as sapply() does.
struct TypeSite {
  enum Role : std::uint8_t {
    Item,
    Result,
    Collected,
    FirstOperand
  }; ///< The other operands follow.

  const Node *At = nullptr;
  int Is = Item;

  auto operator<=>(const TypeSite &) const = default;
};

/// A site at which a region tells the host of an object that is not as it expects.
struct TypeBet {
  TypeSite Site;
  TypeProfile Expected;
};

} // namespace rcc
