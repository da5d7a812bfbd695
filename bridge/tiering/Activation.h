// Activation.h: one attempt to run native code from a site.
//
// It finds the version that fits the frame, or has one made if the policy allows that, and runs it
// to an exit. It also tells the policy what came of it.
#pragma once

#include "bridge/profile/Inputs.h"
#include "bridge/tiering/Body.h"

namespace rcc {

struct Attempt {
  bool HasRun = false; ///< If not, nothing that R could notice has happened.
  bool HasProgressed = false;
  SEXP Result = nullptr;      ///< The function's value, if it has returned. It is not protected.
  bool IsFinished = false;    ///< It has got to the end of the site.
  Position Resume;            ///< Otherwise.
  bool IsDeoptimised = false; ///< Byte code has to get past the statement `FailedAt`.
  int FailedAt = -1;
};

class Activation final : Interpreter {
public:
  /// `Expected` is how long byte code would take for what the site is about to do. An attempt that
  /// `IsSpeculative` comes to nothing, unless the front end finds that to be plainly long.
  Activation(Site &From, CallFrame &Frame, Seconds Expected, bool IsSpeculative);
  Activation(const Activation &) = delete;
  Activation &operator=(const Activation &) = delete;

  Attempt run();

private:
  SEXP byteCodeOf(const Node &Callback) override;
  bool wantsControlBack(std::int64_t Iterations, std::int64_t Copied) override;

  bool isOfFunction() const { return From.Is == Site::Function || From.Is == Site::Tail; }
  bool isSerial() const { return Frame.AvoidsKernels || !Native.Options.IsParallel; }
  Seconds budget();
  Overhead::Account account() const;
  bool wait();
  bool refuse(Refusal Refused);
  bool refuse(Reason Why);
  bool resolve();
  bool locate();
  bool fits(const Version &Candidate);
  bool choose();
  bool chooseStale();
  void promote();
  void retire();
  void adopt(Region Plan, std::set<Speculation> Blacklist);
  Seconds step() const;
  bool isPlanPremature();
  bool plan();
  bool isWorthWaiting(Seconds Step) const;
  bool hasProspects(Seconds Step);
  bool build();
  void load();
  bool runVersion();
  void noteWork(const Guard &Way, std::int64_t Begun, std::int64_t Iterations, Seconds Time);
  bool noteFailure(int Number, double Work);

  Site &From;
  Session &Native;
  const Session::Use Running;
  CallFrame &Frame;
  Seconds Expected;
  bool IsSpeculative, IsWaiting = false;
  Scopes Around;
  CompiledFunction *Code = nullptr;
  const Point *Start = nullptr, *Stop = nullptr;
  std::shared_ptr<Version> Chosen;
  llvm::SmallVector<Snapshot, 40> Snapshots;
  Seconds Began = 0; ///< The run of the version.
  Seconds Granted = 0;
  Attempt Outcome;
};

} // namespace rcc
