// Sources.h: an input file as dialect C.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace rcc {

bool isRFile(llvm::StringRef Path);

/// Absent if it is an R file whose errors have been printed.
llvm::Expected<std::optional<std::string>> readSource(const std::string &Path, bool ForDevice);

} // namespace rcc
