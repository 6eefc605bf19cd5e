#include "ir/text/calls.h"

gboolean ls_call_takes_type(const char *name) {
  static const char *const names[] = {
      "call_extern",
      "call_intrin",
      "call_llvm_intrin",
      "call_llvm_pure_intrin",
      "call_pure_extern",
      "get_active_lane_mask",
      "mma_fill",
      "mma_store",
      "ptx_cp_async",
      "ptx_cp_async_bulk",
      "ptx_ldmatrix",
      "ptx_mma",
      "ptx_mma_sp",
      "reinterpret",
      "tvm_mfma",
      "tvm_rdna_wmma",
      "type_annotation",
      "vectorcombine",
      "vectorhigh",
      "vectorlow",
      NULL,
  };
  return g_strv_contains(names, name);
}
