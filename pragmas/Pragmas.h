// Pragmas.h: `#pragma rcc ...`, read into records that the backend resolves once the file is
// parsed.
#pragma once

#include "clang/Basic/SourceLocation.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace rcc {

/// The version of the dialect that this compiler accepts.
constexpr unsigned DialectVersion = 1;

enum ReducePart : std::uint8_t { Initializer, Accumulator, Combiner, OutConverter, Halter };

constexpr std::array<llvm::StringLiteral, 5> ReducePartNames = {
    "initializer", "accumulator", "combiner", "outconverter", "halter"};

/// `name(value)` in a pragma.
struct Clause {
  std::string Value; ///< Empty if the clause was left out.
  clang::SourceLocation Location;
};

struct NamedClause {
  std::string Name;
  std::string Value;
};

struct ReducePragma {
  Clause Name;
  std::array<Clause, ReducePartNames.size()> Parts;
  bool IsStatic = false; ///< It is not exported.
  clang::SourceLocation Start;
};

struct Pragmas {
  Clause Version;
  bool IsRelaxed = false;    ///< Floating-point arithmetic may be reordered and fused.
  bool IsRestricted = false; ///< No pointers, and no types of more than 32 bits.
  std::vector<ReducePragma> Reductions;
  std::vector<Clause> Slices; ///< `on`, `off` or `reassociate`.
  std::vector<Clause> ExportedTypes;
  /// Those that go into the module's metadata, in source order.
  std::vector<NamedClause> Recorded;
};

/// Makes `Preprocessor` record every well-formed rcc pragma in `Found`, and diagnose the others.
void addPragmaHandlers(clang::Preprocessor &Preprocessor, Pragmas &Found);

} // namespace rcc
