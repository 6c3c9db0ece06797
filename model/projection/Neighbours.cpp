#include "model/projection/Neighbours.h"

#include "model/core/Parallel.h"
#include "model/inference/MatrixProduct.h"

namespace tensorscope {
namespace {

constexpr std::int64_t tileSide = 512;

/// The nearest so far. Ties go by the row, so the order in which they are offered does not matter.
class Nearest {
public:
    Nearest(std::int64_t rows, int count)
        : m_count(count)
        , m_heaps(rows * count, {std::numeric_limits<float>::infinity(), 0})
        , m_reach(rows, std::numeric_limits<float>::infinity())
    {
    }

    /// How far a row's furthest is.
    const float* reach() const { return m_reach.data(); }

    void offer(std::int64_t row, Neighbour candidate)
    {
        const std::span heap(&m_heaps[row * m_count], m_count);
        if (!(candidate < heap.front()))
            return;
        std::pop_heap(heap.begin(), heap.end());
        heap.back() = candidate;
        std::push_heap(heap.begin(), heap.end());
        m_reach[row] = heap.front().distance;
    }

    std::vector<Neighbour> take() { return std::move(m_heaps); }

private:
    int m_count;
    std::vector<Neighbour> m_heaps;
    std::vector<float> m_reach;
};

} // namespace

std::vector<Neighbour> nearestNeighbours(const RowMatrix<float>& rows, int count, const Task& task)
{
    const std::int64_t size = rows.rows();
    const std::int64_t blocks = (size + tileSide - 1) / tileSide;
    // By diagonals, so that threads seldom wait for the same block.
    std::vector<std::pair<std::int64_t, std::int64_t>> tiles;
    for (std::int64_t offset = 0; offset < blocks; ++offset) {
        for (std::int64_t block = 0; block + offset < blocks; ++block)
            tiles.emplace_back(block, block + offset);
    }

    const inference::MatrixView<const float> all{rows.data(), size, rows.cols()};
    const Eigen::VectorXf squares = rows.rowwise().squaredNorm();
    Nearest nearest(size, count);
    std::vector<std::mutex> locks(blocks);
    parallelFor(std::ssize(tiles), task, [&](std::int64_t tile) {
        const auto [upper, lower] = tiles[tile];
        const std::int64_t top = upper * tileSide;
        const std::int64_t left = lower * tileSide;
        RowMatrix<float> products(std::min(tileSide, size - top), std::min(tileSide, size - left));
        inference::multiplyMatrices<float>(
            all.rowsFrom(top, products.rows()), all.rowsFrom(left, products.cols()),
            {products.data(), products.rows(), products.cols()}, {.isRightTransposed = true});

        const std::scoped_lock first(locks[upper]);
        const auto second = upper == lower ? std::unique_lock<std::mutex>() : std::unique_lock(locks[lower]);
        const float* reach = nearest.reach();
        for (std::int64_t row = top; row < top + products.rows(); ++row) {
            const float* line = products.row(row - top).data();
            const float own = squares[row];
            for (std::int64_t other = std::max(left, row + 1); other < left + products.cols(); ++other) {
                const float distance = own + squares[other] - 2 * line[other - left];
                if (distance <= std::max(reach[row], reach[other])) [[unlikely]] {
                    nearest.offer(row, {distance, std::int32_t(other)});
                    nearest.offer(other, {distance, std::int32_t(row)});
                }
            }
        }
    });

    // A small distance is a difference of large products, so it is measured again.
    std::vector<Neighbour> found = nearest.take();
    parallelFor(size, task.quiet(), [&](std::int64_t row) {
        const std::span own(&found[row * count], count);
        for (Neighbour& neighbour : own)
            neighbour.distance = (rows.row(row) - rows.row(neighbour.row)).norm();
        std::sort(own.begin(), own.end());
    });
    return found;
}

std::vector<SimilarRow> similarRows(const Tensor& matrix, std::int64_t row, std::int64_t count,
                                    const Task& task)
{
    Matrix values = readMatrix(matrix, {}, task);
    rescale(values);
    std::vector<SimilarRow> similar;
    const auto measure = [&](const auto& rows) {
        const Eigen::RowVectorXd wanted = rows.row(row).template cast<double>().normalized();
        if (wanted.isZero(0))
            throw Error(Text::tr("row %1 holds only zeros, so it has no cosine to any other").arg(row));
        Eigen::RowVectorXd wide(rows.cols());
        for (std::int64_t other = 0; other < rows.rows(); ++other) {
            task.throwIfStopped();
            wide = rows.row(other).template cast<double>();
            if (const double length = wide.norm(); length > 0 && other != row)
                similar.push_back({other, std::clamp(wide.dot(wanted) / length, -1.0, 1.0)});
        }
    };
    std::visit(measure, values);
    const auto end = similar.begin() + std::min(count, std::ssize(similar));
    std::ranges::partial_sort(similar, end, {},
                              [](const SimilarRow& one) { return std::pair(-one.cosine, one.row); });
    return {similar.begin(), end};
}

} // namespace tensorscope
