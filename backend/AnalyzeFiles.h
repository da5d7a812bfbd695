// AnalyzeFiles.h: brings ordinary C files, IR and package folders to analysis/.
#pragma once

#include "analysis/Analyze.h"

namespace rcc {

struct AnalysisOptions {
  std::vector<std::string> Flags; ///< For Clang's driver.
  /// Where the packages are that a package links to. R's own libraries are searched after them.
  std::vector<std::string> Libraries;
  bool ColourDiagnostics = false;
};

struct Analysis {
  analysis::Report Found;
  std::string Diagnostics; ///< About the files that had to be left out; empty if there are none.
};

/// Nothing that is wrong with a file ends the process.
Analysis analyzeFiles(llvm::ArrayRef<std::string> Paths, const AnalysisOptions &Options);

} // namespace rcc
