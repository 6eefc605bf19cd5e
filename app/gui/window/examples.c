#include "app/gui/window/examples.h"

#include "app/gui/support.h"

/* app/data/loopscope.gresource.xml lists the files. */
static const LsExample examples[] = {
    {"matmul.py", "Tile a matrix product for the CPU"},
    {"blur.py", "Fuse the two passes of a blur"},
    {"softmax.py", "Compute a softmax row by row"},
    {"ragged-rows.py", "Split a loop of unknown length"},
    {"gpu-transpose.py", "Transpose through shared memory"},
    {"sharpen.py", "Schedule Tensor Expression stages"},
    {"attach-output.py", "Mend a refused compute_at"},
    {"output-in-tile.py", "Mend an output attached in a tile"},
    {"half-precision-sum.py", "Mend a cast round a sum"},
    {"tile-product.py", "Mend a tile that misses its intrinsic"},
    {"take.py", "Mend a gather that TVM refuses"},
};

const LsExample *ls_examples(int *count) {
  *count = G_N_ELEMENTS(examples);
  return examples;
}

const char *ls_example_text(const char *file) {
  g_autofree char *path = g_strconcat(LS_RESOURCE("examples/"), file, NULL);
  g_autoptr(GBytes) bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}
