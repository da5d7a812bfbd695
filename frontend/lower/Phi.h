// Phi.h: the one form in which a variable crosses a place where paths meet.
//
// Each incoming value is absorbed, which widens the form until it can hold them all. The parts
// that then vary (a number, a length, the type, an address) are packed on each path and unpacked
// after the meeting. What is the same on every path is not carried at all.
#pragma once

#include "frontend/lower/Representation.h"

namespace rcc {

/// Makes the value of one carried part, given its type, its range and a suffix for its name.
using PartSource = llvm::function_ref<Val(ir::Type, Range, ir::NameHint::Part)>;

class Phi {
public:
  enum Use : std::uint8_t {
    Forward,   ///< After a branch.
    LoopHead,  ///< Ranges are widened, so that absorbing again and again comes to an end.
    Parameter, ///< The same, and vectors are lent, not moved.
    Result,    ///< The same, and only constants are known to the receiver.
  };

  explicit Phi(Use Role = Forward) : Role(Role), IsDetached(Role == Result) {}

  bool accepts(const Value &V) const;
  /// True if the form had to change.
  bool absorb(const Value &V);
  /// For a `V` that it does not accept: begins again with a representation that suits `V` and the
  /// values seen. False if there is none.
  bool generalise(Lowering &L, const Value &V);
  const ListProfile *like() const { return Like; }
  /// Forgets the form, and keeps the representation.
  void clear();
  /// Forgets the values seen, and keeps the form.
  void restart();

  /// Lets the variable go on reading memory that is not its own, where `V` would have to be copied.
  /// Unless `IfInDoubt`, that must be certain. It holds until the next restart.
  void allowBorrowing(Lowering &L, const Key &Name, const Value &V, bool IfInDoubt = true);

  /// Puts `V`, the value of `Name`, into memory as the form requires.
  Value conform(Lowering &L, const Key &Name, const Value &V);
  /// The varying parts of a conformed value. Adds to `Moves` the buffers to move: to, from.
  void pack(Lowering &L, const Value &V, std::vector<Val> &Parts,
            std::vector<std::pair<int, int>> &Moves);
  Value unpack(Lowering &L, PartSource Next);

  /// What a value has to be given before it comes here.
  Representation Held = Representation::AsGiven;
  /// The buffer that holds the elements after the meeting, if they are moved there.
  std::optional<int> Buffer;
  /// How many elements were copied on the way into a loop only so that it may store into them.
  Val CopiedAhead;

private:
  struct Part {
    Val First;
    ir::Type Ty = ir::Type::Void;
    Range Bounds;
    bool Varies = false;

    bool absorb(Val New, bool Widen, bool IsDetached);
  };

  template <typename Visitor> void forEachPart(const Visitor &Visit);
  Value unpackArray(Lowering &L, PartSource Next);
  bool absorbArray(const Value &V);
  bool absorbGuess(const ListProfile *New);
  bool absorbLabels(Labels New);
  bool carriesNames() const {
    return Names && (Names->Is == Labels::OfVector || Names->Is == Labels::OfMatrix) &&
           !Names->First;
  }
  bool absorbElements(const Value &V, bool TypeChanged);
  bool noteReplacement(const Value &V);
  bool mayKeepMemory(const Lowering &L, const Value &V) const;
  Value conformOwned(Lowering &L, const Key &Name, const Value &V);
  void packMemory(Lowering &L, const Value &V, std::vector<Val> &Parts,
                  std::vector<std::pair<int, int>> &Moves);
  bool borrows() const { return MayBorrow && IsOwned && !InRegisters; }
  bool carriesMemory() const { return DataVaries || borrows(); }
  rcc_type widestType() const { return static_cast<rcc_type>(Tag.Bounds.High); }

  Use Role;
  /// Some path gives no elements, so those of another path cannot be used as they are.
  bool IsDetached;
  std::optional<Value> Model; ///< The first value absorbed that is not void.
  std::optional<Labels> Names;
  const ListProfile *Like = nullptr;
  Part Tag, Length;
  std::vector<Part> Extents, Items;
  std::vector<Phi> Fields;

  bool InRegisters = true;
  bool DataVaries = false;
  bool IsOwned = false;
  bool IsEntered = false; ///< What comes now is a back edge.
  bool IsRestarted = false;
  bool Grows = false;
  bool IsCopy = false;
  bool IsReplaced = false; ///< An iteration may do more to the vector than store and append.
  bool MayBorrow = false;
  std::set<std::optional<int>> Homes; ///< The buffer that each path can move, if it has one.
  std::set<const Storage *> Lenders, Lineages;
  std::shared_ptr<const Elements> Reference; ///< Elements equal to these need no carrying.
  int Epoch = std::numeric_limits<int>::max();
};

bool isSameValue(const Value &A, const Value &B);

/// What `Name` brings to a meeting. An argument that this path has not forced counts as unbound,
/// and the text of a string is no longer known.
Value incomingValue(Lowering &L, const Key &Name);

/// Gives each of the carriers' variables its representation.
void representAll(Lowering &L, const std::map<Key, Phi> &Phis);

/// Conforms the current values of the carriers' variables, moves their buffers, and returns all
/// the varying parts in order.
std::vector<Val> packAll(Lowering &L, std::map<Key, Phi> &Phis);

/// Binds the carriers' variables to their values after the meeting.
void unpackAll(Lowering &L, std::map<Key, Phi> &Phis,
               llvm::function_ref<Val(ir::Type, Range, const ir::NameHint &)> Next);

} // namespace rcc
