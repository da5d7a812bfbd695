// RTypes.h: sets of R's types. Type `T` is the bit that TYPEOF() gives for it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace rcc::analysis {

using TypeSet = std::uint32_t;

namespace type {
constexpr TypeSet Null = 1U << 0U, Symbol = 1U << 1U, Pairlist = 1U << 2U, Closure = 1U << 3U,
                  Environment = 1U << 4U, Language = 1U << 6U, Primitive = 3U << 7U,
                  Chars = 1U << 9U, Logical = 1U << 10U, Integer = 1U << 13U, Double = 1U << 14U,
                  Complex = 1U << 15U, Character = 1U << 16U, Dots = 1U << 17U, List = 1U << 19U,
                  Expression = 1U << 20U, Pointer = 1U << 22U, Weak = 1U << 23U, Raw = 1U << 24U,
                  S4 = 1U << 25U;
constexpr TypeSet Whole = Logical | Integer, Numeric = Whole | Double,
                  Atomic = Numeric | Complex | Character | Raw, Lists = List | Expression,
                  Vector = Atomic | Lists, Linked = Pairlist | Language | Dots,
                  Any = (1U << 26U) - 1 - (3U << 11U);
} // namespace type

/// As typeof() spells them.
constexpr std::array<std::string_view, 26> TypeNames = {
    "NULL",     "symbol",  "pairlist",   "closure",  "environment", "promise",
    "language", "special", "builtin",    "char",     "logical",     "",
    "",         "integer", "double",     "complex",  "character",   "...",
    "any",      "list",    "expression", "bytecode", "externalptr", "weakref",
    "raw",      "S4"};

constexpr bool isSingle(TypeSet Types) { return std::has_single_bit(Types); }
constexpr bool isWithin(TypeSet Types, TypeSet Bound) { return (Types & ~Bound) == 0; }
/// Whether listing the types says more than "anything", or "anything but".
constexpr bool isFew(TypeSet Types) { return std::popcount(Types) <= std::popcount(type::Vector); }

} // namespace rcc::analysis
