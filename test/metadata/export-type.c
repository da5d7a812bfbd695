// RUN: %refuse
#pragma rcc version(1)
typedef struct {
  int count;
} known;
int variable;
#pragma rcc export_type(known)
// CHECK: :[[@LINE+1]]:25: error: there is no type named 'unknown'; name a struct, an enum or a typedef of this file
#pragma rcc export_type(unknown)
// CHECK: :[[@LINE+1]]:25: error: there is no type named 'variable'
#pragma rcc export_type(variable)
