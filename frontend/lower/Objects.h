// Objects.h: values with a class, and environments: finding their shapes, and taking them apart.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Null if that is only known at run time.
const ObjectShape *knownShape(const Lowering &L, const Value &V);
/// What the host would say of an attributed value.
const ObjectShape *shapeOfAttributed(const Value &V);
/// Whether there is reason to expect that it has a class, or is an environment.
bool mayBeObject(Lowering &L, const Value &V);
/// Whether the current node has met too many shapes in this role, or one that cannot be told.
bool isMegamorphic(const Lowering &L, int Role);

/// Shapes with the same outcome share their code.
using Outcome = llvm::function_ref<std::string(const ObjectShape &)>;
/// An outcome that no other shape has.
std::string ownOutcome(const ObjectShape &Shape);

/// A polymorphic inline cache: `Use` for each shape that `V` is expected to have at the current
/// node. It is given `V`, whose shape is then known unless several share the outcome.
Value forEachShape(Lowering &L, const Value &V, int Role, Outcome Of,
                   llvm::function_ref<Value(const Value &, const ObjectShape &)> Use);
/// Guards that the boxed `V` is a list of a shape that passes `Test`, or is plain, and gives it
/// without its class.
Value requireShapes(Lowering &L, const Value &V, llvm::function_ref<bool(const ObjectShape &)> Test,
                    Assumption Assumed);

/// An object without its class and other attributes, but with its labels.
Value bare(Lowering &L, const Value &V, const ObjectShape &Shape);
/// An object as an attributed value. Gives up unless it is a vector or a list.
Value opened(Lowering &L, const Value &V, const ObjectShape &Shape);
/// The attribute of an attributed value; null if it has none of that name.
const Value *attributeOf(const Value &V, std::string_view Name);
/// `V`, which is attributed or else has no attributes but labels, with one set or, by NULL,
/// removed.
Value withAttribute(Lowering &L, Value V, const std::string &Name, const Value &New);
Value withClasses(Lowering &L, Value V, std::vector<std::string> Classes);
/// R lists attributes in the order in which they were set, and these move some to the end.
Value withClassLast(Lowering &L, const Value &V);
Value withLabelsLast(Lowering &L, const Value &V);
bool hasLabelsOrDimensions(const Value &V);
/// `V` with the attributes of `Source` too, if that is attributed.
Value withAttributesOf(Lowering &L, Value V, const Value &Source);

/// Absent unless each is known now.
std::optional<std::vector<std::string>> textsOf(const Lowering &L, const Value &Strings);
/// The same for the names of a short vector, which then become part of the version's key.
std::optional<std::vector<std::string>> textsOfNames(Lowering &L, const Value &V);
Value stringsOf(Lowering &L, llvm::ArrayRef<std::string> Texts);

} // namespace rcc
