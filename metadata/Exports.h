// Exports.h: what a module offers, as recorded in its named metadata. See
// docs/internals/metadata.md.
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
constexpr unsigned MetadataVersion = 2;

/// Suffixes that make, from an export's name, the symbols through which the runtime calls it.
constexpr llvm::StringLiteral ExpandSuffix = ".expand";
constexpr llvm::StringLiteral ReducerSuffix = ".reducer";
constexpr llvm::StringLiteral ConvertSuffix = ".convert";
constexpr llvm::StringLiteral GridSuffix = ".grid";
constexpr llvm::StringLiteral FlatSuffix = ".flat";
constexpr llvm::StringLiteral CallSuffix = ".call";
constexpr llvm::StringLiteral SerialSuffix = ".serial";

/// Runs once after a module is loaded.
constexpr llvm::StringLiteral InitSymbol = "init";
/// Runs before a module is unloaded, and releases its handles.
constexpr llvm::StringLiteral FinalizeSymbol = "rcc.finalize";

/// Pragmas of a module that was made from an R file.
constexpr llvm::StringLiteral RSourcePragma = "r_source";
constexpr llvm::StringLiteral RFunctionPragma = "r_function";
constexpr llvm::StringLiteral RCommentPragma = "r_comment";

enum class Role : std::uint8_t { Value, Input, Uniform, Context, Coordinate };

llvm::StringRef nameOf(Role Use);

struct ExportedParameter {
  std::string Name;
  std::string Type;
  Role Use = Role::Value;
  /// What it points to may be written. Format 1 does not record this.
  bool IsWritten = false;
};

/// What every kind of export has.
struct Export {
  std::string Name;
  std::string Comment;
  /// What keeps it from R although its type would do, as in "it is thread-local"; or empty.
  std::string Obstacle;
};

/// A plain function or a foreach kernel.
struct ExportedFunction : Export {
  std::string Result;
  std::vector<ExportedParameter> Parameters;
};

struct ExportedReduction {
  ExportedFunction Signature;
  std::string Accumulator;  ///< Its type.
  std::string OutConverter; ///< A symbol, or empty if the accumulator is the result.
};

struct ExportedVariable : Export {
  std::string Type;
  bool IsConst = false;
  std::string Value; ///< Its initialiser as C, or empty if it starts as zero.
};

struct RecordedPragma {
  std::string Name;
  std::string Value;
};

/// The meaning of a name that the types of the exports use.
struct Definition {
  enum Form : std::uint8_t { Typedef, Enum, Struct, Vector, Matrix, Constant, Opaque };

  /// A field and its offset, or an enumerator and its value.
  struct Member {
    std::string Name;
    std::string Type;
    std::int64_t Number = 0;

    bool operator==(const Member &) const = default;
  };

  Form Kind = Typedef;
  std::string Name;
  /// The type behind a typedef or an enum; the elements of a vector or a matrix; the value of a
  /// constant; or what an opaque type is, as in "a union".
  std::string Target;
  std::int64_t Size = 0, Alignment = 0; ///< In bytes; of a struct, a vector or a matrix.
  std::int64_t Rows = 0, Columns = 0;   ///< A vector has one column.
  std::vector<Member> Members;
  std::string Comment;

  bool operator==(const Definition &) const = default;
};

llvm::StringRef nameOf(Definition::Form Kind);

struct Exports {
  unsigned Version = MetadataVersion;
  std::vector<RecordedPragma> Pragmas;
  std::vector<ExportedVariable> Variables;
  std::vector<ExportedFunction> Functions;
  std::vector<ExportedFunction> Kernels;
  std::vector<ExportedReduction> Reductions;
  std::vector<Definition> Definitions;
  bool HasInit = false;

  /// Null if there is none.
  const Definition *definition(llvm::StringRef Name) const;
  const RecordedPragma *pragma(llvm::StringRef Name) const;
};

void writeExports(const Exports &Records, llvm::Module &Module);

/// Fails if `Module` is not rcc's, is of a newer format, or has a malformed record.
llvm::Expected<Exports> readExports(const llvm::Module &Module);

/// Fails if `Version` is newer than this rcc.
llvm::Error checkFormat(unsigned Version);

/// The text of `rcc dump`.
void printExports(const Exports &Records, llvm::raw_ostream &Out);

} // namespace rcc
