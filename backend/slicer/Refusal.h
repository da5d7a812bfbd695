// Refusal.h: why a loop is left alone.
#pragma once

#include "pragmas/Diagnostics.h"

#include <string>
#include <vector>

namespace rcc::slicer {

struct Refusal {
  diag::ID Reason;
  clang::SourceLocation Cause;
  std::vector<std::string> Arguments;
};

} // namespace rcc::slicer
