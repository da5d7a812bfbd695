#include "reflection/Help.h"

#include "reflection/Syntax.h"
#include "reflection/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace rcc {
namespace {

/// A comment, with the paragraphs of its Doxygen commands taken out.
struct Doxygen {
  std::vector<std::string> Lines;
  StringMap<std::string> Parameters; ///< By their C names.
  std::string Result;
};

std::pair<StringRef, StringRef> splitWord(StringRef Text) {
  auto [Word, Rest] = Text.ltrim().split(' ');
  return {Word, Rest.ltrim()};
}

Doxygen readComment(const RExport &Export) {
  Doxygen Parts;
  std::string *Open = nullptr;
  for (const std::string &Line : asCommentLines(Export.Comment)) {
    auto [Word, Rest] = splitWord(Line);
    const bool IsCommand = Word.consume_front("@") || Word.consume_front("\\");
    const StringRef Command = IsCommand ? Word.split('[').first : "", Name = splitWord(Rest).first;
    if (Command == "param" &&
        any_of(Export.Parameters, [&](const Parameter &Each) { return Each.NameInC == Name; })) {
      Open = &(Parts.Parameters[Name] = splitWord(Rest).second);
    } else if (Command == "return" || Command == "returns") {
      Open = &(Parts.Result = Rest);
    } else if (Open && !IsCommand && !Line.empty()) {
      *Open += " " + StringRef(Line).ltrim().str();
    } else {
      Open = nullptr;
      Parts.Lines.push_back(Command == "brief" ? Rest.str() : Line);
    }
  }
  while (!Parts.Lines.empty() && Parts.Lines.back().empty())
    Parts.Lines.pop_back();
  return Parts;
}

std::string sentence(std::string Phrase) {
  Phrase[0] = toUpper(Phrase[0]);
  return Phrase + ".";
}

/// The author's words, if there are any, and then ours.
std::string after(StringRef Theirs, const std::string &Ours) {
  Theirs = Theirs.trim();
  if (Theirs.empty())
    return Ours;
  return Theirs.str() + (StringRef(".?!").contains(Theirs.back()) ? " " : ". ") + Ours;
}

/// A launch has an item of `Type` for each element.
std::string describeElements(const DataType &Type) {
  if (Type.isScalar())
    return describe(Type, {""}) + ", matrix or array";
  return describe(Type, {""}) +
         (Type.isNumeric() ? ", whose last dimension runs over the elements" : "");
}

std::string describeParameter(const RExport &Export, const Parameter &Each) {
  if (Export.isRoutine())
    return Each.Expected.empty() ? "An R object." : "Inferred: " + Each.Expected + ".";
  if (Each.Use == Role::Input)
    return sentence(describeElements(Each.Type));
  std::string Text = describeDeclared(Each.Type, Export.parameterNames());
  if (const Definition *Enum = Each.Type.Origin; Enum && Enum->Kind == Definition::Enum)
    for (auto [Position, Named] : enumerate(Enum->Members))
      Text += (Position == 0 ? ": " : ", ") + itostr(Named.Number) + " for " + Named.Name;
  if (Each.Type.isArray() && Each.Type.Extents.back().Kind == Extent::Unknown)
    Text += ", whose length is not checked";
  return sentence(Each.Use == Role::Uniform ? Text + ", the same for every element" : Text);
}

std::string describeLaunchFormal(const RExport &Export, StringRef Name) {
  if (Name == DimFormal)
    return Export.HasGrid ? "The number of elements, or up to three dimensions."
                          : "The number of elements.";
  if (Name == RangeFormal)
    return "The elements to run, as c(first, last), or a list with such a pair or NULL for each "
           "dimension. By default, all.";
  return "What the result holds outside `.range`. By default, zeros.";
}

std::string describeResult(const RExport &Export) {
  if (Export.isRoutine())
    return "Inferred: " + Export.Inferred.Wording + ".";
  std::string Value;
  if (Export.hasValue())
    Value = Export.Kind == RExport::Kernel
                ? describeElements(Export.Type) + ", with a result for each element"
                : describeDeclared(Export.Type);
  const std::vector<std::string> Names = Export.results();
  const std::string Written = listOfNames(ArrayRef(Names).drop_front(Export.hasValue() ? 1 : 0));
  if (Names.empty())
    return "NULL, invisibly.";
  if (Written.empty())
    return sentence(Value);
  if (Names.size() == 1)
    return "The updated copy of " + Written + ".";
  return "A list of " + (Value.empty() ? "" : "`" + Names[0] + "`, which is " + Value + ", and ") +
         "the updated " + Written + ".";
}

std::string summarize(const RExport &Export, const Doxygen &Parts) {
  constexpr StringLiteral Actions[] = {"Reads or sets the C variable", "Reads the C constant",
                                       "Calls the C function",         "Launches the kernel",
                                       "Launches the reduction",       "Makes a list to pass as"};
  std::string Text = (Actions[Export.Kind] + " `" + Export.NameInC + "`").str();
  if (!Export.InitialValue.empty())
    Text += (Export.Kind == RExport::Constant ? ", which is " : ", which starts as ") +
            join(asCommentLines(Export.InitialValue), " ");
  Text += ".";
  for (const Inference &Step : Export.Inferences) {
    const Parameter &Size = Export.Parameters[Step.Size];
    const std::string Meaning = Parts.Parameters.lookup(Size.NameInC);
    Text += " `" + Size.Name + "`" +
            (Meaning.empty() ? "" : " (" + StringRef(Meaning).rtrim('.').str() + ")") +
            " is worked out from `" + Export.Parameters[Step.Array].Name + "`.";
  }
  return Text;
}

} // namespace

Help helpFor(const RExport &Export) {
  const Doxygen Parts = readComment(Export);
  Help Page{Parts.Lines, summarize(Export, Parts), {}, after(Parts.Result, describeResult(Export))};
  for (const Formal &Next : Export.Formals) {
    auto Own =
        find_if(Export.Parameters, [&](const Parameter &Each) { return Each.Name == Next.Name; });
    Page.Parameters.emplace_back(Next.Name, Own == Export.Parameters.end()
                                                ? describeLaunchFormal(Export, Next.Name)
                                                : after(Parts.Parameters.lookup(Own->NameInC),
                                                        describeParameter(Export, *Own)));
  }
  if (Export.Kind == RExport::Variable)
    Page.Parameters.emplace_back(ValueFormal, sentence(describeDeclared(Export.Type)) +
                                                  " Leave it out to read the variable.");
  return Page;
}

} // namespace rcc
