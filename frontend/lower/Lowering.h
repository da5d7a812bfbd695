// Lowering.h: the state of the walk that turns R into IR.
//
// Lowering evaluates the R code symbolically, once. A variable holds a Value; a call of a closure
// is evaluated in a new frame; a loop is evaluated until the forms of its variables settle. What
// cannot be expressed is not an error: that path ends in an exit to R.
//
// The invariant that makes exits right: between a checkpoint and any guard that leaves to it,
// nothing has happened that R could see and that is not in a journal.
#pragma once

#include "frontend/interface/Region.h"
#include "frontend/lower/Value.h"

#include "llvm/ADT/IntEqClasses.h"

namespace rcc {

class Phi;
class Join;

/// Names a variable. Frames from 0 up are calls; `-1 - scope` is an enclosing environment.
struct Key {
  enum Role : std::uint8_t { Variable, Sequence, Result, Visibility, Field, OtherFields };

  int Frame = 0;
  std::string Name;
  Role Is = Variable;
  int Loop = 0;     ///< The node whose sequence it holds.
  std::string Path; ///< For a part of the variable, as in Place.

  bool isOuter() const { return Frame < 0; }
  Place place() const { return {isOuter() ? -1 - Frame : Place::Frame, Name, Path}; }
  auto operator<=>(const Key &) const = default;
};

/// For the root frame and outside it, only those that the region has assigned.
using Bindings = std::map<Key, Value>;

/// The parts of a statement that have been evaluated, and whose values have yet to be used.
using Evaluated = std::vector<std::pair<const Node *, Value>>;

struct Checkpoint {
  int Id = 0;
  const Point *At = nullptr;
  Bindings Variables;
  std::map<int, Val> Positions;
  Evaluated Operands;             ///< If it is in the middle of the statement.
  const Node *Answered = nullptr; ///< The callback that it follows.
  std::optional<int> Exit;        ///< Made when a guard first needs it.
};

/// What differs from one path to another.
struct State {
  Bindings Variables;
  Checkpoint *Latest = nullptr;
  Val Visible;
  bool HasActed = false; ///< It has drawn or used `<<-` since the checkpoint.
};

struct LoopTargets {
  Join *Break, *Next;
};

struct Frame {
  const Function *Code = nullptr;
  int Parent = -1; ///< The frame that an inner function was defined in.
  const Node *CallSite = nullptr;
  Join *Return = nullptr;
  NameSet Omitted; ///< Formals that the call gave no argument for.
  std::vector<LoopTargets> Loops;
};

/// Thrown when the fast version cannot do what R would do next.
struct Unsupported {
  Reason Why;
  const Node *At;
  const Point *Statement;
  Speculation Assumed;
};

/// Thrown when control has left the current block.
struct Diverged {};

/// Gives a variable a value until the end of the C++ scope.
template <typename Item> class Scoped {
public:
  Scoped(Item &Variable, std::type_identity_t<Item> New)
      : Variable(Variable), Old(std::exchange(Variable, std::move(New))) {}
  ~Scoped() { Variable = std::move(Old); }
  Scoped(const Scoped &) = delete;
  Scoped &operator=(const Scoped &) = delete;

private:
  Item &Variable;
  Item Old;
};

struct Recursion;

class Lowering {
public:
  Lowering(Program &Whole, const Point &Start, Observer &Values, const RegionOptions &Options,
           Region &Result, ir::Unit &Code);
  ~Lowering();

  // ---- Guards

  /// Leaves for R unless `Condition` holds. `Why` finishes "it ...".
  void guard(Val Condition, const Reason &Why, Assumption Assumed = Assumption::None);
  /// The same for `0 <= Index < Limit`, unless `Excused`. Returns the index with its new range.
  Val check(Val Index, Val Limit, const Reason &Why, Assumption Assumed = Assumption::None,
            Val Excused = {});
  /// Guards `Condition` and returns true, unless it is known to be a bad bet.
  bool speculate(Val Condition, const Reason &Why, Assumption Assumed);
  /// The same for something that is not rare: the first failure leads to a new fast version.
  bool bet(Val Condition, Speculation Assumed);
  bool mayAssume(Assumption Assumed) const;
  [[noreturn]] void giveUp(const Reason &Why) const;
  void poll();

  /// A new way out to the latest checkpoint.
  int addGuard(Guard::Action Then, const Reason &Why, Assumption Assumed = Assumption::None);
  /// One that an interrupt may take. Its exit also shows what `<<-` has done since the checkpoint.
  int addInterruptGuard(const Reason &Why);
  int interruptExit();
  int exitOf(Checkpoint &Saved);
  [[noreturn]] void leave(int GuardNumber);

  /// Runs `Work`, which adds to the current block. False if control does not reach its end.
  bool reaches(llvm::function_ref<void()> Work);

  // ---- Checkpoints

