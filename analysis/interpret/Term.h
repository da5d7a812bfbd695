// Term.h: the value of a register or of a place in memory, as a symbolic expression.
//
//   int n = LENGTH(x);                 Length(Parameter 0)
//   double *p = REAL(x) + 1;           Offset(Data(Parameter 0), 8)
//
// On any one path, a term stands for one value. So two terms that are the same pointer are equal,
// and what a test shows about a term holds wherever it turns up again. Terms whose value follows
// from their operands are shared; all others are made afresh.
#pragma once

#include "analysis/Ranges.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

namespace llvm {
class Constant;
} // namespace llvm

namespace rcc::analysis {

struct Term {
  enum Kind : std::uint8_t {
    Undefined,
    /// A pointer is one of `Alternatives`, or if `IsOpen` something that is not tracked. `B` is
    /// its length, if that is known.
    Unknown,
    Parameter, ///< `Number`, from 0.
    Constant,  ///< Of LLVM's, other than an integer: see constant().
    Varying,   ///< As an operand, any offset or index. It alone has no one value.
    Alike,     ///< No value, but what `Like` points to.

    // Numbers. A flag is 0 or 1; other integers are signed.
    Integer,   ///< `Number`.
    Operation, ///< On `A` and `B`: see Arithmetic.h for `Number`.
    Within,    ///< Whether `A` is within `Bounds`.
    Test,      ///< A flag that is set only if the type `A` is one of `Types`.
    TypeOf,
    Length,
    Extent,  ///< nrows() or ncols() of `A`, for `Number` 0 or 1.
    Element, ///< The number at index `B` of `A`, as the type `Number`.

    // R objects.
    Nil,
    Symbol,     ///< `Text`.
    Chars,      ///< `Text`.
    Allocation, ///< Its contents are in the heap.
    Coerced,    ///< `A` as the type `B`.
    Part,       ///< The element or the attribute `B` of `A`; without `B`, anything inside it.
    Arguments,  ///< The list that .External passes, after `Number` cells.
    Definition, ///< Of the S4 class `Text`.

    // Other pointers.
    Null,
    Stack,       ///< Its contents are in the heap.
    Data,        ///< The elements of `A`.
    Offset,      ///< `B` bytes after `A`.
    String,      ///< `Text`, as a C string.
    Translation, ///< Of `Text`.
  };

  Kind Is = Unknown;
  std::int64_t Number = 0;
  const Term *A = nullptr, *B = nullptr;

  bool IsPointer = false, IsOpen = true;
  TypeSet Types = type::Any;     ///< Of an R object.
  Ranges Bounds = Ranges::all(); ///< Of a number.
  llvm::StringRef Text;
  std::vector<const Term *> Alternatives;
  /// The parameter that a pointer leads into.
  const Term *Root = nullptr;
  /// For a value that was read from untracked memory, or given by an unknown call: the same for
  /// all that were got in the same way, and so may well be equal.
  const Term *Like = nullptr;
  /// The head of a loop, if the term stands there for whatever each iteration brings.
  unsigned Owner = 0;

  unsigned Id = 0; ///< In order of creation.
  unsigned Depth = 0;

  bool isTracked() const { return Is == Allocation || Is == Stack; }
  llvm::Constant *constant() const { return std::bit_cast<llvm::Constant *>(Number); }
};

class Terms {
public:
  Terms();

  /// The one term with the first four fields of `Like`.
  const Term *shared(Term Like);
  const Term *fresh(Term Like);

  const Term *integer(std::int64_t Number);
  const Term *number(Ranges Bounds = Ranges::all()) { return fresh({.Bounds = std::move(Bounds)}); }
  const Term *pointer(TypeSet Types = type::Any) {
    return fresh({.IsPointer = true, .Types = Types});
  }
  const Term *unknown(bool IsPointer) { return IsPointer ? pointer() : number(); }
  const Term *typeNumber(TypeSet Single) { return integer(std::countr_zero(Single)); }
  const Term *text(Term::Kind Is, llvm::StringRef Text);
  const Term *parameter(unsigned Position, bool IsPointer);
  /// What `Like` is for the results of doing `What` to two terms.
  const Term *alike(const void *What, const Term *A, const Term *B = nullptr);

  const Term &operator[](unsigned Id) const { return All[Id]; }
  unsigned size() const { return All.size(); }

  const Term *Undefined, *Varying, *Nil, *Null;

private:
  std::deque<Term> All;
  llvm::DenseMap<std::tuple<unsigned, std::int64_t, const Term *, const Term *>, const Term *>
      Known;
  llvm::StringSet<> Texts;
};

} // namespace rcc::analysis
