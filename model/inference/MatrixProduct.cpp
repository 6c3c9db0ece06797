#include "model/inference/MatrixProduct.h"

#include "model/core/ThreadPool.h"
#include "model/inference/ElementTypes.h"

#include <Eigen/Core>

namespace tensorscope::inference {
namespace {

/// A smaller product is over before the library would have chosen its kernel.
constexpr std::int64_t leastTunedProduct = 1 << 15;

template <class T>
using RowMajorMatrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class Matrix, class T>
auto eigenView(MatrixView<T> view)
{
    using Stride = Eigen::OuterStride<>;
    return Eigen::Map<Matrix, Eigen::Unaligned, Stride>(view.values, view.rows, view.columns,
                                                        Stride(view.stride));
}

} // namespace

template <class T>
void multiplyMatrices(MatrixView<const T> left, MatrixView<const T> right, MatrixView<T> product,
                      ProductOptions options)
{
    if constexpr (std::is_same_v<T, float>) {
        if (product.rows * product.columns * left.columns >= leastTunedProduct) {
            if (!moduleTable<ProductModule>().multiply(left, right, product, options))
                throw std::bad_alloc();
            return;
        }
    }

    const auto lefts = eigenView<const RowMajorMatrix<T>>(left);
    const auto rights = eigenView<const RowMajorMatrix<T>>(right);
    auto products = eigenView<RowMajorMatrix<T>>(product);
    const auto addProductWith = [&](const auto& factor) {
        using W = Wrapping<T>;
        if constexpr (std::is_integral_v<T>)
            products = (products.template cast<W>()
                        + lefts.template cast<W>().lazyProduct(factor.template cast<W>()))
                           .template cast<T>();
        else
            products.noalias() += lefts * factor;
    };
    if (!options.adds)
        products.setZero();
    if (options.isRightTransposed)
        addProductWith(rights.transpose());
    else
        addProductWith(rights);
}

template void multiplyMatrices(MatrixView<const float>, MatrixView<const float>, MatrixView<float>,
                               ProductOptions);
template void multiplyMatrices(MatrixView<const double>, MatrixView<const double>, MatrixView<double>,
                               ProductOptions);
template void multiplyMatrices(MatrixView<const std::int64_t>, MatrixView<const std::int64_t>,
                               MatrixView<std::int64_t>, ProductOptions);
template void multiplyMatrices(MatrixView<const std::uint64_t>, MatrixView<const std::uint64_t>,
                               MatrixView<std::uint64_t>, ProductOptions);

void prepareProducts()
{
    static ThreadPool loader(1);
    loader.start([] {
        constexpr std::int64_t size = 64;
        const std::vector<float> factor(size * size);
        std::vector<float> product(size * size);
        // The first real product meets the same failure, and reports it.
        std::ignore = attempt([&] {
            multiplyMatrices<float>({factor.data(), size, size}, {factor.data(), size, size},
                                    {product.data(), size, size});
        });
    });
}

} // namespace tensorscope::inference
