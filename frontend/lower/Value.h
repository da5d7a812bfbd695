// Value.h: an R value while it is being lowered: what is known of it now, and the IR that stands
// for the rest.
#pragma once

#include "frontend/interface/Exits.h"
#include "frontend/ir/Builder.h"
#include "frontend/syntax/Syntax.h"

#include <functional>

namespace rcc {

using ir::Range;
using ir::Val;

struct Application;

/// Memory that holds the elements of a vector. Two storages never overlap, unless one is among the
/// other's lenders.
struct Storage {
  Val Data;
  /// Absent if the memory is borrowed, and so must not be written.
  std::optional<int> Buffer;
  std::optional<int> Input;
  /// The checkpoint after which it was allocated. Until the next one, no exit can see it.
  int Epoch = -1;
  bool IsLent = false; ///< It is an input, or one of several; it outlasts every variable.
  bool Grows = false;

  /// Set if it is only known at run time whether the elements are in `Buffer`. If they are not,
  /// they are those of an input or a lender, and are copied before the first store.
  Val IsOwn;
  std::set<const Storage *> Lenders;
  /// An earlier storage of the same buffer, which only stores and growth have turned into this one.
  const Storage *Ancestor = nullptr;

  bool isSurelyOwn() const { return Buffer && !IsOwn; }
  const Storage *lineage() const { return Ancestor ? Ancestor : this; }
};

/// Where an element is. `Row` and `Column` are set when a matrix is walked by columns.
struct Position {
  Val Linear, Row, Column;
};

/// How to get the elements of a vector. Never changed once made.
struct Elements {
  enum Layout : std::uint8_t {
    Registers, ///< `Items`. A scalar is this with one item.
    Memory,    ///< In `Store`: all of it, or a run that starts at `Offset`.
    Sequence,  ///< `From + i * By`, where `By` is whole, and 0 unless `From` is whole too.
    Lazy,      ///< Computed by `At`, inside whichever loop wants them. This is fusion.
  };

  Layout Is = Registers;
  std::vector<Val> Items;
  Storage *Store = nullptr; ///< Registers may have it too, to serve subscripts that vary.
  Val Offset;
  Val From, By;
  std::function<Val(Position)> At;

  Val Sample; ///< Has the type and the range of any element, and no meaning.
  std::set<const Storage *> Reads;
  int Cost = 0;
  bool ByCell = false;    ///< `At` wants a row and a column.
  bool IsGuarded = false; ///< `At` can fail.
  bool Branches = false;  ///< `At` does more than compute and load.
  /// Lazy values whose guards all run if every element of this one is computed.
  std::set<const Elements *> Covers;
  std::set<int> Sites;
  const Node *Origin = nullptr; ///< The expression that made it, if it has not been computed yet.

  bool isWholeStorage() const { return Is == Memory && !Offset; }
};

/// The names of a vector, or the dimnames of an array.
struct Labels {
  enum Kind : std::uint8_t {
    None,
    OfInput,  ///< An array, or a vector that `HasOthers`, has those of `Input`.
    OfVector, ///< A vector's names, if it has any, are consecutive labels of some source.
    OfMatrix, ///< The same for a matrix's rows and for its columns.
    Unknown,
  };

  Kind Is = None;
  int Input = 0;
  unsigned Present = 0;    ///< A bit for each dimension that has labels.
  bool HasOthers = false;  ///< All the input's other attributes go with them.
  bool MayBeTable = false; ///< Its class may be among those.
  bool HasNamedDimensions = false;
  Val First;  ///< The first of a vector's or of the rows', as rcc_string.h encodes it.
  Val Across; ///< The first of the columns'.
  const Node *Assignment = nullptr; ///< The latest that gave a variable these ones.
  const Node *Lost = nullptr;       ///< The call that has made them unknown.

  explicit operator bool() const { return Is != None; }
  bool isSame(const Labels &Other) const {
    return std::tie(Is, Input, HasOthers, MayBeTable, First.Def, Across.Def) ==
           std::tie(Other.Is, Other.Input, Other.HasOthers, Other.MayBeTable, Other.First.Def,
                    Other.Across.Def);
  }
};

struct Shape {
  Val Length;
  Val Rows, Columns; ///< Set for a matrix.
  Labels Names;
  llvm::ArrayRef<Val> Extents; ///< Set for an array of any other rank.

