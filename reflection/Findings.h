// Findings.h: what has been inferred about a module's routines, in a form that can be kept with its
// machine code. So R's process needs neither the module's IR nor the analysis.
#pragma once

#include "reflection/Interface.h"

namespace rcc {

struct Finding {
  struct Argument {
    bool IsWritten = true;
    std::string Expected;
  };

  std::string NameInC;
  std::string Obstacle; ///< If there is one, nothing else is known.
  std::string Wording;
  /// Only the types, a constant length and the names of the attributes are kept of each.
  analysis::Alternatives Result;
  std::vector<Argument> Arguments;

  /// Those of several routines are concatenated.
  std::string toBytes() const;
};

/// Completes the routines of `Interface`. One without a finding is left as taking, changing and
/// returning anything.
void applyFindings(llvm::StringRef Findings, std::vector<RExport> &Interface);

} // namespace rcc
