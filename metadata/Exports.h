// Exports.h: what a module offers, as recorded in its named metadata. See docs/metadata.md.
#pragma once

#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace rcc {

/// The format that writeExports() writes, and the newest that readExports() accepts.
constexpr unsigned MetadataVersion = 1;

/// Suffixes that make, from an export's name, the symbols through which the runtime calls it.
constexpr llvm::StringLiteral ExpandSuffix = ".expand";
constexpr llvm::StringLiteral ReducerSuffix = ".reducer";
constexpr llvm::StringLiteral ConvertSuffix = ".convert";
constexpr llvm::StringLiteral GridSuffix = ".grid";
constexpr llvm::StringLiteral FlatSuffix = ".flat";

/// Runs once after a module is loaded.
constexpr llvm::StringLiteral InitSymbol = "init";
/// Runs before a module is unloaded, and releases its handles.
constexpr llvm::StringLiteral FinalizeSymbol = "rcc.finalize";

enum class Role : std::uint8_t { Value, Input, Uniform, Context, Coordinate };

struct ExportedParameter {
  std::string Name;
  std::string Type;
  Role Use = Role::Value;
};

/// A plain function or a foreach kernel.
struct ExportedFunction {
  std::string Name;
  std::string Result;
  std::vector<ExportedParameter> Parameters;
};

struct ExportedReduction {
  ExportedFunction Signature;
  std::string Accumulator;  ///< Its type.
  std::string OutConverter; ///< A symbol, or empty if the accumulator is the result.
};

struct ExportedVariable {
  std::string Name;
  std::string Type;
  bool IsConst = false;
};

struct RecordedPragma {
  std::string Name;
  std::string Value;
};

struct Exports {
  unsigned Version = MetadataVersion;
  std::vector<RecordedPragma> Pragmas;
  std::vector<ExportedVariable> Variables;
  std::vector<ExportedFunction> Functions;
  std::vector<ExportedFunction> Kernels;
  std::vector<ExportedReduction> Reductions;
};

void writeExports(const Exports &Records, llvm::Module &Module);

/// Fails if `Module` is not rcc's, is of a newer format, or has a malformed record.
llvm::Expected<Exports> readExports(const llvm::Module &Module);

/// One line for each record, as `rcc dump` shows them.
void printExports(const Exports &Records, llvm::raw_ostream &Out);

} // namespace rcc
