// Captures.h: how a body gets at the variables of its function once it has been moved out.
#pragma once

#include "backend/slicer/Reductions.h"

namespace rcc::slicer {

/// A value on its way from the function, through the kernel, to the body.
struct Capture {
  std::string Argument;
  /// The kernel's parameter, without RCC_UNIFORM, and its name.
  std::string Uniform, Name;
  /// The body's parameter; empty if the body does not take it.
  std::string Parameter;
};

struct Outline {
  std::vector<Capture> Captures;
  /// The body's parameter for each counter; empty if it is not mentioned.
  std::vector<std::string> Counters;
  /// Declarations of temporaries and constants.
  std::vector<std::string> Locals;
  /// The name of the pointer to the partial results.
  std::string Partial;
  std::vector<Edit> Edits;
  /// A declaration at the top of the body has the name of one of the above.
  bool Shadows = false;
};

Outline findCaptures(Nest &Loops, llvm::ArrayRef<Reduction> Reductions);

} // namespace rcc::slicer
