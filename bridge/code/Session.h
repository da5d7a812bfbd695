// Session.h: the native code of one function, and the record of what ran in its latest call.
#pragma once

#include "bridge/code/Dependencies.h"
#include "bridge/code/RandomFailures.h"
#include "bridge/compiler/Compiler.h"
#include "frontend/interface/Region.h"
#include "runtime/Sampler.h"

#include "llvm/ADT/DenseMap.h"

namespace rcc {

struct Settings {
  bool IsStrict = false;
  bool IsParallel = true;
  bool IsEager = false; ///< `when = "now"`
  bool IsBlock = false; ///< As Program::isBlock().
  MathMode Math = MathMode::Exact;
  SEXP Callbacks = R_NilValue;          ///< Prototypes, by the names of functions.
  std::shared_ptr<const Target> Device; ///< Null for the CPU.

  /// The prototype for functions of this name, or null. For use inside callR().
  SEXP declaration(std::string_view Name) const;
  /// Scope 0, for a run in `Frame`.
  SEXP scopeAround(SEXP Frame) const { return IsBlock ? Frame : parentOf(Frame); }
};

/// A region, specialised to the inputs that it lists.
struct Version {
  Version(Region Plan, const Resolution &Names);
  void attach(std::unique_ptr<LoadedModule> Code);
  bool usesDevice(const Settings &Options) const;

  Region Plan;
  const sampler::Tag FirstTag = sampler::reserve(Plan.Tags.size() + 1);
  bool IsSerial = false;           ///< It was made without kernels.
  std::set<Speculation> Blacklist; ///< When it was made.
  std::shared_ptr<Build> Pending;  ///< Until its code has arrived.
  std::shared_ptr<LoadedModule> Module;
  std::shared_ptr<DeviceModule> OnDevice; ///< If its kernels go to a device.
  int (*Run)(const rcc_slot *In, rcc_slot *Out) = nullptr;
  std::vector<SEXP> Symbols;                  ///< For each input.
  std::vector<std::pair<int, SEXP>> Assigned; ///< The scope and the name of each such variable.
  /// For generic operations and targets. That of an `.Internal()` is its name.
  llvm::DenseMap<const Builtin *, SEXP> FunctionOfRow;
  std::vector<unsigned> Failures;     ///< For each guard.
  std::optional<Dependencies> Relied; ///< If it makes callbacks.
  /// If the compiler's process gave no reply: when to ask it again.
  std::optional<std::chrono::steady_clock::time_point> Expires;
  RandomFailures Chaos;
  std::vector<TypeProfile *> Types; ///< For each of its bets.
  std::int64_t Profiled = 0;        ///< Objects whose type it lacks, and could have had.
  bool IsBaseline = false;          ///< Its code was made quickly, to try out its guesses.
  const Node *Surprise = nullptr;   ///< Where it last met a type or a shape that made it stale.
  bool HasNews = false;             ///< Its latest run has found out what no other had.
  /// On the running clock. Until then it is not replaced, so that it may learn more.
  std::optional<double> TrialEnds;
  bool IsStale = false; ///< Something has been learnt that a new version would use.

  // What happened in the call numbered `Call`.
  unsigned Call = 0;
  std::vector<unsigned char> Reached;
  std::map<int, unsigned> GuardsFailed;
  std::vector<unsigned char> CalledBack, Operated;

  bool isProvisional() const { return IsBaseline || IsStale; }
  bool hasRun(const ReportedLoop &Loop) const {
    return Loop.Outermost && (*Loop.Outermost < 0 || Reached[*Loop.Outermost] != 0);
  }
};

/// The function, under one resolution of the names that it calls.
class CompiledFunction {
public:
  CompiledFunction(Session &Owner, Program::Kind Mode, Scopes &Found, SEXP Frame);
  CompiledFunction(const CompiledFunction &) = delete;
  CompiledFunction &operator=(const CompiledFunction &) = delete;

  const Function &function() const { return Whole.root(); }

  Session &Owner;
  Resolution Names;
  Program Whole;
  std::vector<std::vector<std::shared_ptr<Version>>> Versions; ///< For each point.
  NameSet Changing; ///< As the latest plan has found them.
  std::set<Speculation> Blacklist;
  std::vector<std::optional<ResultProfile>> Results; ///< For each node that is a callback.
  std::map<TypeSite, TypeProfile> Types;
  std::map<TypeSite, TypeProfile> Guessed; ///< By the latest plan that had a guess.
  std::map<TypeSite, ShapeProfile> Shapes;
};

class Session {
public:
  /// `Literal` is the tree of `Formals` and `Source`. These, and the cell `Kept`, must outlive it.
  Session(Settings Options, const Node &Literal, SEXP Formals, SEXP Source, SEXP SourceReference,
          SEXP Kept)
      : Options(std::move(Options)), Literal(Literal), Formals(Formals), Source(Source),
        SourceReference(SourceReference), Kept(Kept) {}

  /// While one exists, no compiled code is dropped.
  class Use {
  public:
    explicit Use(Session &Owner) : Owner(Owner) { ++Owner.Uses; }
    ~Use() { --Owner.Uses; }
    Use(const Use &) = delete;
    Use &operator=(const Use &) = delete;

  private:
    Session &Owner;
  };

  /// Protects `Object` for as long as the compiled code lasts.
  SEXP keep(SEXP Object);
  /// One object for all the closures that have these formals and this body.
  SEXP codeOf(SEXP TheirFormals, SEXP TheirBody);

  /// The form that fits the environment `Found[0]`, or null. Fills in the other scopes.
  CompiledFunction *find(Program::Kind Mode, Scopes &Found, SEXP Frame, bool TrustsSyntax);
  /// Makes that form.
  CompiledFunction &resolve(Program::Kind Mode, Scopes &Found, SEXP Frame);
  /// False once so many forms have been made that one call must be making them without end.
  bool mayResolveAgain() const;

  llvm::ArrayRef<std::unique_ptr<CompiledFunction>> functions() const { return Functions; }

  /// Starts the record of a call from outside, and drops code that has piled up.
  void beginCall();
  void record(const CompiledFunction &Function, const std::shared_ptr<Version> &Ran);

  const Settings Options;
  const Node &Literal;
  const SEXP Formals, Source, SourceReference;
  /// Why native code last refused a node; with `true`, the rest of the function from there.
  std::map<std::pair<int, bool>, Refusal> Refusals;

  bool TakesObjects = false; ///< An argument has had a class.

  // The latest call from outside.
  unsigned Call = 0;
  bool IsTurnedOff = false;
  std::vector<std::pair<const CompiledFunction *, std::shared_ptr<Version>>> VersionsRun;

private:
  SEXP Kept;
  std::map<std::pair<SEXP, SEXP>, SEXP> Codes;
  std::vector<std::unique_ptr<CompiledFunction>> Functions;
  int Uses = 0;
};

} // namespace rcc
