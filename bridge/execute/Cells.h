// Cells.h: the variables of environments, while a run has them in place of R.
#pragma once

#include "bridge/execute/NativeRun.h"
#include "rt_headers/rcc_object.h"

#include <deque>

namespace rcc {

/// Its functions may throw std::bad_alloc, and none of them jumps but publish().
class Cells {
public:
  struct Table;

  struct Cell : rcc_contents {
    SEXP Object = nullptr; ///< Null for a number that has not been boxed.
    SEXP Symbol = nullptr;
    SEXP Holder = nullptr; ///< A root for an object that R's environment does not have yet.
    Table *Home = nullptr;
    std::int64_t Saved = -1; ///< The latest interval for which the journal has its state.
    bool IsLoaded = false, IsDirty = false, IsWritable = false;
    bool IsHandedOut = false; ///< The region may have its object elsewhere.
    bool IsOwned = false;     ///< Nothing else has its object, which may be changed in place.
  };

  struct Table {
    SEXP Environment;
    bool IsLocked = false;
    bool MayResize = true; ///< R would look into that at the next definition of a variable.
  };

  explicit Cells(NativeRun &Run) : Run(Run) {}

  /// Null if R must decide.
  Cell *find(SEXP Environment, SEXP Name, bool Inherits);
  void force(Cell &Promised);
  SEXP objectIn(Cell &Of, bool IsBorrowed);
  /// `Object` is null for a number, and if `Type` is RCC_UNBOUND.
  bool set(rcc_task &Task, Cell &Target, rcc_index Type, double Number, SEXP Object);
  bool setElement(rcc_task &Task, Cell &Target, rcc_index Index, double Bits, rcc_index Type);

  /// Takes back what has changed since the checkpoint. It must come before the task's own.
  void rollBack(const rcc_task &Task);
  /// Brings R's environments up to date, and forgets what they hold. For use inside callR().
  void publish();

private:
  /// The state of a cell before a change; or with an index, that of one element of `Vector`.
  struct Change {
    Cell *Target;
    rcc_contents Old;
    SEXP Object, Vector = nullptr;
    R_xlen_t Index = -1;
    bool IsAppended = false;
  };

  /// The order of these decides that in which R lists the variables.
  struct Restructuring {
    enum Kind : std::uint8_t { Define, Remove };
    Kind Is;
    Cell *Target;
  };

  Cell *cellAt(SEXP Environment, SEXP Name);
  bool load(Cell &Target);
  bool isAssignedByRegion(SEXP Environment, SEXP Symbol) const;
  bool isRelied(const Cell &Target) const;
  void hold(Cell &Target, SEXP Object);
  bool hasMarker(const rcc_task &Task) const;
  bool beginChange(rcc_task &Task, Cell &Target);
  void noteDefinition(Cell &Target, bool WasBound);
  bool own(rcc_task &Task, Cell &Target, bool NeedsRoom);

  NativeRun &Run;
  std::deque<Cell> All;
  std::deque<Table> Tables;
  llvm::DenseMap<std::pair<SEXP, SEXP>, Cell *> ByName;
  llvm::DenseMap<SEXP, Table *> ByEnvironment;
  std::vector<Cell *> Loaded;
  std::vector<Restructuring> Pending;
  Cell Absent{{RCC_UNBOUND, 0}};

  /// The task's journal has an entry for `Marked` if this one has any since the checkpoint.
  std::vector<Change> Journal;
  std::ptrdiff_t Marker = 0;
  int Marked = 0;
  std::int64_t Interval = 0;
};

} // namespace rcc
