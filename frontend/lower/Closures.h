// Closures.h: the frames that outlive their calls, and the closures over them.
#pragma once

#include "frontend/lower/Environments.h"

namespace rcc {

/// The frame of a call in progress, as a boxed value.
Value environmentOfFrame(Lowering &L, int Frame);
/// An environment that the region has made, or is sure of.
Value boxedEnvironment(Lowering &L, Val Object);
/// For the active frame, if it is kept: the first before its body, and the second at each return.
void beginFrame(Lowering &L);
void endFrame(Lowering &L, Value &Result);

/// `V`, with its closures over frames past `Frame` as boxed values. With -1, that is all closures.
Value withBoxedClosures(Lowering &L, Value V, int Frame);

/// The variable that a search from `Frame` comes to, if that is in the environment of a closure and
/// not of a call in progress. `Owner` is the frame whose code is searching.
std::optional<Variable> capturedVariable(Lowering &L, const std::string &Name, int Frame,
                                         int Owner);
/// The same for the target of an assignment in the active frame.
std::optional<Variable> capturedTarget(Lowering &L, const Node &Assignment);

} // namespace rcc
