// Builtin.h: a row of the table of R functions that compiled code may call.
#pragma once

#include "frontend/tables/Tables.h"
#include "rt_headers/rcc_region.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <optional>
#include <string_view>

namespace rcc {

class Lowering;
struct Invocation;
struct Value;

using LowerFunction = Value(Lowering &L, const Invocation &Call);
using TraitSet = std::uint64_t;

namespace trait {
enum : TraitSet {
  Stats = 1U << 0U,     ///< It is in package stats, not base.
  Generic = 1U << 1U,   ///< A closure that dispatches on the implicit class of plain numbers.
  Primitive = 1U << 2U, ///< It evaluates each argument once, from left to right.
  Draws = 1U << 3U,     ///< It uses the random number generator.
  Internal = 1U << 4U,  ///< Only the prelude can call it.
  Invisible = 1U << 5U,
  Syntactic = 1U << 6U,   ///< `Lower` reads the call itself; no argument is evaluated for it.
  Lazy = 1U << 7U,        ///< R may not evaluate the arguments after the first.
  Utils = 1U << 8U,       ///< It is in package utils.
  Deparses = 1U << 9U,    ///< Given `deparse.level`, it may put its arguments' code in its result.
  SeesLabels = 1U << 10U, ///< Its numbers depend on the names and dimnames of its arguments.
  Passes = 1U << 11U, ///< Where nothing changes, R gives back the very object that it was given.
  Multiplies = 1U << 12U, ///< The option `matprod` decides how R adds up its products.
  Acts = 1U << 13U,       ///< For some arguments, it signals, draws or looks at its caller.
  Holds = 1U << 14U,      ///< It only holds its arguments, whatever they are, with their labels.
  Signals = 1U << 15U,    ///< It only makes or signals a condition.

  NullIsEmpty = 1U << 19U, ///< It takes NULL among its `...` for `logical(0)`.

  // What becomes of an argument with a class. With none of these, R would look for methods.
  SeesClass = 1U << 20U,    ///< Its fast version is told the shape of each.
  IgnoresClass = 1U << 21U, ///< It is the same without.
  Converts = 1U << 22U,     ///< It stands for a store's method, and gives the bare value to store.

  Glances = 1U << 23U, ///< It reads only a part of its first argument, and keeps no hold on that.

  // A first guess at the result of a generic operation.
  KeepsClass = 1ULL << 31U, ///< It is like the first argument, or like the widest that it binds.
  GivesStrings = 1ULL << 63U,

  // Of the rows that Library.h works out.
  Derived = 1U << 16U,       ///< R's own body for it is worth inlining.
  DotInternal = 1U << 17U,   ///< It is called through `.Internal()`.
  KeepsPromises = 1U << 18U, ///< It may evaluate an argument long after it has returned.

  // What the fast version takes besides real vectors and matrices. A row that says nothing cannot
  // be wrong for arguments that its author did not think of.
  Complexes = 1ULL << 24U,
  Bytes = 1ULL << 25U,
  Strings = 1ULL << 26U,
  Lists = 1ULL << 27U,
  AnyRank = 1ULL << 28U,    ///< Arrays of one dimension, or of more than two.
  Tables = 1ULL << 29U,     ///< Unless the user has a method of it for them.
  ReadsBoxed = 1ULL << 30U, ///< A first argument that stays an object of R's.
  AnyKind = Complexes | Bytes | Strings,
  AnyArray = AnyKind | AnyRank,

  // The names or dimnames of the result. With none of these, they are unknown if an argument has
  // any.
  DropsLabels = 1ULL << 32U,
  KeepsLabels = 1ULL << 33U,   ///< Those of the first argument.
  MergesLabels = 1ULL << 34U,  ///< Those of the first that has any and is as long as the result.
  KeepsNames = 1ULL << 35U,    ///< Those of the vector whose bare elements its function gets.
  NamesPosition = 1ULL << 36U, ///< The name at the position that it gives.
  ReadsLabels = 1ULL << 37U,   ///< It reads them itself.
  PicksNames = 1ULL << 38U,    ///< Those of the elements that it draws. Other draws have none.
  NamesRows = 1ULL << 39U,     ///< The names of its function's first result label the rows.
  JoinsNames = 1ULL << 47U,    ///< It composes them of its arguments' own, and their tags.

  // Attributes other than labels and dimensions. With neither, those of the result are unknown.
  DropsOthers = 1ULL << 58U, ///< It keeps none.
  SeesOthers = 1ULL << 59U,  ///< Its fast version would overlook them.

  // What the code around a call needs to know.
  Prints = 1ULL << 40U,
  Stops = 1ULL << 41U,
  Prototype = 1ULL << 42U,     ///< A constant call of it may describe a callback's value.
  GivesList = 1ULL << 43U,     ///< It applies a function, and never simplifies the results.
  Repeats = 1ULL << 44U,       ///< It evaluates an argument again and again.
  StoresInPlace = 1ULL << 45U, ///< R would not copy its first argument.
  Selects = 1ULL << 46U,       ///< Its function only says which elements to keep.

