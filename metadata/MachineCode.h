// MachineCode.h: a module that has been compiled for this CPU, and is yet to be linked.
#pragma once

#include "metadata/Exports.h"

#include <optional>
#include <set>

namespace rcc {

/// All that is needed to run a module and to report on it. This is what the disk cache holds.
struct MachineCode {
  Exports Records;
  std::string Object;
  std::vector<std::string> Defined, Imports; ///< Symbols.
  /// Where each import is first used, as `FILE:LINE`; empty unless the module tracks lines.
  std::vector<std::string> ImportedAt;
  std::set<unsigned> VectorLines;
  std::string RoutineFindings; ///< See reflection/Findings.h.

  std::string toBytes() const;
  /// The reverse of toBytes(), in the same build of rcc.
  static std::optional<MachineCode> fromBytes(llvm::StringRef Bytes);
};

} // namespace rcc
