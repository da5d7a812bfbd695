// NativeRun.h: one run of a fast version.
#pragma once

#include "bridge/classes/Overrides.h"
#include "bridge/execute/Generator.h"
#include "bridge/execute/Outputs.h"
#include "bridge/execute/Strings.h"
#include "bridge/r/Kept.h"
#include "bridge/r/Shield.h"
#include "runtime/Task.h"

namespace rcc {

class Callbacks;
class Cells;
class DeviceCall;

/// Runs `Work` as R evaluates the subscript of `x[subscript] <- NULL`. Only then does R count the
/// references of the operands that wait on the stack of its byte code.
void duringAssignment(llvm::function_ref<void()> Work);

class NativeRun final : public Embedder {
public:
  NativeRun(CallFrame &Frame, const Scopes &Around);
  ~NativeRun();

  struct Outcome {
    int Guard;
    SEXP Result;                 ///< Null unless the function returned. It is not protected.
    std::int64_t Iterations = 0; ///< If its loop counts them.
  };

  /// Runs `Code`, and leaves the frame as it was at the exit's checkpoint. R meets an interrupt
  /// only after that.
  Outcome run(Version &Code, llvm::MutableArrayRef<Snapshot> Given);

  static NativeRun &of(rcc_task &Running) {
    return *static_cast<NativeRun *>(static_cast<Task &>(Running).Host);
  }

  Buffer allocate(rcc_type Type, rcc_index Length) override;
  void release(void *Object) override;
  void restore(rcc_reference *Element, rcc_reference Old) override;
  bool poll() override;

  /// Runs R code. False if it jumped; the jump goes on once the region has been left.
  bool attempt(llvm::function_ref<void()> Work);

  /// The same for work that may well fail. R is not told of its error.
  bool attemptQuietly(llvm::function_ref<void()> Work);

  /// Builds objects while the region goes on. They must be kept.
  OutputReader readerOf(const rcc_slot *Slots) const;

  /// If so, the region should be left, which lets R free the objects that are no longer needed.
  bool keepsMany(std::int64_t Patience = 1) const;

  /// See rcc_catch().
  void noteHandlers(bool Begins);

  /// Of a copy that R would not have made.
  void noteCopy(std::int64_t Elements);
  /// The elements copied so, less those of a few first copies.
  std::int64_t excessCopies() const;
  /// Has the region leave at its next poll, if it has copied too much.
  void weighCopies();

  /// Whether `Function` is that one, of this run's frame and environments.
  bool isTarget(SEXP Function, const CallTarget &Wanted) const;

  /// The R vector of the buffer that holds the value in `Slot`; null if there is none.
  SEXP vectorOf(const rcc_slot &Slot) const;
  bool isBuffer(SEXP Vector) const;
  /// Whether more than one variable or object of R's refers to one of the buffers.
  bool hasSharedBuffer() const;

  Version *Running = nullptr;
  Callbacks *Calls = nullptr;
  Shield Cover;
  std::optional<std::size_t> Progress; ///< Which of the region's the exit has written.
  Generator Random;
  /// The first lasts until the region is left, and the second until a loop releases it. The third
  /// is what that release is to spare.
  KeptObjects Kept, Made, Survivors;
  bool HasLostSurvivor = false;
  std::map<std::pair<std::uint64_t, rcc_index>, rcc_reference> Constants; ///< By bits and type.
  Strings Texts;
  classes::Overrides Methods;
  llvm::MutableArrayRef<Snapshot> Inputs;
  std::int64_t Epoch = 0; ///< Counts the times that the user's R code has run.
  std::unique_ptr<Cells> Variables;
  llvm::DenseSet<SEXP> OpenFrames;
  llvm::DenseMap<std::pair<SEXP, rcc_index>, bool> Closures; ///< Whether each has a shape.
  /// The object that has lost a bet on its shape, and that bet.
  SEXP Stranger = nullptr;
  rcc_index StrangerAt = 0;
  CallFrame &Frame;
  const Scopes &Around;

private:
  void countStackReferences();
  int protectInputs() const;
  void passInputs(rcc_slot *Slots);
  int runOnDevice(const DeviceCall &Away, const Version &Code,
                  llvm::MutableArrayRef<rcc_slot> Slots);
  bool isOnlyOffered(std::size_t Input) const;
  SEXP leave(const Exit &Way, OutputReader Reader);
  void emptyOldRecords(SEXP Result) const;
  void learnShape();
  SEXP readProgress(OutputReader Reader);
  void exchangeProgress(SEXP Values) const;

  const Region *Plan = nullptr;
  Task *Work = nullptr;
  SEXP Allocated = nullptr; ///< A protected cell, followed by the vectors that buffers hold.
  PostponedJump Jump;
  std::int64_t Copied = 0, LongestCopy = 0;
  int Handlers = 0, PollsPutOff = 0;
  bool IsInterrupted = false, IsCalledOff = false;
};

} // namespace rcc
