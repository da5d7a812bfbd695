// Api.h: a row of the table that describes R's C API, and the parts of the C library that routines
// pass their data to. A function without a row may keep and change whatever it is given.
#pragma once

#include "analysis/RTypes.h"

#include "llvm/ADT/StringRef.h"

namespace rcc::analysis {

/// What a function computes. `x` is its first argument, and `Types` those of its row.
enum class Model : std::uint8_t {
  Opaque,    ///< Anything of `Types`.
  Identity,  ///< `x`.
  Fail,      ///< Raises an error, whose format is the parameter that is marked `m`.
  Translate, ///< The translation of the parameter that is marked `m`.
  TypeOf,
  HasType, ///< Whether `x` is of `Types`.
  IsPlain, ///< The same, and not a factor.
  Test,    ///< A test of `x` that only `Types` can pass.
  Inherits,
  Length,
  Rows,
  Columns,
  AsScalar, ///< The first element of `x`, converted to `Types`.
  Data,     ///< A pointer to the elements. It is an error unless `x` is of `Types`.
  Number,   ///< A number of `x`, by index.
  SetNumber,
  Item, ///< An object of `x`, by index. It is an error unless `x` is of `Types`.
  Attribute,
  Part, ///< Some object inside `x`, of `Types`.
  Car,  ///< The head of `x`, after as many steps as the name says.
  Cdr,
  Install,
  MakeChars,
  Text, ///< The C string of `x`.
  CopyBytes,
  // The rest make or change objects.
  Allocate, ///< A type, and then a length or each extent.
  AllocateArray,
  AllocateNamed,
  Make,   ///< A new object of `Types`, of length 1.
  Scalar, ///< The same, holding `x`.
  MakeString,
  Link, ///< A pairlist or a call of the arguments.
  AllocateLinked,
  ClassDefinition,
  NewObject,
  Coerce,
  Duplicate,
  ShallowDuplicate,
  Resize,
  SetItem,
  SetAttribute,
  SetNamed, ///< Sets the attribute that the name says: `Rf_dimgets` sets `dim`.
  SetSlot,
  CopyAttributes,     ///< To `x`.
  CopyMostAttributes, ///< From `x`, but for names, dim and dimnames.
  SetLength,
  SetType,
};

struct ApiFunction {
  llvm::StringLiteral Names; ///< With spaces between them.
  /// A letter for each parameter; the last one stands for any further ones.
  ///   o  an R object that is only read, unless `Does` says otherwise
  ///   k  an R object that is kept, where others can reach it
  ///   c  an R object that is changed
  ///   r  a number, or memory that is only read
  ///   m  the same, holding a message
  ///   w  memory that is written
  ///   p  a pointer that is kept, or that the result may point into
  llvm::StringLiteral Parameters;
  Model Does = Model::Opaque;
  TypeSet Types = type::Any;
  bool MayRaise = true;

  char parameter(std::size_t Position) const {
    return Parameters[std::min(Position, Parameters.size() - 1)];
  }
  bool changesObjects() const { return Does >= Model::Allocate || Parameters.contains('c'); }
  bool concernsObjects() const {
    return changesObjects() || Types != type::Any ||
           Parameters.find_first_of("ok") != Parameters.npos;
  }
};

/// Null if there is no such row.
const ApiFunction *findApiFunction(llvm::StringRef Name);

/// One of R's global constants.
struct ApiVariable {
  llvm::StringLiteral Names;
  TypeSet Types;
  llvm::StringLiteral Text = ""; ///< Of a symbol or a string, if it matters.
};

const ApiVariable *findApiVariable(llvm::StringRef Name);

} // namespace rcc::analysis
