// Compile.h: dialect C in, bitcode or machine code out. The backend's one entry point, and the
// only header of this folder that others include; it mentions nothing of Clang's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rcc {

enum class OutputKind : std::uint8_t { Bitcode, LLVM, Assembly, Object };

struct CompileOptions {
  OutputKind Output = OutputKind::Bitcode;
  unsigned OptimizationLevel = 3;
  /// Keep source lines on instructions, so that the loader can tell which ones it vectorised.
  bool TrackLines = false;
  bool ColourDiagnostics = false;
  /// `-I` and `-D` flags.
  std::vector<std::string> PreprocessorFlags;
};

struct Compilation {
  std::optional<std::string> Output; ///< Absent if there was an error.
  std::string Diagnostics;
};

/// Runs Clang in this process. `FileName` is used in diagnostics and to find quoted includes.
Compilation compileDialect(std::string_view FileName, std::string_view Source,
                           const CompileOptions &Options);

} // namespace rcc
