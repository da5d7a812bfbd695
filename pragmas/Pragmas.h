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

struct ReducePragma {
  Clause Name;
  std::array<Clause, ReducePartNames.size()> Parts;
};

struct Pragmas {
  Clause Version;
  std::vector<ReducePragma> Reductions;
};

/// Makes `Preprocessor` record every well-formed rcc pragma in `Found`, and diagnose the others.
void addPragmaHandlers(clang::Preprocessor &Preprocessor, Pragmas &Found);

} // namespace rcc
