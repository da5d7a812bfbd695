// Interpreter.h: runs a function on symbolic arguments, along all its paths.
//
// A call of a helper is followed, with the arguments and the heap that it has at that place. A
// helper that is recursive, deep or costly is replaced by its summary. Each function has a budget
// in proportion to its size: past the first part of that, paths are no longer kept apart, and past
// the second, nothing is claimed. So the time for a program grows with its size.
#pragma once

#include "analysis/interpret/FlowGraph.h"
#include "analysis/interpret/State.h"

namespace rcc::analysis {

/// What is kept of a function once it has been interpreted.
struct Finding {
  std::unique_ptr<FlowGraph> Graph;
  Summary Found;
  bool IsComplete = false; ///< If not, the summary fits any function.
  std::int64_t Cost = 0;   ///< In steps, with the calls that were followed.
  unsigned Height = 0;     ///< How deeply they were nested.
};

using Findings = llvm::DenseMap<const Definition *, Finding>;

/// A state, and the value of an instruction or a call in it.
struct Outcome {
  State Now;
  const Term *Value;
};

using Outcomes = llvm::SmallVector<Outcome, 1>;

class Interpreter {
public:
  Interpreter(const Program &Whole, const Findings &Known, const Definition &Root);

  /// `ArgumentList` is the parameter that .External fills, if any. False if the budget ran out.
  bool run(std::optional<unsigned> ArgumentList = std::nullopt);

  /// The ways in which a call of the function returns.
  Outcomes follow(const FlowGraph &Graph, const llvm::Function &Code, State Caller,
                  llvm::ArrayRef<const Term *> Arguments);
  Outcomes call(State Now, const llvm::CallBase &Site, const Term *Callee,
                llvm::ArrayRef<const Term *> Arguments);

  bool isCareful() const { return Shared.Steps < CarefulSteps; }
  bool isSpent() const { return Shared.Steps > MostSteps; }

  World Shared;
  unsigned Depth = 0, Height = 0;

private:
  Outcomes callDefined(State Now, const llvm::CallBase &Site, const Definition &Callee,
                       llvm::ArrayRef<const Term *> Arguments);
  void summarize(const Outcomes &Returns);

  const Findings &Known;
  const Definition &Root;
  std::int64_t CarefulSteps, MostSteps;
};

} // namespace rcc::analysis
