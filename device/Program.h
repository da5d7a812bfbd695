// Program.h: OpenCL C, and the comment at its top that tells the launcher how to run it.
//
//   // rcc device program 2
//   // kernel amplify doubles int64 | out=written in=read offset=8 *gain=8
//   // host fib it calls `fib`, which is recursive
//
// The text is all that there is, so what `rcc --emit=opencl` writes can be run as it stands.
// docs/internals/metadata.md gives the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rcc::device {

constexpr unsigned ProgramVersion = 2;

/// What a kernel needs of a device, and then what it does.
enum Trait : std::uint16_t {
  Doubles = 1U << 0U,
  Halves = 1U << 1U,
  LongIntegers = 1U << 2U,
  Atomics = 1U << 3U,
  LongAtomics = 1U << 4U,
  Features = (1U << 5U) - 1,

  Abandons = 1U << 5U, ///< It may fail an rcc_require().
  GivesUp = 1U << 6U,  ///< It may hand the launch back to the host.
  Allocates = 1U << 7U,
  Loops = 1U << 8U,
};

/// The first of `Traits`, in words.
std::string_view describeFeature(unsigned Traits);

struct Argument {
  enum Access : std::uint8_t { Value, Read, Written };
  /// The launch's next cell; or the module's variable `Name`; or that variable's address.
  enum Origin : std::uint8_t { Cell, Variable, Address };

  std::string Name;
  Access Use = Value;
  std::size_t Bytes = 0; ///< Of a value.
  Origin From = Cell;
};

struct Kernel {
  std::string Name;
  std::string WhyHost; ///< If it is not empty, the program has no code for this kernel.
  unsigned Traits = 0;
  std::size_t Accumulator = 0; ///< The bytes of a reduction's. 0 for a foreach kernel.
  std::vector<Argument> Arguments;
  unsigned Version = ProgramVersion; ///< Of its program.

  bool has(unsigned Any) const { return (Traits & Any) != 0; }
  /// Whether a work-item takes several elements, one after the other.
  bool walks() const { return Accumulator > 0 || has(Allocates); }
  /// The most work-items whose accumulators fit in a group's local memory: a power of two, or 0.
  std::size_t largestGroup() const;

  std::string entry() const { return "rcc_run_" + Name; }
  std::string finishingEntry() const { return "rcc_finish_" + Name; }
};

struct Program {
  std::string Source;
  std::vector<Kernel> Kernels;
  unsigned Version = ProgramVersion;

  /// Reads the opening comment. Throws if it is malformed or of a newer version.
  static Program parse(std::string Source);
  /// The opening comment for these kernels.
  static std::string describe(const std::vector<Kernel> &Kernels);

  /// Null if there is none.
  const Kernel *find(std::string_view Name) const;
};

} // namespace rcc::device
