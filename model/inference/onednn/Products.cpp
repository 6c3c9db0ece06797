#include "model/inference/MatrixProduct.h"

#include <dnnl.h>

// Declared here, as each compiler keeps its omp.h in a package of its own.
extern "C" void omp_set_num_threads(int count); // NOLINT(readability-identifier-naming)

namespace tensorscope::inference {
namespace {

bool multiplyFloats(MatrixView<const float> left, MatrixView<const float> right, MatrixView<float> product,
                    ProductOptions options)
{
    // The setting is this thread's. Our own threads share the work, since they can be stopped and read
    // weights as they go.
    omp_set_num_threads(1);
    return dnnl_sgemm('N', options.isRightTransposed ? 'T' : 'N', product.rows, product.columns, left.columns,
                      1, left.values, left.stride, right.values, right.stride, options.adds ? 1 : 0,
                      product.values, product.stride)
        == dnnl_success;
}

} // namespace
} // namespace tensorscope::inference

const void* tensorscopeModuleTable()
{
    static const tensorscope::inference::ProductModule table{tensorscope::inference::multiplyFloats};
    return &table;
}
