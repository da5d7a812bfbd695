// Help.h: the help page of an export, from its C comment and its types.
//
//   /// Scales a vector.            Scales a vector.
//   /// @param by The factor.       @param by The factor. A number.
#pragma once

#include "reflection/Interface.h"

namespace rcc {

/// Plain text throughout.
struct Help {
  std::vector<std::string> Comment; ///< The author's lines, without those that moved below.
  std::string Summary;              ///< What the R function does with the C.
  std::vector<std::pair<std::string, std::string>> Parameters;
  std::string Result;
};

/// The one formal of a variable's stub.
constexpr llvm::StringLiteral ValueFormal = "value";

Help helpFor(const RExport &Export);

} // namespace rcc
