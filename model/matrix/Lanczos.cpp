#include "model/matrix/Lanczos.h"

#include "model/core/Parallel.h"
#include "model/matrix/RowKernel.h"

#include <Eigen/Eigenvalues>

#include <random>

namespace tensorscope {
namespace {

using Vector = Eigen::VectorXd;

/// `left = rows × right + keep × left`; gives `rowsᵀ × left`. The stripes depend on the shape alone.
template <class T>
Vector sweep(const T* values, std::int64_t rows, const Vector& right, double keep, Vector& left,
             bool isBackwards, const Task& task)
{
    const std::int64_t columns = right.size();
    const std::int64_t stripes = std::clamp<std::int64_t>(std::min(rows * columns >> 17, rows / 16), 1, 32);
    Eigen::MatrixXd sums(columns, stripes);
    parallelFor(stripes, task.quiet(), [&](std::int64_t turn) {
        const std::int64_t stripe = isBackwards ? stripes - 1 - turn : turn;
        const std::int64_t first = rows * stripe / stripes;
        sums.col(stripe).setZero();
        sweepRows(values + first * columns, {rows * (stripe + 1) / stripes - first, columns, right.data(),
                                             keep, left.data() + first, sums.col(stripe).data()});
    });
    for (std::int64_t stripe = 1; stripe < stripes; ++stripe)
        sums.col(0) += sums.col(stripe);
    return sums.col(0);
}

/// Orthonormal vectors.
class Basis {
public:
    Basis(std::int64_t width, const Task& task)
        : m_width(width)
        , m_task(task)
    {
    }

    std::int64_t size() const { return std::ssize(m_values) / m_width; }
    bool isFull() const { return size() == m_width; }
    void add(const Vector& vector)
    {
        m_values.insert(m_values.end(), vector.data(), vector.data() + m_width);
    }
    void shorten(std::int64_t size) { m_values.resize(size * m_width); }
    Eigen::Map<const Vector> at(std::int64_t index) const { return {&m_values[index * m_width], m_width}; }

    /// Leaves the direction of what lies outside the basis, and gives its length. If nothing does, the
    /// direction is a random one.
    double separate(Vector& vector)
    {
        Vector shares = Vector::Zero(size());
        double length = vector.norm();
        // What shrank much is rounding to a large part, and needs another pass.
        for (int pass = 0; pass < 3 && length > 1e-100; ++pass) {
            vector -= sweep(m_values.data(), size(), vector, 0, shares, pass % 2 == 1, m_task);
            const double before = std::exchange(length, vector.norm());
            if (length > 0.7 * before) {
                vector /= length;
                return length;
            }
        }
        vector = randomDirection();
        return 0;
    }

    Vector randomDirection()
    {
        Vector vector(m_width);
        for (double& value : vector)
            value = double(m_random() >> 11) * 0x1p-53 - 0.5;
        separate(vector);
        return vector;
    }

private:
    std::int64_t m_width;
    const Task& m_task;
    std::vector<double> m_values;
    std::mt19937_64 m_random; // NOLINT(bugprone-random-generator-seed): results must repeat
};

/// Builds `matrix × V = U × B` a column at a time, outside of what the basis holds already. Only V is kept
/// orthogonal, which is enough for the singular values of B to be right.
class Recurrence {
public:
    Recurrence(const Matrix& matrix, Basis& basis, const Task& task)
        : m_matrix(matrix)
        , m_basis(basis)
        , m_task(task)
        , m_left(Vector::Zero(std::visit([](const auto& values) { return values.rows(); }, matrix)))
        , m_right(basis.randomDirection())
    {
    }

    std::int64_t steps() const { return std::ssize(m_entries) / 2; }

    void advance(std::int64_t count)
    {
        for (; count > 0 && !m_basis.isFull(); --count)
            step();
    }

    /// They are the positive eigenvalues of a tridiagonal matrix that has B's entries beside a diagonal of 0.
    std::vector<double> largestValues(std::int64_t count) const
    {
        const Vector entries = Eigen::Map<const Vector>(m_entries.data(), 2 * steps() - 1);
        const double scale = entries.maxCoeff();
        std::vector<double> values(count);
        if (scale == 0)
            return values;
        const auto solver = solved(Vector::Zero(2 * steps()), entries / scale, Eigen::EigenvaluesOnly);
        for (std::int64_t index = 0; index < count; ++index)
            values[index] = scale * std::abs(solver.eigenvalues()[2 * steps() - 1 - index]);
        std::ranges::sort(values, std::greater());
        return values;
    }

