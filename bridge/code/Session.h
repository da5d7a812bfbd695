// Session.h: all that has been compiled for one function that jit() returned.
#pragma once

#include "bridge/code/Dependencies.h"
#include "bridge/code/Profit.h"
#include "bridge/code/RandomFailures.h"
#include "frontend/interface/Region.h"
#include "runtime/Loader.h"

namespace rcc {

class DeviceModule;
struct Target;

struct Settings {
  bool IsStrict = false;
  bool IsParallel = true;
  MathMode Math = MathMode::Exact;
  SEXP Callbacks = R_NilValue;          ///< Prototypes, by the names of functions.
  std::shared_ptr<const Target> Device; ///< Null for the CPU.
};

/// A fast version: a region, compiled for the inputs that it lists.
struct Version {
  Version(Region Plan, const Resolution &Names);
  /// Gives it its code, which is the function at `Position` among those of `Code`.
  void attach(std::shared_ptr<LoadedModule> Code, std::size_t Position);

  Region Plan;
  bool IsSerial = false;           ///< It was made without kernels.
  int Stop = -1;                   ///< The point at which its region ends.
  std::set<Speculation> Blacklist; ///< When it was made.
  std::shared_ptr<LoadedModule> Module;
  std::shared_ptr<DeviceModule> OnDevice; ///< If its kernels go to a device.
  int (*Run)(const rcc_slot *In, rcc_slot *Out) = nullptr;
  std::vector<SEXP> Symbols;          ///< For each input.
  std::vector<unsigned> Failures;     ///< For each guard.
  Profit::Duration Time{};            ///< Of all its runs.
  std::optional<Dependencies> Relied; ///< If it makes callbacks.
  /// If the compiler's process gave no reply: when to ask it again.
  std::optional<std::chrono::steady_clock::time_point> Expires;
  int FailurePeriod = 0; ///< As in RegionOptions.
  RandomFailures Chaos;
  Profit Gains; ///< Of the calls and regions that began with it.

  // What happened in the call numbered `Call`.
  unsigned Call = 0;
  std::vector<unsigned char> Reached;
  std::map<int, unsigned> GuardsFailed;
  std::vector<unsigned char> CalledBack;

  bool hasRun(const Site &Loop) const {
    return Loop.Outermost && (*Loop.Outermost < 0 || Reached[*Loop.Outermost] != 0);
  }
};

/// One function, under one resolution of the names that it calls.
class CompiledFunction {
public:
  CompiledFunction(Session &Owner, SEXP Code, Program::Kind Mode, SEXP Environment, SEXP Frame);
  ~CompiledFunction();
  CompiledFunction(const CompiledFunction &) = delete;
  CompiledFunction &operator=(const CompiledFunction &) = delete;

  const Function &function() const { return Whole.root(); }

  Session &Owner;
  SEXP Source; ///< Its formals and body, as Session::codeOf() pairs them.
  Resolution Names;
  Program Whole;
  std::vector<std::vector<std::shared_ptr<Version>>> Versions; ///< For each point.
  std::set<Speculation> Blacklist;
  std::optional<Refusal> WhyNotWhole; ///< It can be compiled whole, but regions would do better.
  SEXP Pointer = nullptr; ///< To this, for calls that R holds. It keeps the session alive.
  SEXP StandIn = nullptr; ///< The body of a closure that runs this.
  SEXP Calls = nullptr;   ///< For each node, the call that the general version evaluates.
  // For each node that is a callback:
  SEXP ByteCode = nullptr;
  std::vector<std::optional<ResultProfile>> Results;
  std::vector<bool> WasTakenWhole; ///< For each node: the general version has had R evaluate it.

  // What happened in the call numbered `Call`.
  unsigned Call = 0;
  std::vector<bool> RanGeneral; ///< For each point.
  const Node *Anchor = nullptr; ///< For a callee, the call in the jitted function that led here.
};

/// How one region of the jitted function has fared.
struct RegionRecord {
  std::shared_ptr<Version> Entered; ///< What it last began with in this call.
  const Node *Statement = nullptr;
  std::optional<Refusal> WhyDeclined;
  unsigned Call = 0;      ///< The latest in which it was reached.
  bool IsRefused = false; ///< For the rest of that call.
};

class Session {
public:
  /// The session lives as long as `Handle`, and so does `Kept`, a cell with the original function.
  Session(Settings Options, SEXP Handle, SEXP Kept)
      : Options(std::move(Options)), Handle(Handle), Kept(Kept) {}

  /// While one exists, no compiled code is dropped, and a call of the function is no new call.
  class Use {
  public:
    explicit Use(Session &Owner) : Owner(Owner) { ++Owner.Depth; }
    ~Use() { --Owner.Depth; }
    Use(const Use &) = delete;
    Use &operator=(const Use &) = delete;

  private:
    Session &Owner;
  };

  SEXP original() const { return CAR(Kept); }

  /// Protects `Object` for as long as the compiled code lasts.
  SEXP keep(SEXP Object);
  /// One object for all the closures that have these formals and this body.
  SEXP codeOf(SEXP Closure);

  /// The compiled form of `Code` in the environment `Found[0]`. Fills in the other scopes.
  /// `Frame` is null for a preview.
  CompiledFunction &resolve(SEXP Code, Program::Kind Mode, Scopes &Found, SEXP Frame);
  /// False once so many forms have been made that one call must be making them without end.
  bool mayResolveAgain() const;

  RegionRecord &region(int Number);

  /// Starts the record of a call from outside, and drops code that has piled up.
  void beginCall();
  void record(CompiledFunction &Function);
  void record(CompiledFunction &Function, const std::shared_ptr<Version> &Ran);

  const Settings Options;
  const SEXP Handle;
  int Depth = 0;              ///< Uses in progress.
  bool WasVisible = true;     ///< The result of the latest activation.
  unsigned TimesTooLarge = 0; ///< Regions that got no fast version for their size.
  const Node *Anchor = nullptr;

  // The latest call from outside.
  unsigned Call = 0;
  CompiledFunction *Root = nullptr;
  std::optional<Refusal> Interpreted;
  bool IsTurnedOff = false;
  std::map<int, RegionRecord> Regions;
  std::vector<CompiledFunction *> FunctionsRun;
  std::vector<std::pair<CompiledFunction *, std::shared_ptr<Version>>> VersionsRun;

private:
  SEXP Kept;
  std::map<std::pair<SEXP, SEXP>, SEXP> Codes;
  std::multimap<std::pair<SEXP, Program::Kind>, std::unique_ptr<CompiledFunction>> Functions;
  std::size_t Superseded = 0;
};

} // namespace rcc
