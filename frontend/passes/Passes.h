// Passes.h: the passes over a region's IR. Pipeline.cpp gives their order.
#pragma once

#include "frontend/ir/RegionIR.h"

namespace rcc {

void dropJournal(RegionIR &IR);
void removeIdleCommits(RegionIR &IR);
void removeDeadCode(RegionIR &IR);
/// The same, where no later pass puts a guard in front of a loop.
void removeDeadExits(RegionIR &IR);
void fuseLoops(RegionIR &IR);
void countWhileLoops(RegionIR &IR);
void narrowBuffers(RegionIR &IR);
void betOnSmallIntegers(RegionIR &IR);
void dropMissingTests(RegionIR &IR);
void shortenChains(RegionIR &IR);
void hoistGuards(RegionIR &IR);
void hoistInvariants(RegionIR &IR);
void betOnWholeOffsets(RegionIR &IR);
void flattenBranches(RegionIR &IR);
void drawAhead(RegionIR &IR);
void scanExtremes(RegionIR &IR);
void gatherTerms(RegionIR &IR);
void jamLoops(RegionIR &IR);
void interchangeLoops(RegionIR &IR);
void formWavefronts(RegionIR &IR);
void makeKernels(RegionIR &IR);
void transposeStorage(RegionIR &IR);
void splitTails(RegionIR &IR);
void deferGuards(RegionIR &IR);
void removePolls(RegionIR &IR);
void separateStorage(RegionIR &IR);
void explainScalarLoops(RegionIR &IR);
void markIndependentLoops(RegionIR &IR);
void collapseNests(RegionIR &IR);
void spreadSums(RegionIR &IR);
void speculateBlocks(RegionIR &IR);
void countIterations(RegionIR &IR);
void tagStatements(RegionIR &IR);
void failAtRandom(RegionIR &IR);
void checkPortable(RegionIR &IR);

// ---- New guards

/// Whether it may have an effect that running the region again would repeat.
bool usesR(const ir::Op &Each);

/// A copy of guard `Number` that does `Then` instead.
int deriveGuard(Region &Result, int Number, Guard::Action Then, Speculation Assumed);
/// Whether the region writes only memory of its own, and does nothing else that R could see.
bool canRestart(const RegionIR &IR);
/// A guard that refutes `Assumed`, and leaves to the region's start.
int addRestart(RegionIR &IR, Speculation Assumed);

// ---- Questions that several passes ask

/// Whether the body has no loop or call of a subroutine in it.
bool isInnermost(ir::Block &Body);
/// The array, or the variable, from which `Pointer` is reached.
const ir::Op *baseOf(const ir::Op *Pointer);
/// Whether `Value` is computed from something that `Body` loads from memory.
bool dependsOnLoad(const ir::Op &Value, const ir::Block &Body);
/// How far `Index` moves from one iteration of `Loop` to the next, if that is a constant.
std::optional<std::int64_t> strideOf(const ir::Op &Index, const ir::Op &Loop);
/// Whether a condition is about the order of whole numbers, and so may bound a subscript.
bool comparesIndices(const ir::Op &Condition, bool OrEquates = false);
/// Whether it makes an entry in the undo journal.
inline bool remembers(const ir::Op &Each) {
  return Each.has(ir::flag::Journaled) && !Each.has(ir::flag::Draws | ir::flag::MakesRoot);
}
inline bool marksIndependence(const ir::Op *Each) { return Each->Symbol == rt::Independent; }
/// Whether it has an effect other than on its own memory and journals.
bool callsHost(ir::Block &Body);
/// Whether it is a call that no SIMD instruction or vector routine can stand in for.
bool isScalarCall(const ir::Op &Each);

/// Emits the ops that `Work` builds into `Home`, before position `Index`. Returns how many.
std::size_t insertOps(ir::Builder &B, ir::Block &Home, std::size_t Index,
                      llvm::function_ref<void()> Work);

} // namespace rcc
