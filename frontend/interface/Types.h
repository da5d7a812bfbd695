// Types.h: what a region expects of the objects that it gets from R while it runs.
#pragma once

#include "frontend/syntax/Syntax.h"

#include <algorithm>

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
  bool HasOthers = false; ///< Attributes that are read apart, and so do not count.

  static int lengthIfFew(rcc_type Type, std::int64_t Length) {
    constexpr int Few = 4;
    return Type <= RCC_DOUBLE && Length > 1 && Length <= Few ? static_cast<int>(Length) : 0;
  }

  bool isBareNumber() const {
    return IsScalar && !HasLabels && !HasOthers && Type > RCC_NULL && Type <= RCC_DOUBLE;
  }
  bool isAtomic() const { return Type > RCC_NULL && Type != RCC_LIST; }
  TypeProfile commonTo(const TypeProfile &Other) const;
  auto operator<=>(const TypeProfile &) const = default;
};

/// What code needs to know of an object to dispatch on it, take it apart, or call it.
struct ObjectShape {
  enum Kind : std::uint8_t {
    Plain, ///< Anything that has no class, and is no environment.
    Atomic,
    List,
    Opaque, ///< Only its classes are known.
    Environment,
    Function,
  };

  Kind Is = Plain;
  std::vector<std::string> Classes;
  TypeProfile Bare; ///< Of an atomic vector.
  /// In their order, but that a class comes before a single other. Labels and dimensions are only
  /// listed, as one "names", if they do not come first. The profiles of these two mean nothing.
  std::vector<std::pair<std::string, TypeProfile>> Attributes;

  // Of a function. One of R's own has a row, and `Code` is that function. A closure may have any
  // environment that leads to `Top`; or if that is null, to the environment of the root function.
  const Builtin *Row = nullptr;
  Handle Code = nullptr, Top = nullptr;
  NameSet Functions; ///< Those that are bound on the way there.

  bool inherits(std::string_view Class) const { return std::ranges::count(Classes, Class) > 0; }
  bool isObject() const { return !Classes.empty() || Is == Environment; }
  auto operator<=>(const ObjectShape &) const = default;
};

/// One address for equal shapes, which lasts as long as the process.
const ObjectShape *intern(ObjectShape Shape);
const ObjectShape *plainShape();

/// The shapes that the objects at one site have had.
struct ShapeProfile {
  std::vector<const ObjectShape *> Seen;
  bool IsMegamorphic = false; ///< There have been others, which are left to R.

  /// True if that is news. Null stands for an object that has no shape.
  bool add(const ObjectShape *Shape);
};

/// What some lists and other boxed values have been: a guess at those that a region will meet.
struct ListProfile {
  struct Part {
    TypeProfile Type;
    const ListProfile *Inside = nullptr; ///< If it has been a list, an object or a function.

    void absorb(const Part &Other) {
      *this = {Type.commonTo(Other.Type), Inside ? Inside : Other.Inside};
    }
  };

  Part Items;
  std::map<std::string, Part> Fields; ///< One that a list has lacked has been NULL.
  ShapeProfile Shapes;
  /// An environment, or that of a closure. It may be looked into until the region has been planned.
  Handle Sample = nullptr;
  std::map<const ObjectShape *, Handle> Samples; ///< One for each shape.
  bool IsVariable = false;                       ///< It was found in an environment.
  bool IsActive = false;                         ///< It is the function of an active binding.
};

/// A list, and then those that it leads to.
using HeapProfile = std::deque<ListProfile>;

/// One node may both take items out of a list and get results, as sapply() does.
struct TypeSite {
  enum Role : std::uint16_t {
    Item,
    Result,
    Collected,
    Dispatch,
    Callee,
    FirstOperand,  ///< The other operands follow.
    Target = 1024, ///< The parts of an assignment's target follow, by their numbers.
  };

  const Node *At = nullptr;
  int Is = Item;

  auto operator<=>(const TypeSite &) const = default;
};

/// A site at which a region tells the host of an object that is not as it expects.
struct TypeBet {
  TypeSite Site;
  TypeProfile Expected;
};

struct ShapeBet {
  TypeSite Site;
  std::vector<const ObjectShape *> Expected;
};

} // namespace rcc