  bool isMatrix() const { return static_cast<bool>(Rows); }
  /// 0 for a plain vector.
  std::size_t rank() const { return isMatrix() ? 2 : Extents.size(); }
  std::vector<Val> extents() const {
    return isMatrix() ? std::vector{Rows, Columns} : Extents.vec();
  }
};

struct Value {
  enum Kind : std::uint8_t {
    Array,
    List,
    String,
    Closure,
    Promise,
    Missing,
    Dots,
    Boxed,
    /// Its first item, with the others as attributes. `Source` has set the last. The item for
    /// "class" says whether that has moved to the end, and one for "names" only marks the place of
    /// labels that do not come first.
    Attributed,
  };

  Kind Is = Array;

  /// The rcc_type of an array, nearly always a constant. When it is not, the elements are held in
  /// the widest type that it can be; and while it is NULL or unbound, the rest means nothing.
  Val Tag;
  Shape Size;
  std::shared_ptr<const Elements> Data;
  const ListProfile *Like = nullptr; ///< A guess at an array of RCC_LIST, or at a boxed list.
  bool IsNegation = false;      ///< Made by unary minus, so as a subscript it probably excludes.
  bool MayBePastEnd = false;    ///< As a subscript; see Dictionaries.h.
  bool IsCopy = false;          ///< R would have made a new vector, though this may read another's.
  bool HasGrowingNames = false; ///< A list that stands for a vector; see GrowingNames.h.
  Output::Meaning Means = Output::Itself; ///< Of a list, or of a boxed one whose class is ignored.
  /// Has the classes of an attributed value. For a boxed one, it is the shape if that is known.
  const ObjectShape *Class = nullptr;

  /// Of a list, or of `...`. A boxed value has its reference as one, unless it is `Input` itself.
  /// A closure has its environment as one, if that is only known at run time.
  std::vector<Value> Items;
  std::vector<std::string> Names;

  /// Of a `String`, which is one ASCII string whose text is known; or the string that named a
  /// closure.
  std::string Text;
  std::optional<int> Input;     ///< Where it came from, if not from `Source`.
  const Node *Source = nullptr; ///< A literal, or a promise's expression.
  const Function *Code = nullptr;
  const Builtin *Row = nullptr; ///< A closure has this or `Code`.
  int Frame = -1;               ///< The environment of a promise or of an inner function.
  int Position = 0; ///< In `...`, of a promise that stands for the variable `Text` of `Frame`.
  std::shared_ptr<const Application> Applied; ///< Of a closure that is being called.

  rcc_type widestType() const { return static_cast<rcc_type>(Tag.Bounds.High); }
  bool isVoid() const { return Is == Array && widestType() <= RCC_NULL; }
  bool has(Elements::Layout Layout) const { return Is == Array && Data->Is == Layout; }
  bool isList() const {
    return Is == List || Is == Boxed || (Is == Array && widestType() == RCC_LIST);
  }
  bool hasFields() const { return Is == List || Is == Attributed; }
  /// Less the attributes that compiled code holds apart.
  Value &inside() { return Is == Attributed ? Items[0] : *this; }
  const Value &inside() const { return Is == Attributed ? Items[0] : *this; }
  bool isBoxedInput() const { return Is == Boxed && Items.empty(); }
  bool isScalar() const { return Is == Array && Size.Length.is(1) && Size.rank() == 0; }
};

/// Whether an array may read the elements of an R object that is no input.
inline bool readsObject(const Value &V) {
  return std::ranges::any_of(V.Data->Reads,
                             [](const Storage *Each) { return !Each->Buffer && !Each->Input; });
}

/// Whether it stands for a copy of the memory that it reads.
inline bool isUnmadeCopy(const Value &V) { return V.IsCopy && V.has(Elements::Memory); }

/// The same, of memory that the region may not own.
inline bool isBorrowedCopy(const Value &V) {
  return isUnmadeCopy(V) && !V.Data->Store->isSurelyOwn();
}

} // namespace rcc