  /// Whether checkpoints can be taken: no call is in progress.
  bool isAtRoot() const { return Frames.size() == 1; }
  /// Whether an exit would cost more than the statement in hand.
  bool isRepeated() const { return LoopDepth > 0 || !isAtRoot(); }
  void checkpoint(const Point &At);
  /// Its two last steps: empties the journals, and notes the variables, of which none may be lazy.
  void commit();
  Checkpoint &snapshot(const Point &At);
  /// Hands over at `At`, with all effects standing.
  [[noreturn]] void proceed(const Point &At);
  [[noreturn]] void finish(const Value &Returned);
  /// Forgets the active frame's variables that are dead at `At`.
  void prune(const Point &At);
  bool isFresh(const Storage &Memory) const { return Memory.Epoch == Now.Latest->Id; }

  // ---- Buffers

  int newBuffer();
  Val bufferNumber(int Buffer) { return B.add(BufferBase, Buffer); }
  /// Each level of a recursion has a full set of numbers of its own.
  Val calleeBufferBase() { return B.add(BufferBase, B.name(rt::BufferCount)); }
  Val task() { return B.name(rt::Task); }
  void swapBuffers(int Buffer, Val Other, int OtherClass);
  Storage *newStorage(Storage Memory) { return &Storages.emplace_back(std::move(Memory)); }
  /// By age, so that the code does not depend on addresses.
  std::vector<const Storage *> inOrder(const std::set<const Storage *> &Some) const;
  /// Settles which allocations are R vectors, which inputs may be overwritten, and which items of
  /// lists are steady.
  void settleBuffers();

  // ---- Reporting

  int siteOf(const Node &Code);
  /// `Code`, or the call in the root function that leads to it.
  const Node *anchorOf(const Node &Code) const;

  Program &Whole;
  const Point &Start;
  Observer &Values;
  const RegionOptions &Options;
  Region &Result;
  ir::Builder B;

  State Now;
  std::deque<Frame> Frames;
  int Active = 0;               ///< The frame whose code is being evaluated.
  std::map<int, Val> Positions; ///< How many iterations each `for` loop has begun.

  // Where the walk is. The first two stay in the user's code while the prelude runs.
  const Node *Current = nullptr;
  const Node *Expression = nullptr; ///< The whole expression of the statement.
  const Point *Statement = nullptr; ///< In the root function.
  Evaluated Operands;               ///< Of that statement.
  /// The outermost call in that statement that decides for itself when to evaluate its arguments.
  const Node *Enclosing = nullptr;

  /// Lazy values with guards that R would have run by now.
  std::vector<Value> Pending;
  const Node *EagerCall = nullptr; ///< Set while an argument is evaluated ahead of its time.
  bool MayForce = true;            ///< R would force a promise that is read here, and only once.
  bool MustCheckpoint = false;     ///< The statement has stored where the checkpoint can see.
  bool HasCheckpoints = true;      ///< The innermost loop takes one at its head.
  bool HasCalledOutside = false;   ///< A closure that a promise could redefine.
  bool IsInSerialLoop = false;     ///< The innermost loop is unlikely to become a kernel.
  bool IsInBranchOfLoop = false;
  bool MayInterrupt = true;
  bool IsOverwriting = false; ///< A store that no exit can undo is under way.
  int LoopDepth = 0;
  int LoopsEmitted = 0;
  int Steps = 0;

  std::vector<std::shared_ptr<const Elements>> Summed;
  /// The results of t(), each with the matrix in memory that it reads.
  std::map<std::shared_ptr<const Elements>, Value> Transposed;

  std::map<Place, int> InputNumbers;
  std::map<int, Value> InputValues;
  std::set<int> LentInputs; ///< Another variable may refer to these at run time.
  std::set<Place> Records;  ///< Variables whose lists are only ever seen field by field.
  /// For guesses at the fields of a list that has no sample: what the region has put under each
  /// name, and the samples of lists that it has taken apart.
  std::map<std::string, TypeProfile> FieldTypes;
  std::set<Place> Samples;
  std::vector<const ir::Op *> UnboxedStrings; ///< Each reads the elements of a character vector.
  std::map<std::vector<const Node *>, std::map<Key, Phi>> LoopForms;

  std::vector<Recursion *> Recursions;
  Val BufferBase;
  llvm::IntEqClasses BufferClasses; ///< Buffers that exchange memory.
  std::vector<std::pair<int, ir::Op *>> Allocations;

  /// An outermost loop of the R code, with all that is inside it.
  struct Nest {
    std::set<int> Written; ///< The buffers that it stores into.
    /// For each of the region's `Boxes` that it builds, the buffers that each slot may show.
    std::map<std::size_t, std::multimap<int, int>> Boxed;
  };
  std::vector<Nest> Nests;
  const Bindings *IterationStart = nullptr; ///< The variables at the head of the innermost loop.

private:
  int writeExit(const Checkpoint &Saved, const Value *Returned, const Bindings &Progress = {});
  Bindings progress() const;
  Speculation speculation(Assumption Assumed) const;

  std::deque<Checkpoint> Checkpoints;
  std::deque<Storage> Storages;
  std::vector<int> ReturnedBuffers;
};

} // namespace rcc