  // How a function looks at its caller.
  /// It needs its call as it was written, but reads no variable that the call does not mention.
  Discreet = 1ULL << 48U,
  SeesStores = 1ULL << 49U, ///< It would notice that compiled code has written a variable back.
  Quotes = 1ULL << 50U,    ///< R's compiler takes its arguments for data, or for a function's body.
  Evaluates = 1ULL << 51U, ///< It runs code that may leave the loop around it.
  AssignsByName = 1ULL << 52U, ///< R's compiler takes the string that it is given for a variable.
  Dispatches = 1ULL << 53U,    ///< It ends its caller's call, whose innermost context it must be.
  Recurs = 1ULL << 54U,        ///< It calls its caller.
  SeesCaller = 1ULL << 55U,    ///< It can get at the frame of a call in progress.
  Spreads = 1ULL << 57U,       ///< It calls a function with the items of a list.
  Catches = 1ULL << 56U,       ///< It evaluates its first argument with handlers in place.
  PassesFormals = 1ULL << 60U, ///< It calls a method with its caller's arguments.
  InEnvironment = 1ULL << 61U, ///< It works in its caller's frame, unless it is given another.
  MakesFrame = 1ULL << 62U, ///< It evaluates its last argument in a new frame inside its caller's.
};
} // namespace trait

/// Which dimension of the first argument labels the result's rows, and which of the last argument
/// its columns.
struct Sides {
  enum Side : std::uint8_t { Rows, Columns };
  Side Down, Across = Rows;
};

/// The row says what the fast version does:
/// it runs `Lower`, or inlines `Prelude`, or, with neither, exits.
struct Builtin {
  std::string_view Name;
  /// In R's syntax. A call that does not match them is left to R.
  std::string_view Formals;
  LowerFunction *Lower = nullptr;
  TraitSet Traits = 0;
  /// For a `Lower` that serves several rows: what this row stands for in the runtime.
  rt::Symbol Symbol = rt::None;
  /// The predicate outside which R would warn.
  rt::Symbol Domain = rt::None;
  /// A body in R.
  std::string_view Prelude;
  /// For a row that is `Generic` through what R's own version calls: those generics, with spaces.
  std::string_view Generics;
  /// What stands in for `Lower` or `Prelude`, given an argument of that kind.
  LowerFunction *OnComplexes = nullptr, *OnBytes = nullptr, *OnStrings = nullptr;
  /// The same for a first argument that is a boxed list. Absent if that will not do.
  std::optional<Value> (*OnBoxed)(Lowering &L, const Value &List, const Value *Subscript) = nullptr;
  /// For matrix algebra: the labels of the result, given one argument or two.
  std::array<std::optional<Sides>, 2> Dimnames;

  bool has(TraitSet Trait) const { return (Traits & Trait) != 0; }
  /// Whether the fast version may be given vectors of this type.
  bool takes(rcc_type Kind) const {
    return Kind <= RCC_DOUBLE || has(Kind == RCC_COMPLEX  ? trait::Complexes
                                     : Kind == RCC_RAW    ? trait::Bytes
                                     : Kind == RCC_STRING ? trait::Strings
                                                          : trait::Lists);
  }
  LowerFunction *overloadFor(rcc_type Kind) const {
    return Kind == RCC_COMPLEX  ? OnComplexes
           : Kind == RCC_RAW    ? OnBytes
           : Kind == RCC_STRING ? OnStrings
                                : nullptr;
  }
  const ir::SymbolInfo &routine() const { return ir::infoOf(Symbol); }
  bool mayWarn() const { return routine().has(ir::flag::Warns); }
  bool hasFastVersion() const { return Lower || !Prelude.empty(); }
  /// Whether R's function does nothing but give a value for the values of its arguments.
  bool isPure() const { return mayBeOperation() && !has(trait::Draws); }
  /// The same, but that it may draw.
  bool mayBeOperation() const {
    return !has(trait::Acts | trait::Internal | trait::Invisible) && !takesFunction();
  }
  bool takesFunction() const {
    return Formals.find("FUN") != std::string_view::npos || Formals.starts_with("f, ");
  }
  /// Whether its fast version is a loop around code that it is given.
  bool applies() const { return Lower && (takesFunction() || has(trait::Repeats)); }
  /// For a row that takes a function.
  static bool isFunctionFormal(std::string_view Formal) { return Formal == "FUN" || Formal == "f"; }
  /// The generics through which R's version may reach a method for plain vectors, with spaces.
  std::string_view generics() const {
    return Generics.empty() && has(trait::Generic) ? Name : Generics;
  }
  std::string_view package() const {
    return has(trait::Stats) ? "stats" : has(trait::Utils) ? "utils" : "base";
  }
};

/// A function that R dispatches on by itself, without UseMethod().
struct InternalGeneric {
  /// What the default method does with attributes other than labels.
  enum Default : std::uint8_t { Drops, Keeps, Stores, Unknown };

  std::string_view Group;
  Default Others;
  std::string_view Name; ///< That of its methods, if it is not its own.
};

/// Null unless the function of this name is one.
const InternalGeneric *findInternalGeneric(std::string_view Name);

llvm::ArrayRef<Builtin> builtins();

/// Null if there is no such row.
const Builtin *findBuiltin(std::string_view Name);

/// Whether R's function of this name has any of these traits. It may be one that sees its caller's
/// frame, and so is no builtin.
bool hasTrait(std::string_view Name, TraitSet Traits);

} // namespace rcc
