// Compile.h: dialect C in, bitcode or machine code out. It mentions nothing of Clang's.
#pragma once

#include "metadata/Exports.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rcc {

/// Those before `C` are made from LLVM IR.
enum class OutputKind : std::uint8_t {
  Bitcode,
  LLVM,
  Assembly,
  Object,
  C,
  Portable, ///< Ordinary C, for a package.
  OpenCL,
  PTX,
  Tree,
  Nothing
};

struct SliceOptions {
  bool IsEnabled = true;
  /// The axis of each loop of a nest, from the outermost of three.
  std::string Axes = "zyx";
  /// The sliced text keeps the line numbers of the source.
  bool KeepsLines = true;
};

/// What another file of the same run exports.
struct ForeignTypes {
  std::string File;
  Exports Records;
};

struct CompileOptions {
  OutputKind Output = OutputKind::Bitcode;
  unsigned OptimizationLevel = 3;
  std::string CPU; ///< For assembly and objects, or the GPU for PTX. Empty for the usual one.
  /// A module is to hold its kernels as OpenCL C too.
  bool IncludesDeviceCode = false;
  /// Keep source lines on instructions, so that the loader can tell which ones it vectorised.
  bool TrackLines = false;
  bool HasDebugInfo = false;
  bool ColourDiagnostics = false;
  /// The module will be called from R, so every export must make sense there.
  bool WantsBindings = false;
  bool IsFromR = false; ///< The front end wrote the source.
  /// `-I`, `-D`, `-U`, `-W`, `-w` and `-R` flags, as Clang spells them.
  std::vector<std::string> Flags;
  SliceOptions Slicing;
  std::vector<ForeignTypes> OtherTypes;

  bool isForDevice() const { return Output == OutputKind::OpenCL || Output == OutputKind::PTX; }
  bool writesOpenCL() const { return isForDevice() || IncludesDeviceCode; }
};

struct IncludedFile {
  std::string Path;
  bool IsSystem = false;
};

struct Compilation {
  std::optional<std::string> Output; ///< Absent if there was an error.
  std::string Diagnostics;
  Exports Records;
  std::vector<IncludedFile> Includes;
};

/// The headers of the R that started this process, or else of the one that rcc was built with.
const char *headersOfR();

/// Runs Clang in this process. `FileName` is used in diagnostics and to find quoted includes.
Compilation compileDialect(std::string_view FileName, std::string_view Source,
                           const CompileOptions &Options);

} // namespace rcc
