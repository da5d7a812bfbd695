// Lowering.h: the state of the walk that turns R into IR.
//
// Lowering evaluates the R code symbolically, once. A variable holds a Value; a call of a closure
// is evaluated in a new frame; a loop is evaluated until the forms of its variables settle. What
// cannot be expressed is not an error: that path ends in an exit to R.
//
// The invariant that makes exits right: between a checkpoint and any guard that leaves to it,
// nothing has happened that R could see and that is not in a journal.
#pragma once

#include "frontend/lower/Buffers.h"
#include "frontend/lower/InputTable.h"
#include "frontend/lower/State.h"

namespace rcc {

class Phi;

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

/// What one part of a region tells of the parts that are lowered after it.
struct Findings {
  /// For how long each list of the root function stays in the frame; see Filling.h.
  enum Filling : std::uint8_t { Never, UntilReplaced, Always };
  std::map<std::string, Filling> Fillings;
  /// What the region has put under each name, and what the lists in its frame have there.
  std::map<std::string, ListProfile::Part> Stored;
  std::optional<std::map<std::string, ListProfile::Part>> Found;
  std::map<std::string, ListProfile::Part> Sampled; ///< The same for the variables of environments.
  std::map<const ir::Op *, int> Made; ///< Each new environment, with the checkpoint before it.
  std::map<Key, const Node *> NamedAppends; ///< The `c()` by which a variable's names grow.
  HeapProfile Lists;                        ///< Of those that it makes.
  std::map<std::vector<const Node *>, std::map<Key, Phi>> LoopForms;
};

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
  /// Has the current node's guards from `First` on stand for `Assumed`, unless they stand for more.
  void attribute(std::size_t First, Assumption Assumed);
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
  bool isRepeated() const {
    return Loop.Depth > 0 || !isAtRoot() || Whole.root().CallsItself || Options.IsFrequent ||
           (Options.IsBrief && Loop.Emitted > 0);
  }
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

  // ---- Reporting

  int siteOf(const Node &Code);
  /// `Code`, or the call in the root function that leads to it.
  const Node *anchorOf(const Node &Code) const;

  /// Throws once lowering has gone on for too long, or too deep for the stack.
  void takeStep();

  Val task() { return B.name(rt::Task); }

  Program &Whole;
  const Point &Start;
  const RegionOptions &Options;
  Region &Result;
  ir::Builder B;

  // Where it is.
  State Now;
  std::deque<Frame> Frames;
  int Active = 0; ///< The frame whose code is being evaluated.
  std::vector<Recursion *> Recursions;
  Cursor Walk;
  LoopContext Loop;
  Laziness Lazy;
  StoreContext Storing;

  // What it has learnt.
  InputTable Inputs;
  Buffers Memory;
  Findings Seen;

private:
  int writeExit(const Checkpoint &Saved, const Value *Returned, const Bindings &Progress = {});
  /// The only way in which portable code fails: it shows nothing, and R starts again.
  int exitToStart();
  Bindings progress() const;
  Speculation speculation(Assumption Assumed) const;

  std::deque<Checkpoint> Checkpoints;
};

} // namespace rcc
