#include "ir/python/private.h"
const LsPyType ls_py_suppressor_type = {.name = "suppress"};
void ls_py_define_library(LsPy *py) {
  ls_py_module(py, "itertools");
}
void ls_py_define_math(LsPy *py) {
  ls_py_module(py, "math");
}
