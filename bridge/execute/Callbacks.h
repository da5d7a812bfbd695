// Callbacks.h: the host's side of rt_headers/rcc_callback.h, for one run of a fast version.
#pragma once

#include "bridge/code/Dependencies.h"
#include "bridge/execute/Outputs.h"
#include "bridge/r/BindingGuard.h"
#include "rt_headers/rcc_callback.h"

namespace rcc {

class NativeRun;

class Callbacks {
public:
  Callbacks(NativeRun &Run, Version &Code, const OutputReader &Reader);

  // For use inside callR(). open() and close() stand for PROTECT() and UNPROTECT().
  void open();
  rcc_reply make(rcc_task &Task, std::size_t Number, rcc_slot &Reply);
  void close();

  SEXP latestValue() const;

  rcc_reply LatestReply = RCC_ANSWERED;

private:
  struct Variable {
    BindingGuard Watched;
    Snapshot *List = nullptr; ///< The input, if it is a list, which compiled code may replace.
    // How it was last shown, and for which callback.
    const Output *Layout = nullptr;
    rcc_index Rows = 0;
    std::int64_t Shown = -1;
  };

  /// What this run has found out about one of its callbacks.
  struct Prepared {
    /// The type of the one plain number that it is expected and allowed to give, if so.
    rcc_type Scalar = RCC_UNBOUND;
  };

  void showAll(std::size_t Number);
  void show(Variable &Target, const Place &Where, const Output &Layout);
  SEXP lend(Variable &Target, const Output &Layout);
  SEXP byteCodeOf(const Node &N);
  SEXP callDirectly(const Node &N, llvm::ArrayRef<std::optional<Output>> Computed);
  SEXP hold(SEXP Object);
  void watch(Variable &Target, BindingGuard::Origin From);
  bool isUndisturbed();
  bool isCalledOff(const rcc_task &Task, std::size_t Number);
  rcc_reply accept(std::size_t Number, SEXP Value, rcc_slot &Reply);

  NativeRun &Run;
  Version &Code;
  const Dependencies &Relied;
  OutputReader Reader;
  std::vector<Variable> Variables; ///< As `Relied` lists them.
  std::vector<Prepared> Sites;
  std::vector<SEXP> ByteCode; ///< For each node.
  SEXP Held = nullptr;        ///< A cell with the latest value, followed by other references.
  // If it has a type, this number stands for the latest value.
  rcc_type LatestType = RCC_UNBOUND;
  double LatestNumber = 0;
  std::int64_t Count = 0;
};

} // namespace rcc
