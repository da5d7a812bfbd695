#include "bridge/package/Tables.h"

#include "bridge/package/Literals.h"
#include "bridge/package/Results.h"
#include "bridge/package/Versions.h"
#include "bridge/r/Objects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace rcc::package {
namespace {

std::string extent(int Known) {
  return Known == InputType::Unknown ? "RCC_ANY" : llvm::itostr(Known);
}

bool isPlainNumbers(const InputType &Seen) {
  return Seen.Is == InputType::Array && Seen.Type > RCC_NULL && Seen.Type <= RCC_DOUBLE &&
         (Seen.Rank == 0 || Seen.Rank == 2) && Seen.Labels == 0 && !Seen.HasOthers && !Seen.IsTable;
}

/// A function is among the dependencies, and the code leaves at a variable that was not found.
/// Of one of R's own lists, such as `.Machine`, the fields that are used are inputs themselves.
bool needsNoCheck(const Input &Given) {
  const InputType &Seen = Given.Expected;
  const bool IsOfR = Seen.Hint.Home == R_BaseEnv || Seen.Hint.Home == R_BaseNamespace;
  return Seen.Is == InputType::Unbound || Seen.Is == InputType::Function ||
         (Given.Where.Scope == Place::Constant && Seen.Type == RCC_STRING) ||
         (Given.Where.Scope == Place::Constant && Seen.Is == InputType::Names) ||
         (IsOfR &&
          llvm::is_contained({InputType::List, InputType::Names, InputType::Any}, Seen.Is));
}

std::optional<std::string> rowOf(const Input &Given) {
  const auto &[Where, Seen] = std::tie(Given.Where, Given.Expected);
  const std::string Name = literalOf(Where.Name);
  if (Where.Scope == Place::Option && Seen.Is == InputType::Unbound)
    return formatv("RCC_OPTION, {0}, {1}", Name, literalOf(Where.Usual));
  if (Seen.Is == InputType::Default)
    return "RCC_DEFAULT, " + Name;
  if (needsNoCheck(Given))
    return "RCC_UNREAD";
  const bool IsField = Where.Path.size() == 1 && Where.Path[0].Is == Step::Field;
  if (!isPlainNumbers(Seen) || Where.Scope < Place::Frame || (!Where.Path.empty() && !IsField))
    return std::nullopt;
  return formatv("{0}, {1}, {2}, {3}, {4:d}, {5:d}, {6}, {7}, {8}",
                 Where.Scope != Place::Frame ? "RCC_VARIABLE"
                 : Seen.IsArgument           ? "RCC_INSPECTED"
                                             : "RCC_ARGUMENT",
                 Name, IsField ? literalOf(Where.Path[0].Name) : "NULL", spell(Seen.Type),
                 static_cast<int>(Seen.Rank == 2), static_cast<int>(Seen.IsNatural),
                 extent(Seen.Length), extent(Seen.Rows), extent(Seen.Columns));
}

/// At the first mention of `Name`, if the root has one.
Refusal refusalAbout(const Function &Root, const std::string &Name, const Reason &Why) {
  const auto Mention = std::ranges::find(Root.Nodes, Name, &Node::Name);
  return Mention == Root.Nodes.end() ? refusalOf(Root, Why) : Refusal{*Mention, *Mention, Why};
}

std::string writeSource(const std::string &Name, SEXP Formals, SEXP Body) {
  SEXP Lines = nullptr;
  callR([&] {
    Lines = callPackage("source_lines", {PROTECT(makeClosure(Formals, Body, R_BaseEnv))});
    UNPROTECT(1);
  });
  const modules::Protected Kept(Lines);
  return formatv("static const char *const {0}[] = {{\n  {1},\n  NULL\n};\n\n", Name,
                 llvm::join(literalsOf(Lines), ",\n  "));
}

} // namespace

std::string writeInputs(const Region &Plan, const Function &Root) {
  std::string Rows;
  for (const Input &Each : Plan.Inputs) {
    const std::optional<std::string> Row = rowOf(Each);
    if (!Row)
      throw refusalAbout(Root, Each.Where.Name, {why::UnportableInput, Each.Where.Name});
    Rows += "  {" + *Row + "},\n";
  }
  return Rows + "  {RCC_UNREAD}\n";
}

std::string writeDependencies(const CompiledFunction &Code, const std::string &Stem) {
  std::string Sources = writeSource(Stem + "_source", Code.Owner.Formals, Code.Owner.Source), Rows;
  std::set<std::string> Listed;
  for (const Resolution::Answer &Each : Code.Names.answers()) {
    if (!Listed.insert(Each.Name).second)
      continue;
    const std::string Name = literalOf(Each.Name);
    if (Each.Is == Resolution::Answer::Other)
      throw refusalAbout(Code.function(), Each.Name, {why::OfOtherPackage, Each.Name});
    if (Each.Is == Resolution::Answer::OfScope) {
      const std::string Lines = formatv("{0}_source_{1}", Stem, Listed.size());
      Sources += writeSource(Lines, CAR(Each.Code), CDR(Each.Code));
      Rows += formatv("  {{{0}, NULL, {1}},\n", Name, Lines);
    } else {
      Rows += formatv("  {{{0}, {1}{2}},\n", Name, literalOf(Each.Package),
                      Each.Is == Resolution::Answer::NoMethod ? ", .is_method = 1" : "");
    }
  }
  return formatv("{0}static rcc_dependency {1}_dependencies[] = {{\n{2}  {{NULL}\n};\n", Sources,
                 Stem, Rows);
}

} // namespace rcc::package
