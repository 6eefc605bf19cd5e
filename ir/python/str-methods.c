#include "ir/python/private.h"
const LsPyNative ls_py_str_methods[] = {LS_PY_PURE("format", ls_py_str_format, 0), {0}};
