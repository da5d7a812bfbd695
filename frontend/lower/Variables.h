// Variables.h: R's scoping rules, and the region's inputs.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// The value at `Where` when the region starts. Absent if lowering has no form for it.
std::optional<Value> inputAt(Lowering &L, const Place &Where);

/// The same, or gives up.
Value requireInput(Lowering &L, const Place &Where);
/// The same, or else a boxed value.
Value inputOrBoxed(Lowering &L, const Place &Where);
/// For a place that stands for names. Absent if they are many, unusual, or vary.
std::optional<std::vector<std::string>> namesAt(Lowering &L, const Place &Where);
/// The one string that is at `Where`.
Val stringAt(Lowering &L, const Place &Where);
/// What is at `Where`, which becomes part of the version's key.
const InputType &observed(Lowering &L, const Place &Where);
/// Gives up unless R's option `Name` is unset, or is `Usual` as text.
void requireUsualOption(Lowering &L, const std::string &Name, const std::string &Usual);

/// Whether the root's frame is to be searched for a name.
bool mayBeInFrame(const Lowering &L, const std::string &Name);
/// Gives up if a block may have given a new meaning to a function that `User` calls from outside
/// it.
void requireSameMeaning(Lowering &L, const Function &User, const std::string &Name);

/// The value of a variable of the active frame or of one around it. Forces a promise.
Value readVariable(Lowering &L, const std::string &Name);
/// The same, for a search that starts at `Frame`; also says where it was found.
std::pair<Key, Value> findVariable(Lowering &L, const std::string &Name, int Frame, int Scope);
/// A promise that stands for a variable of a call in progress, which may hold a promise itself.
Value forwarding(const Key &Name);
/// The value of such a promise, or of one that is an item of the root's `...`.
Value forced(Lowering &L, const Value &Promise);
/// `V` as a variable of `Frame` can hold it.
Value keepable(Lowering &L, Value V, int Frame);
/// What `Name` holds at this point, unbound if that takes more than a look.
Value peekVariable(Lowering &L, const Key &Name);

/// The function that a call, or the FUN of an apply, refers to.
Value findFunction(Lowering &L, const Node &Use);

/// The variable that `<-` or `<<-` assigns.
Key targetOf(Lowering &L, const Node &Assignment);
/// `V`, computed now if the variable `Name` of `Code` would otherwise repeat costly work.
Value readyToBind(Lowering &L, const Value &V, const Function &Code, const std::string &Name);
void assignVariable(Lowering &L, const Key &Name, Value New);

} // namespace rcc
