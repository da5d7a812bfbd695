// Guesses.h: what an item of a boxed list is likely to be, before its site has a type profile.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

using Guess = ListProfile::Part;

TypeProfile profileOf(const Value &V);
/// That an item is like `V`.
Guess guessFrom(Lowering &L, const Value &V);
/// Null if nothing is known of what it holds.
const ListProfile *contentsOf(Lowering &L, const Value &List);
/// For a list whose items are like `Item`, and like those of `Others`.
const ListProfile *listOf(Lowering &L, const Guess &Item, const ListProfile *Others = nullptr);

Guess guessAtItems(Lowering &L, const Value &List);
Guess guessAtField(Lowering &L, const Value &List, const std::string &Name);
/// With no name, for any variable of it.
Guess guessAtVariable(Lowering &L, const Value &Environment, const std::string &Name,
                      bool Inherits);
/// Says that the region puts `V` into some list or environment under this name.
void noteField(Lowering &L, const std::string &Name, const Value &V);

} // namespace rcc
