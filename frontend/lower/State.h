// State.h: what lowering knows at one place in the R code: the variables, the calls and loops in
// progress, and what has yet to be computed.
#pragma once

#include "frontend/interface/Region.h"
#include "frontend/lower/Value.h"

namespace rcc {

class Join;

/// Names a variable. Frames from 0 up are calls; `-1 - scope` is an enclosing environment.
struct Key {
  enum Role : std::uint8_t {
    Variable,
    Sequence,
    Result,
    Visibility,
    Field,
    OtherFields,
    Enclosure, ///< The environment of the closure, if that is only known at run time.
    OwnFrame,  ///< The frame itself, if it is kept.
  };

  int Frame = 0;
  std::string Name;
  Role Is = Variable;
  int Loop = 0;           ///< The node whose sequence it holds.
  std::vector<Step> Path; ///< For a part of the variable.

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

/// A search for an S3 method, which NextMethod() can take up again.
struct Dispatch {
  std::string Generic;
  std::vector<std::string> Classes;  ///< Those that are yet to be tried.
  const Builtin *Row = nullptr;      ///< Of an internal generic.
  const Function *Closure = nullptr; ///< Any other generic.
  int Caller = 0;                    ///< The frame that it was called from.
};

/// What a callee can find out about its call.
struct Application {
  /// The name that the call gives each argument, and its formal.
  std::vector<std::pair<std::string, std::string>> Arguments;
  NameSet Doubtful; ///< Formals that `missing()` might look through.
  NameSet Early;    ///< Formals that may have been evaluated although R would not have.
  std::optional<Dispatch> Via;
  int Caller = 0;
  bool IsInlined = false; ///< It is never a native call, though it may be part of a recursion.
};

struct Frame {
  const Function *Code = nullptr;
  int Parent = -1; ///< The frame that an inner function was defined in.
  const Node *CallSite = nullptr;
  Join *Return = nullptr;
  NameSet Omitted;   ///< Formals that the call gave no argument for.
  Bindings Promises; ///< As the call made them. Where paths meet, one that is unforced is unbound.
  std::vector<LoopTargets> Loops;
  std::shared_ptr<const Application> Applied; ///< Null for the root.
};

/// Where the walk is. `Current` and `Expression` stay in the user's code while a prelude runs.
struct Cursor {
  const Node *Current = nullptr;
  const Node *Expression = nullptr; ///< The whole expression of the statement.
  const Point *Statement = nullptr; ///< In the root function.
  Evaluated Operands;               ///< Of that statement.
  /// The outermost call in that statement that decides for itself when to evaluate its arguments.
  const Node *Enclosing = nullptr;
  int Steps = 0; ///< The nodes that it has come to so far.
};

/// The loops around the code in hand.
struct LoopContext {
  int Depth = 0;
  std::map<int, Val> Positions; ///< How many iterations each `for` loop has begun.

  // Of the innermost.
  const Bindings *Head = nullptr; ///< The variables with which the iteration began.
  bool HasCheckpoints = true;     ///< It takes one at its head.
  bool IsSerial = false;          ///< It is unlikely to become a kernel.
  bool IsInBranch = false;
  std::optional<Value> Collected; ///< The references that it has stored, if it is an apply call.

  int Emitted = 0; ///< In the whole region so far.
};

/// What R would have computed by now and the IR has not, or the reverse.
struct Laziness {
  std::vector<Value> Pending;      ///< Lazy values with guards that R would have run by now.
  const Node *EagerCall = nullptr; ///< Set while an argument is evaluated ahead of its time.
  bool MayForce = true;            ///< R would force a promise that is read here, and only once.
  bool IsSure = true;              ///< R would force it, if perhaps at another time.
  const Node *Glanced =
      nullptr; ///< A call that is done with its operand before anything changes it.
  std::set<const Storage *> Borrowed; ///< The memory of such operands, which a store may change.
  bool HasCalledOutside = false;      ///< A closure that a promise could redefine.

  /// Their addresses are part of keys for Builder::remember(), so they must not be used again.
  std::vector<std::shared_ptr<const Elements>> Remembered;
  std::map<const ir::Op *, Value> Selected; ///< The positions in each mask, by their count.
  /// The results of t(), each with the matrix in memory that it reads.
  std::map<std::shared_ptr<const Elements>, Value> Transposed;
};

/// What the stores of the statement in hand mean for its exits.
struct StoreContext {
  bool MustCheckpoint = false; ///< It has stored where the checkpoint can see.
  bool MayInterrupt = true;
  bool IsOverwriting = false; ///< A store that no exit can undo is under way.
};

} // namespace rcc
