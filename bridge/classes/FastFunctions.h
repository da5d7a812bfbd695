// FastFunctions.h: the functions of the table in FastPaths.cpp. Call.h says what they promise.
#pragma once

#include "bridge/classes/Call.h"

namespace rcc::classes {

// Subscripts.cpp
FastFunction subscript, item, headOrTail, reversed;

// Stores.cpp
FastFunction store, storeItem, storeNames;

// Inspect.cpp
FastFunction lengthOf, namesOf, classOf, field, isNa, asInteger;

// Construction.cpp and Rbind.cpp
FastFunction dataFrame, bindColumns, asDataFrame, bindRows;

// Conversions.cpp
FastFunction extent, labelsOfFrame, asList, unlist, numbersOfRow, asMatrix, throughMatrix,
    summariseFrame;
/// For a call with two arguments, as are the other operators.
SEXP operateOnFrames(const Call &C, bool Compares);

// Factors.cpp
FastFunction factor, asFactor, dropLevels, levels, labelsOfFactor, compareFactors, matchLabels, cut;

// Groups.cpp
FastFunction table, split, unsplit, tapply, ave;

// Ordering.cpp
FastFunction order, sort, unique;

// Times.cpp
FastFunction compareTimes, operateOnTimes, difftime, numbersOfTimes, differences, summariseTimes,
    meanOfTimes, combine, repeat;

// Calendar.cpp
FastFunction format, textOfDates, nameOfDayOrMonth, asDate, sequenceOfMonths;

} // namespace rcc::classes
