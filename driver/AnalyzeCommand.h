// AnalyzeCommand.h: `rcc analyze [--format=text|tsv|json] FILE... [-- CFLAGS]`.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace rcc {

/// Prints the report. Fails, after that, if a file had to be left out.
llvm::Error runAnalysis(llvm::ArrayRef<llvm::StringRef> Arguments);

} // namespace rcc
