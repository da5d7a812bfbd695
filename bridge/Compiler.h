// Compiler.h: from dialect C to code that is loaded in R's process.
#pragma once

#include "runtime/Loader.h"

namespace rcc {

enum class Effort : std::uint8_t { Quick, Full };

// Both of these use the disk cache. Whatever goes wrong in Clang or LLVM comes back as an Error.
llvm::Expected<std::unique_ptr<LoadedModule>> loadBitcode(llvm::StringRef Bitcode);
llvm::Expected<std::unique_ptr<LoadedModule>> compileAndLoad(const std::string &Source,
                                                             Effort Level);

/// The IR or the assembly that compileAndLoad() makes.
llvm::Expected<std::string> compileToText(const std::string &Source, Effort Level, bool AsAssembly);

/// Raises R's own error if the C stack is too nearly full for the front end.
void requireStackToCompile();

// What compiled code may call in this folder.
std::vector<HostSymbol> callbackSymbols();
std::vector<HostSymbol> generalSymbols();
std::vector<HostSymbol> generatorSymbols();
std::vector<HostSymbol> listSymbols();
std::vector<HostSymbol> matrixSymbols();

} // namespace rcc
