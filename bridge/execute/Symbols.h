// Symbols.h: the routines that compiled code may call during a NativeRun.
#pragma once

#include "runtime/Loader.h"

namespace rcc {

std::vector<HostSymbol> callbackSymbols();
std::vector<HostSymbol> cellSymbols();
std::vector<HostSymbol> objectSymbols();
std::vector<HostSymbol> generatorSymbols();
std::vector<HostSymbol> listSymbols();
std::vector<HostSymbol> fillingSymbols();
std::vector<HostSymbol> operationSymbols();
std::vector<HostSymbol> rootSymbols();
std::vector<HostSymbol> runSymbols();
std::vector<HostSymbol> stringSymbols();
std::vector<HostSymbol> targetSymbols();

} // namespace rcc
