// Protocol.h: what R's process and the compiler's say to each other.
//
//   rcc serve PARENT IDENTITY        with a socket as descriptor 3
//
// A message is one field of support/Fields.h. Each request gets one reply before the next is sent.
// Both ends are of one build, so messages may change freely. The command line and `OtherBuild` may
// not: they are how a running R learns that its package has been replaced.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rcc::service {

constexpr llvm::StringLiteral ServeCommand = "serve";
constexpr int SocketDescriptor = 3;
/// The exit status of an `rcc` whose identity is not the one that it was given.
constexpr int OtherBuild = 3;

struct Request {
  enum Kind : std::uint8_t {
    CompileRegion,   ///< Generated C in, MachineCode out.
    CompileBaseline, ///< The same without optimisation, in about a sixth of the time.
    ShowRegion,      ///< Generated C in, text out.
    ShowRuntime,     ///< What a package's own C needs, as one header.
    CompileFile,     ///< The text of a user's C file in, a module out.
    CompileBitcode,  ///< A module in, MachineCode out.
    Analyze,         ///< Each table's name, then a list of its headings and of each column.
  };

  Kind Wanted = CompileRegion;
  std::string Text;
  bool ForDevice = false;
  std::string Form; ///< What to show: "llvm", "asm", "opencl", "ptx" or "portable".
  std::vector<std::string> Paths, Flags, Libraries;
  /// R may have changed these since the compiler was started. Submitting fills them in.
  std::string Directory;
  std::vector<std::string> Environment;

  std::string toBytes() const;
  static Request fromBytes(llvm::StringRef Message);
};

struct Reply {
  std::optional<std::string> Output; ///< Absent if there was an error.
  std::string Diagnostics;
  bool HasCrashed = false; ///< The process is then not to be trusted with more.

  std::string toBytes() const;
  static Reply fromBytes(llvm::StringRef Message);
};

/// Whether all of a message has arrived.
bool isWhole(llvm::StringRef Message);

} // namespace rcc::service
