// OutputFiles.h: the files of one run, written all together or not at all.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace rcc {

struct OutputFile {
  std::string Path; ///< `-` is standard output.
  std::string Contents;
  /// If set, a file that is there already is replaced only if this says that rcc wrote it.
  bool (*IsOwn)(llvm::StringRef Old) = nullptr;
};

/// Refuses to overwrite one of `Inputs`, or to write one file twice. On failure, old files stay.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> Files, llvm::ArrayRef<std::string> Inputs);

/// `Path` from the root, without `.` or `..`.
std::string absolutePath(llvm::StringRef Path);

} // namespace rcc
