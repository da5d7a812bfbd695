// Tables.h: what the compiler knows of each type, operation and runtime routine.
//
//   ROUTINE(Add, "rcc_add", Int, (Int, Int), Pure, .WithoutNA = PlainAdd)
//
// The rows are in Types.def, Opcodes.def and Routines.def. They are the only source of such
// knowledge: nothing follows from the order of the rows, or from how a name is spelt.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace rcc::rt {

/// A routine or a constant of the runtime.
enum Symbol : std::uint16_t {
  None,
#define ROUTINE(Id, ...) Id,
#define CONSTANT(Id, ...) Id,
#include "frontend/tables/Routines.def"
};

} // namespace rcc::rt

namespace rcc::ir {

// ---- Types

enum class Type : std::uint8_t {
#define TYPE(Id, ...) Id,
#include "frontend/tables/Types.def"
};

struct TypeInfo {
  std::string_view Name, InC;
  int Rank;
  Type Pointee;
};

extern const llvm::ArrayRef<TypeInfo> Types;
inline const TypeInfo &infoOf(Type Ty) { return Types[static_cast<std::size_t>(Ty)]; }

inline Type pointeeOf(Type Pointer) { return infoOf(Pointer).Pointee; }
inline bool isPointer(Type Ty) { return pointeeOf(Ty) != Type::Void; }
/// The type that holds values of both.
inline Type widerOf(Type A, Type B) { return infoOf(A).Rank < infoOf(B).Rank ? B : A; }
/// A whole number that is never NA.
constexpr bool isWhole(Type Ty) { return Ty == Type::Bool || Ty == Type::Index; }
constexpr bool isIntegral(Type Ty) { return isWhole(Ty) || Ty == Type::Int; }
constexpr bool isFloating(Type Ty) { return Ty == Type::Double || Ty == Type::Extended; }
/// One of R's logical, integer or double values.
constexpr bool isReal(Type Ty) { return isIntegral(Ty) || Ty == Type::Double; }
/// Too large to be passed to a kernel.
constexpr bool isWide(Type Ty) {
  return Ty == Type::Extended || Ty == Type::Sum || Ty == Type::Sums || Ty == Type::Peak;
}

// ---- Operations

enum class Opcode : std::uint8_t {
#define OPCODE(Id, ...) Id,
#include "frontend/tables/Opcodes.def"
};

namespace effect {
enum : unsigned {
  Pure = 1U << 0U,     ///< Its value follows from its operands.
  Reads = 1U << 1U,    ///< A variable, or memory.
  Writes = 1U << 2U,   ///< The same.
  Exports = 1U << 3U,  ///< It writes only what the host reads.
  Fails = 1U << 4U,    ///< It may leave through the guard `GuardNumber`.
  Controls = 1U << 5U, ///< It decides which ops run.
  Jumps = 1U << 6U,    ///< It is one end of a jump.
  Outlined = 1U << 7U, ///< It runs another C function.
  Kept = 1U << 8U,     ///< It is live even if nothing uses it.
};
} // namespace effect

struct OpcodeInfo {
  std::string_view Name;
  std::size_t FewestOperands, MostOperands, Bodies;
  unsigned Effects;
};

extern const llvm::ArrayRef<OpcodeInfo> Opcodes;
inline const OpcodeInfo &infoOf(Opcode Code) { return Opcodes[static_cast<std::size_t>(Code)]; }

// ---- Routines

namespace flag {
enum : unsigned {
  // What a routine does.
  Pure = 1U << 0U,               ///< Equal calls may be merged, and an unused one dropped.
  Pinned = 1U << 1U,             ///< It must stay behind its guards, and may be slow.
  MainThread = 1U << 2U,         ///< It uses R, so only R's thread may call it.
  Warns = 1U << 3U,              ///< It can raise an R warning by itself.
  Journaled = 1U << 4U,          ///< It makes an entry in a journal.
  Commit = 1U << 5U,             ///< It clears a journal.
  Draws = 1U << 6U,              ///< The journal in question is that of the draws.
  Swaps = 1U << 7U,              ///< It moves memory between buffers, or grows one.
  StoresNoNA = 1U << 8U,         ///< It brings no NA into the memory that it is given.
  MakesRoot = 1U << 14U,         ///< It gives an object a GC root, which a loop may release.
  ReplacesItem = 1U << 15U,      ///< An older object may then have no other root than that.
  PrefersMainThread = 1U << 16U, ///< On another thread, it fails for some valid input.

  // Whether rt_headers/rcc_package.h has it. Nothing need be said of a pure routine of numbers.
  Portable = 1U << 17U,
  AsksR = 1U << 18U, ///< It has, but there it calls an R function.

  // What it costs.
  Divides = 1U << 9U,
  HasLanes = 1U << 10U, ///< Though pinned, it is a SIMD instruction or a vector routine.

  // What it gives.
  NeverNegative = 1U << 11U,
  Integral = 1U << 12U,     ///< A whole number, unless it is not finite.
  PicksOperand = 1U << 13U, ///< Something of the size of one of its operands.

  Maths = Pure | Pinned,
  MayWarn = Warns | MainThread,
};
} // namespace flag

struct SymbolInfo {
  std::string_view Name; ///< In C.
  Type Result = Type::Void;
  bool IsRoutine = false;
  std::array<Type, 10> Parameters{}; ///< Up to the first that is void.
  unsigned Flags = 0;

  // Other forms of the routine.
  rt::Symbol WithoutNA = rt::None; ///< For operands that are not NA. Only an NA gives NA.
  rt::Symbol InLanes = rt::None;   ///< For SIMD lanes, where `math` allows that.
  rt::Symbol NearZero = rt::None;  ///< Corrects its result where R uses a series.
  rt::Symbol OfComplex = rt::None;

  bool has(unsigned Flag) const { return (Flags & Flag) != 0; }
  llvm::ArrayRef<Type> parameters() const {
    return llvm::ArrayRef(Parameters).take_until([](Type Ty) { return Ty == Type::Void; });
  }
};

extern const llvm::ArrayRef<SymbolInfo> Symbols;
inline const SymbolInfo &infoOf(rt::Symbol Symbol) { return Symbols[Symbol]; }

} // namespace rcc::ir
