// Body.h: all that is known of one function's code, under one set of options.
//
// It belongs to no closure: those with the same formals and body share it, whatever their
// environments. It holds the sites, the byte code that calls them, and the session with the
// native code. Unless they say otherwise, its functions are for use inside callR().
#pragma once

#include "bridge/code/Session.h"
#include "bridge/tiering/Outline.h"
#include "bridge/tiering/Site.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SetVector.h"

namespace rcc {

/// Names a piece of a function's byte code. Instrument.cpp shows what each looks like.
struct UnitKey {
  enum Kind : std::uint8_t {
    Whole,
    CountedLoop,
    PlainLoop,
    OneIteration,
    RestOfIteration,
    Statement,  ///< One that is outside all loops.
    Expression, ///< Without a hook for itself.
  };

  Kind Is;
  int At;
  std::vector<int> Operands; ///< The nodes whose values are handed over.

  auto operator<=>(const UnitKey &) const = default;
};

struct Unit {
  SEXP Cell = nullptr; ///< Holds the code, or NULL if that has yet to be made.
  std::vector<const Hook *> Hooks;
};

class Body {
public:
  /// `Options` is the list that jit() makes. The handle of the result must be protected at once.
  static Body &of(SEXP Formals, SEXP Source, SEXP Options, SEXP SourceReference);

  static const llvm::SetVector<const Body *> &all() { return Living; }

  Body(SEXP Formals, SEXP Source, SEXP Options, SEXP SourceReference, SEXP Handle, SEXP Roots);
  ~Body();
  Body(const Body &) = delete;
  Body &operator=(const Body &) = delete;

  bool isEager() const { return Native.Options.IsEager; }
  bool hasDeclarations() const { return Rf_xlength(Native.Options.Callbacks) > 0; }

  /// Gives the cell that holds it.
  SEXP keep(SEXP Object);

  /// Whether some site has native code that has not lost.
  bool hasNativeCode() const;

  Site &function() { return *Entry; }
  Site &site(Site::Kind Is, const Node &At);
  Redirection &redirection(Redirection::Kind Is, const Node &At);
  Hook &check(const Node &At);
  SEXP gateOf(Hook &Caller);
  SEXP tickGateOf(Site &Loop);
  SEXP markerOf(const Node &Statement);
  sampler::Tag tagOf(const Node &N) const { return FirstTag + N.Id; }

  /// False if the syntax that hooks are written in is redefined, or if it calls browser().
  bool mayBeRewritten() const { return !HasBrowser && !HasOwnSyntax; }

  /// Whether R would have no byte code for it. The two do not agree in all their warnings.
  bool isInterpreted() const { return !WasCompiled && !Code.hasLoop() && isYoung(); }
  bool isYoung() const { return Calls < tuning::CallsBeforeByteCode; }
  /// Tells it of a call of a closure with the body `Plain`.
  void noticeCall(SEXP Plain, SEXP Environment);
  /// Whether R's compiler would make other code for a closure of this environment than the latest.
  bool noticeRedefinitions(SEXP Environment);

  /// What R is to run for a call in `Frame`. `Plain` is the closure's own body, perhaps byte code.
  SEXP wholeCode(SEXP Plain, SEXP Frame, bool MaySpeculate);
  /// Whether that is R's own byte code for it, as it will stay.
  bool isPlain(SEXP Code) const;
  /// These make the code if need be. It must be protected while it runs.
  SEXP code(UnitKey::Kind Is, const Node &At, SEXP Frame, SEXP Operands = R_NilValue);
  SEXP usualCode(Site &Caller, SEXP Frame);

  /// Once idle hooks have cost as much as byte code without them does, they are taken out.
  void waste(Seconds Time);
  void addMarkers(Site &Slow);
  Seconds byteCompilation() const;

  const SEXP Options;
  SEXP CalleeOptions = nullptr; ///< What `strict` has accepted is not refused further down.
  const SEXP Handle;            ///< It lives as long as this.
  const Outline Code;
  const sampler::Tag FirstTag = sampler::reserve(Code.size());
  std::string Name; ///< By which it was first called.
  /// The latest call from outside, on the sampler's clock.
  struct {
    double Begin = 0, End = 0;
    bool HasEnded = false; ///< Otherwise `End` is only when it was last heard of.
    sampler::Tag From = sampler::Idle;
  } Latest;
  Session Native;
  std::map<std::pair<int, Site::Kind>, Site> Sites;
  std::map<std::pair<int, Redirection::Kind>, Redirection> Redirections;
  const Redirection *Dispatch = nullptr; ///< If it is a generic.
  int EntryDelay = 0; ///< For tests: see RCC_ENTER_AFTER in docs/internals/tiers.md.

private:
  Unit &unit(const UnitKey &Key, SEXP Frame);
  void dropUnits();

  static llvm::SetVector<const Body *> &Living;

  const SEXP Roots;
  Site *const Entry;
  std::map<int, Hook> Checks, Markers;
  std::map<UnitKey, Unit> Units;
  Unit Whole;
  bool WasCompiled = false, HasNoHooks = false, HasBrowser = false, HasOwnSyntax = false;
  int Calls = 0;
  Seconds Wasted = 0;

  std::vector<SEXP> BaseNames; ///< That it calls; the syntax of hooks comes first.
  SEXP LatestEnvironment = nullptr;
  llvm::hash_code Redefinitions = 0; ///< A hash of which of those names had been redefined there.
};

} // namespace rcc
