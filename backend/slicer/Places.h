// Places.h: the objects that a nest reads and writes.
//
//   v->data[i + 1]      the base `v`, then element 0, field `data` and element `i + 1`
//
// Places with the same base are told apart by their paths, and others by their addresses.
#pragma once

#include "backend/slicer/Arithmetic.h"

namespace rcc::slicer {

/// A variable, or what a pointer that the nest does not change points into.
struct Base {
  std::string Text;
  Risks Taken;
  bool IsPointer = false;
  /// The object or the pointer, unless that is only part of a variable.
  const clang::VarDecl *Variable = nullptr;
  /// In bytes. For a pointer it is known only from an array parameter's declaration.
  Number Size;
};

struct Step {
  enum Kind : std::uint8_t {
    Element,
    Field,
    /// A member of a union, a bit-field or a lane. It cannot be told from its neighbours.
    Part
  };
  Kind Is = Element;
  Number Index;
  const clang::FieldDecl *Member = nullptr;
  /// Of what the step leads to, in bytes.
  Number Size;

  bool operator==(const Step &) const = default;
};

/// Also the value of a pointer, which is the place that it points to.
struct Place {
  enum Kind : std::uint8_t {
    Unknown,
    /// No other iteration can write it or see it written. It has no base or path.
    Private,
    Shared
  };
  Kind Is = Unknown;
  const Base *Root = nullptr;
  std::vector<Step> Path;

  /// Where a pointer to this place points after `Elements` is added to it.
  Place moved(const Number &Elements) const;
  bool operator==(const Place &) const = default;
};

/// How the code ahead of the nest refers to a place.
struct Spelling {
  std::string Text;
  Risks ToFind;
  /// Includes those of finding it.
  Risks ToRead;
};

/// Objects of `Size` bytes, at each value of `Offset` from their base.
struct Extent {
  Polynomial Offset;
  Polynomial Size;
};

/// Makes the places of one nest, and owns their bases.
class Places {
public:
  explicit Places(Nest &Loops) : Loops(Loops) {}

  Place variable(const clang::VarDecl &Variable);
  /// Where the pointer that `Pointer` spells points. `Length` is in elements.
  Place pointee(const Spelling &Pointer, clang::QualType Pointee,
                const clang::VarDecl *Variable = nullptr, const Number &Length = {});
  Place firstElement(Place Array, clang::QualType Element);
  Place field(Place Record, const clang::FieldDecl &Member);
  static Place part(Place Whole);

  bool isInvariant(const Step &Along) const;
  /// Absent unless every iteration means the same object by it.
  std::optional<Spelling> spell(const Place &Where) const;
  /// Absent if the place cannot be bounded before the nest runs.
  std::optional<Extent> extentOf(const Place &Where) const;

private:
  Number sizeOf(clang::QualType Type, const Base &Root, std::size_t Depth);
  bool isInScope(const clang::NamedDecl &Declaration) const;
  bool isHidden(const clang::VarDecl &Variable) const;

  Nest &Loops;
  std::map<std::pair<std::string, bool>, Base> Bases;
};

} // namespace rcc::slicer
