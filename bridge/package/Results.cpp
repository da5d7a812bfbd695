// Results.cpp: what OutputReader does for loaded code, written out as calls of the routines in
// rt_headers/rcc_package_values.h.
#include "bridge/package/Results.h"

#include "bridge/package/Literals.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_string.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace rcc::package {
namespace {

/// The strings that an input always has; or null.
SEXP stringsOf(const Input &Given) {
  auto *Literal = static_cast<SEXP>(Given.Where.Literal);
  return Given.Where.Scope == Place::Constant && Given.Where.Path.empty() && Literal &&
                 TYPEOF(Literal) == STRSXP && !hasAttributes(Literal)
             ? Literal
             : nullptr;
}

std::string counted(llvm::StringRef Routine, llvm::ArrayRef<std::string> Items) {
  return formatv("{0}(task, {1}{2}{3})", Routine, Items.size(), Items.empty() ? "" : ", ",
                 llvm::join(Items, ", "));
}

std::string strings(Handle Vector) {
  return counted("rcc_strings", literalsOf(static_cast<SEXP>(Vector)));
}

std::string with(const std::string &Object, llvm::StringRef Name, const std::string &Attribute) {
  return formatv("rcc_with({0}, {1}, {2})", Object, Name, Attribute);
}

class ResultWriter {
public:
  ResultWriter(const Region &Plan, const std::string &Prefix) : Plan(Plan), Prefix(Prefix) {}

  std::optional<std::string> write() {
    std::string Cases;
    for (const int Number : std::set(Plan.LiveGuards.begin(), Plan.LiveGuards.end()))
      if (const Exit &Way = Plan.Exits[Plan.Guards[Number].Exit]; !Way.Resume)
        Cases += formatv("  case {0}:\n    return rcc_returned(task, {1}, &out[{2}]);\n", Number,
                         value(Way.Result[0]), Way.Result[1].Slot);
    if (!IsPossible)
      return std::nullopt;
    return formatv("{0}static SEXP {1}result(rcc_task *task, const rcc_slot *out, int guard) {{\n"
                   "  switch (guard) {{\n{2}  default:\n    return NULL;\n  }\n}\n",
                   HasLabels ? labelFunction() : "", Prefix, Cases);
  }

private:
  std::string impossible() {
    IsPossible = false;
    return "";
  }

  std::string value(const Output &Layout) {
    switch (Layout.Is) {
    case Output::List:
      return list(Layout);
    case Output::Source:
      return Layout.Literal->Is == Form::String ? strings(Layout.Literal->Source) : impossible();
    case Output::Input:
      return constant(Plan.Inputs[Layout.Slot]);
    case Output::Item:
      return impossible();
    default:
      return shaped(elements(Layout), Layout);
    }
  }

  std::string constant(const Input &Given) {
    if (SEXP Strings = stringsOf(Given))
      return strings(Strings);
    return Given.Where.Scope == Place::Constant && !Given.Where.Literal
               ? counted("rcc_strings", literalOf(Given.Where.Name))
               : impossible();
  }

  std::string elements(const Output &Layout) {
    if (Layout.Stored > RCC_DOUBLE && Layout.Stored != RCC_RAW)
      return impossible();
    if (Layout.Is == Output::Memory)
      return formatv("rcc_from_memory(task, &out[{0}], {1})", Layout.Slot, spell(Layout.Stored));
    return formatv("rcc_from_{0}(task, &out[{1}])",
                   Layout.Is == Output::Sequence ? "sequence" : "registers", Layout.Slot);
  }

  std::string labels(const std::string &First, const std::string &Count) {
    HasLabels = true;
    return formatv("{0}labels(task, (rcc_index){1}, {2})", Prefix, First, Count);
  }

  std::string shaped(std::string Vector, const Output &Layout) {
    if (Layout.LabelledLike)
      return impossible();
    const std::string Slot = formatv("out[{0}].", Layout.Slot);
    if (Layout.Rank > 0)
      Vector =
          with(Vector, "\"dim\"",
               Layout.Rank == 2 ? formatv("rcc_matrix_extents(task, &out[{0}])", Layout.Slot).str()
                                : formatv("rcc_extents(task, {0}, out[{1}].values)", Layout.Rank,
                                          Layout.ExtentSlot));
    if (Layout.FirstName != Output::NoNames)
      return with(Vector, "\"names\"", labels(Slot + "rows", Slot + "length"));
    if (!Layout.LabelSlot)
      return Vector;
    auto Along = [&](int Dimension, const char *Extent) {
      return labels(formatv("out[{0}].values[{1}]", *Layout.LabelSlot, Dimension), Slot + Extent);
    };
    return with(Vector, "\"dimnames\"",
                formatv("rcc_dimnames(task, {0}, {1})", Along(0, "rows"), Along(1, "columns")));
  }

  std::string list(const Output &Layout) {
    if (Layout.Means == Output::Attributed)
      return attributed(Layout);
    if (Layout.Means != Output::Itself)
      return impossible();
    std::vector<std::string> Items;
    Items.reserve(Layout.Items.size());
    for (const Output &Item : Layout.Items)
      Items.push_back(value(Item));
    const std::string List = counted("rcc_list", Items);
    return Layout.Names ? with(List, "\"names\"", strings(Layout.Names)) : List;
  }

  /// The order of attributes does not count for identical(), but print() shows it.
  std::string attributed(const Output &Layout) {
    std::string Whole = value(Layout.Items[0]), Late;
    const std::vector<std::string> Names = literalsOf(static_cast<SEXP>(Layout.Names));
    for (auto [Name, Item] : llvm::drop_begin(llvm::zip(Names, Layout.Items))) {
      if (Name == "\"class\"") {
        const std::string Classes = strings(Layout.Classes);
        Whole =
            with(Whole, Name, formatv("out[{0}].values[0] ? R_NilValue : {1}", Item.Slot, Classes));
        Late = Classes;
      } else {
        Whole = Name == "\"names\"" ? formatv("rcc_with_labels_last(task, {0})", Whole).str()
                                    : with(Whole, Name, value(Item));
      }
    }
    return Late.empty() ? Whole : with(Whole, "\"class\"", Late);
  }

  /// Labels come from the constants of the code, and are numbered as in rcc_string.h.
  std::string labelFunction() const {
    std::string Cases;
    for (auto [Number, Each] : llvm::enumerate(Plan.Inputs))
      if (SEXP Strings = stringsOf(Each))
        Cases += formatv("  case {0}:\n    return rcc_some_of(task, {1}, first / {2}, count);\n",
                         rcc_label_source(static_cast<rcc_index>(Number), RCC_OWN_STRINGS),
                         strings(Strings), +RCC_LABEL_SOURCES);
    return formatv("static SEXP {0}labels(rcc_task *task, rcc_index first, rcc_index count) {{\n"
                   "  switch (first % {1}) {{\n{2}  default:\n    return R_NilValue;\n  }\n}\n\n",
                   Prefix, +RCC_LABEL_SOURCES, Cases);
  }

  const Region &Plan;
  const std::string &Prefix;
  bool IsPossible = true, HasLabels = false;
};

} // namespace

std::string_view spell(rcc_type Type) {
  return Type == RCC_DOUBLE    ? "RCC_DOUBLE"
         : Type == RCC_INTEGER ? "RCC_INTEGER"
         : Type == RCC_RAW     ? "RCC_RAW"
                               : "RCC_LOGICAL";
}

std::optional<std::string> writeResults(const Region &Plan, const std::string &Prefix) {
  return ResultWriter(Plan, Prefix).write();
}

} // namespace rcc::package
