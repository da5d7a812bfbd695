// Reductions.h: the shared objects that a nest only folds values into.
#pragma once

#include "backend/slicer/Effects.h"

namespace rcc::slicer {

struct Reduction {
  Place Where;
  /// How the code around the nest refers to the object, and the name of its partial result.
  std::string Text, Member;
  Operator Folds = Operator::Sum;
  std::string Picker;
  /// Of one element of the partial result.
  clang::QualType Type;
  /// The dimensions, if it is an array.
  std::vector<std::uint64_t> Lengths;
  /// The expressions of the body that stand for the object.
  std::vector<const clang::Expr *> Mentions;

  std::uint64_t bytes(const clang::ASTContext &Context) const;
};

/// Marks the accesses that it takes over. That nothing else touches their objects is for
/// proveIndependent() to show.
std::vector<Reduction> findReductions(Nest &Loops, const Places &Memory, Effects &Found);

/// Refuses the nest if it would reorder floating-point arithmetic without leave.
void checkReassociation(Nest &Loops, llvm::ArrayRef<Reduction> Reductions, bool IsAllowed);

} // namespace rcc::slicer
