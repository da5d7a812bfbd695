// Inputs.h: looks at the values that a region starts from. They are the rest of a version's key.
#pragma once

#include "bridge/profile/CallFrame.h"
#include "bridge/profile/Variation.h"

namespace rcc {

/// What is at a place now: an InputType in full detail, and without a destructor.
struct Snapshot {
  InputType::Kind Is = InputType::Unbound;
  rcc_type Type = RCC_NULL;
  int Rank = 0;
  bool HasOthers = false, IsTable = false, IsLocked = false, IsNatural = false, IsArgument = false;
  R_xlen_t Length = 0, Rows = 0, Columns = 0;
  double Number = 0;     ///< A scalar, or the start of a range.
  SEXP Object = nullptr; ///< The value.
  int Position = -1;     ///< Of a promise in `...`.
  SEXP Home = nullptr;   ///< The environment that binds it.
  SEXP Symbol = nullptr;
  SEXP Labels = nullptr;     ///< Names or dimnames, if it has any.
  SEXP Attributes = nullptr; ///< If `HasOthers`, a run gives them all to this empty vector.
  bool IsBared = false;      ///< `Object` has attributes that are no part of this value.
  SEXP Parent = nullptr;     ///< The list that it is a field of, if it is unshared.
  SEXP Body = nullptr;       ///< Of a closure over the frame.
  bool IsUnshared = false;   ///< Nothing but that binding refers to it.
  bool IsUnexpanded = false; ///< Its elements are wanted in memory, and are not there yet.
  bool IsQuiet = false;      ///< Of a promise; see InputType.
  bool IsPlainText = false;  ///< It is one ASCII string, which is `Text`.
  ReasonRow<0> Obstacle = why::InputUndefined;
  const char *Text = "";

  /// Of a promise.
  Binding binding() const {
    return Position >= 0 ? Binding::ofDot(Home, Position) : Binding::in(Home, Symbol);
  }
};

// For use inside callR().
bool hasUsualOption(const Place &Where, SEXP Symbol);
Snapshot look(const CallFrame &Frame, const Scopes &Around, const Place &Where, SEXP Symbol);
bool matches(const InputType &Expected, const Snapshot &Seen);
/// Has R put the inputs' elements in memory. False if one of them refuses.
bool expandAll(llvm::ArrayRef<Snapshot> Inputs);
void fillSlot(rcc_slot &Slot, const Snapshot &Seen);

/// Tells the front end what it sees, less the details that have been seen to vary at this point.
class FrameObserver final : public Observer {
public:
  FrameObserver(const CallFrame &Frame, const Scopes &Around,
                llvm::ArrayRef<std::shared_ptr<Version>> Earlier, const Variation &InR)
      : Frame(Frame), Around(Around), Earlier(Earlier), InR(InR) {}

  InputType observe(const Place &Where) override;
  std::shared_ptr<const HeapProfile> survey(const Place &Where) override;
  std::shared_ptr<const HeapProfile> survey(Handle Sample, const std::string &Name,
                                            bool Inherits) override;
  Handle constantOf(llvm::ArrayRef<std::string> Strings) override;

private:
  Snapshot snapshotAt(const Place &Where) const;
  bool isSteadyText(const Place &Where, llvm::StringRef Text) const;

  const CallFrame &Frame;
  const Scopes &Around;
  llvm::ArrayRef<std::shared_ptr<Version>> Earlier;
  const Variation &InR;
  std::map<std::vector<std::string>, SEXP> Constants;
};

} // namespace rcc