    /// From the eigenvectors of BᵀB.
    RowMatrix<double> largestVectors(std::int64_t count) const
    {
        const double scale = std::max(std::ranges::max(m_entries), 1e-100);
        const auto entry = [&](std::int64_t index) { return index < 0 ? 0 : m_entries[index] / scale; };
        Vector diagonal(steps());
        Vector beside(steps());
        for (std::int64_t index = 0; index < steps(); ++index) {
            diagonal[index] = std::pow(entry(2 * index), 2) + std::pow(entry(2 * index - 1), 2);
            beside[index] = entry(2 * index) * entry(2 * index + 1);
        }
        const auto solver = solved(diagonal, beside.head(steps() - 1), Eigen::ComputeEigenvectors);
        RowMatrix<double> vectors = RowMatrix<double>::Zero(count, m_right.size());
        for (std::int64_t row = 0; row < count; ++row) {
            for (std::int64_t index = 0; index < steps(); ++index)
                vectors.row(row) += solver.eigenvectors()(index, steps() - 1 - row) * m_basis.at(index);
        }
        return vectors;
    }

private:
    using Solver = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

    static Solver solved(const Vector& diagonal, const Vector& beside, int options)
    {
        Solver solver;
        if (solver.computeFromTridiagonal(diagonal, beside, options).info() != Eigen::Success)
            throw Error(Text::tr("the singular values did not converge"));
        return solver;
    }

    void step()
    {
        m_basis.add(m_right);
        const double keep = m_entries.empty() ? 0 : -m_entries.back();
        // Going to and fro, each pass begins with the rows that the last one left in the cache.
        const auto multiply = [&](const auto& values) {
            return sweep(values.data(), values.rows(), m_right, keep, m_left, steps() % 2 == 1, m_task);
        };
        const Vector back = std::visit(multiply, m_matrix);
        const double length = m_left.norm();
        const double inverse = length > 1e-100 ? 1 / length : 0;
        m_left *= inverse;
        m_right = back * inverse - length * m_right;
        m_entries.push_back(length);
        m_entries.push_back(m_basis.isFull() ? 0 : m_basis.separate(m_right));
    }

    const Matrix& m_matrix;
    Basis& m_basis;
    const Task& m_task;
    Vector m_left;
    Vector m_right;
    /// Of B: on its diagonal and above it, in turn.
    std::vector<double> m_entries;
};

double toleranceOf(double value, double largest)
{
    return 1e-8 * value + 1e-14 * largest;
}

/// One start finds a repeated value only once, until rounding brings out the next copy. So a second start
/// looks for anything larger than the last of `values` among the directions that the first has not seen.
bool missesValue(const Matrix& matrix, Basis& basis, const std::vector<double>& values, const Task& task)
{
    const std::int64_t size = basis.size();
    Recurrence probe(matrix, basis, task);
    probe.advance(24 + size / 32);
    basis.shorten(size);
    return probe.largestValues(1).front() > values.back() + toleranceOf(values.back(), values.front());
}

void advanceUntilSettled(const Matrix& matrix, Basis& basis, Recurrence& recurrence, std::int64_t count,
                         std::int64_t columns, const Task& task)
{
    // A flat spectrum takes about so many steps, and any other fewer.
    const double likely =
        std::min(double(columns), 100 + 2 * std::cbrt(double(columns) * double(count) * double(count)));
    // Stopping early would then save less than the checks cost.
    const bool runsToEnd = 3 * count > columns;
    std::vector<double> values;
    // A check costs as much as ten steps, so they are far apart until the last value has nearly settled.
    bool isNear = false;
    while (!basis.isFull()) {
        const auto done = double(recurrence.steps());
        task.report(done, runsToEnd ? double(columns) : std::max(likely, done * 1.05));
        const bool isChecked = !runsToEnd && recurrence.steps() >= count;
        recurrence.advance(isChecked ? 8 + recurrence.steps() / (isNear ? 64 : 8) : 8);
        if (!isChecked || basis.isFull())
            continue;
        const std::vector<double> before = std::exchange(values, recurrence.largestValues(count));
        isNear = !before.empty() && values.back() - before.back() < 5e-3 * values.back();
        const auto isSame = [&](double now, double then) {
            return std::abs(now - then) <= toleranceOf(now, values.front());
        };
        if (!std::ranges::equal(values, before, isSame))
            continue;
        if (!missesValue(matrix, basis, values, task))
            return;
        recurrence.advance(recurrence.steps() / 4);
    }
}

template <class Read>
auto solve(const Matrix& matrix, std::int64_t count, const Task& task, Read read)
{
    const std::int64_t columns = std::visit([](const auto& values) { return values.cols(); }, matrix);
    Basis basis(columns, task);
    Recurrence recurrence(matrix, basis, task);
    advanceUntilSettled(matrix, basis, recurrence, count, columns, task);
    return (recurrence.*read)(count);
}

} // namespace

std::vector<double> singularValues(const Matrix& matrix, std::int64_t count, const Task& task)
{
    return solve(matrix, count, task, &Recurrence::largestValues);
}

RowMatrix<double> rightSingularVectors(const Matrix& matrix, std::int64_t count, const Task& task)
{
    return solve(matrix, count, task, &Recurrence::largestVectors);
}

} // namespace tensorscope
