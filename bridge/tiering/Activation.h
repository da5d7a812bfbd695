// Activation.h: runs compiled code in one frame, from some point to the end of a call or a region.
#pragma once

#include "bridge/profile/Inputs.h"

namespace rcc {

class Activation {
public:
  enum Outcome : std::uint8_t {
    Returned, ///< `Result` is the function's value. It is not protected.
    Stopped,  ///< The region has ended.
    /// R would do better. At the start nothing that it could notice has happened.
    DeclinedAtStart,
    /// The same at the head of the region's loop. `Result` is what a `for` loop has yet to visit.
    DeclinedAtHead,
  };

  Activation(CompiledFunction &Code, const Scopes &Around, SEXP Environment);
  ~Activation();
  Activation(const Activation &) = delete;
  Activation &operator=(const Activation &) = delete;

  /// Runs the statement `Region` of an open program, or else the whole body.
  Outcome run(const Node *Region, bool MayDecline);

  SEXP Result = nullptr;
  std::shared_ptr<Version> Entered; ///< The version that it began with, if it may decline.
  std::optional<Refusal> WhyDeclined;

private:
  enum class Next : std::uint8_t { Fast, FastAfterR, General };

  const Point &point(int Number) const { return Code->function().Points[Number]; }
  bool isSerial() const { return AvoidsKernels || !Owner.Options.IsParallel; }
  Outcome decline(Outcome Where, std::string Reason);
  std::string whyNotBegin(bool NamesHold, bool HasLoops);
  bool isLosing();
  bool resolveAgain();
  bool fits(const Version &Candidate);
  std::shared_ptr<Version> choose();
  std::shared_ptr<Version> compile();
  std::map<const Node *, ResultProfile> expectedResults() const;
  void discard(const std::shared_ptr<Version> &Old, int Start);
  void noteFailure(const std::shared_ptr<Version> &Failed, int Number, int Start);
  bool isInVain(const Guard &Way) const;
  Next runFast(const std::shared_ptr<Version> &Chosen);
  static bool force(const Snapshot &Promise, bool MustBeHarmless);
  void runGeneral(bool MayHandOver);
  bool hasIterationsLeft(const Node &Loop) const;
  SEXP iterationsLeft(const Node &Loop) const;

  CompiledFunction *Code;
  Session &Owner;
  Scopes Around;
  CallFrame Frame;
  int At = 0; ///< The number of the point to go on from.
  llvm::SmallVector<Snapshot, 8> Snapshots;
  bool IsLosing = false;
  bool AvoidsKernels = false; ///< One has been abandoned in this call.
};

} // namespace rcc
