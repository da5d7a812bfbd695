// Passes.h: the passes over a region's IR. Region.cpp gives their order.
#pragma once

#include "frontend/Region.h"
#include "frontend/ir/Builder.h"

namespace rcc {

struct PassContext {
  Region &Result;
  ir::Unit &Code;
  ir::Builder &B;
  const RegionOptions &Options;
  const Point &Start;
  bool IsExposed;       ///< R code may look at the frame.
  bool IsFinal = false; ///< No pass that adds guards is still to come.

  /// A copy of guard `Number` that does `Then` instead.
  int deriveGuard(int Number, Guard::Action Then, Speculation Assumed) const {
    Guard Copy = Result.Guards[Number];
    Copy.Then = Then;
    Copy.Assumed = Assumed;
    Result.Guards.push_back(std::move(Copy));
    return static_cast<int>(Result.Guards.size()) - 1;
  }
};

void dropJournal(PassContext &Context);
void removeIdleCommits(PassContext &Context);
void removeDeadCode(PassContext &Context);
void fuseLoops(PassContext &Context);
void narrowBuffers(PassContext &Context);
void betOnSmallIntegers(PassContext &Context);
void dropMissingTests(PassContext &Context);
void shortenChains(PassContext &Context);
void hoistGuards(PassContext &Context);
void flattenBranches(PassContext &Context);
void scanExtremes(PassContext &Context);
void gatherTerms(PassContext &Context);
void jamLoops(PassContext &Context);
void makeKernels(PassContext &Context);
void splitTails(PassContext &Context);
void deferGuards(PassContext &Context);
void removePolls(PassContext &Context);
void separateStorage(PassContext &Context);
void prefetch(PassContext &Context);
void explainScalarLoops(PassContext &Context);
void markIndependentLoops(PassContext &Context);
void collapseNests(PassContext &Context);
void spreadSums(PassContext &Context);

// ---- Starting again

/// Whether the region writes only memory of its own, and does nothing else that R could see.
bool canRestart(const PassContext &Context);
/// A guard that refutes `Assumed`, and leaves to the region's start.
int addRestart(PassContext &Context, Speculation Assumed);

// ---- Questions that several passes ask

/// Whether the body has no loop or call of a subroutine in it.
bool isInnermost(ir::Block &Body);
/// The array, or the variable, from which `Pointer` is reached.
const ir::Op *baseOf(const ir::Op *Pointer);
/// Whether `Value` is computed from something that `Body` loads from memory.
bool dependsOnLoad(const ir::Op &Value, const ir::Block &Body);
/// How far `Index` moves from one iteration of `Loop` to the next, if that is a constant.
std::optional<std::int64_t> strideOf(const ir::Op &Index, const ir::Op &Loop);
/// Whether it makes an entry in the undo journal.
inline bool remembers(const ir::Op &Each) {
  return Each.has(ir::flag::Journaled) && !Each.has(ir::flag::Draws);
}
inline bool marksIndependence(const ir::Op *Each) { return Each->Symbol == rt::Independent; }
/// Whether it is a call that no SIMD instruction or vector routine can stand in for.
bool isScalarCall(const ir::Op &Each);

/// Emits the ops that `Work` builds into `Home`, before position `Index`. Returns how many.
std::size_t insertOps(ir::Builder &B, ir::Block &Home, std::size_t Index,
                      llvm::function_ref<void()> Work);

} // namespace rcc
