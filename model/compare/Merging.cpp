#include "model/compare/Merging.h"

#include "model/catalog/Adapter.h"
#include "model/tensor/Computed.h"
#include "model/tensor/Sources.h"

#include <QRegularExpression>
#include <QSet>

#include <Eigen/Core>

#include <cmath>

namespace tensorscope {
namespace {

/// The matrices whose product is added to one tensor of the base.
struct LowRankChange {
    QString module;
    /// `[r, in…]` and `[out, r…]`.
    std::optional<Tensor> down;
    std::optional<Tensor> up;
    bool isEmbedding = false;
    std::optional<Tensor> bias;
};

struct AdapterTensors {
    std::map<QString, LowRankChange> changes;
    /// Saved whole, under the names that they have in the base.
    std::vector<SideTensor> whole;
};

Error unmergeable(const QString& reason, const QString& path = {})
{
    return Error(Text::tr("the adapter cannot be merged into the other side: %1").arg(reason), path);
}

template <class T>
T orUnmergeable(const Result<T>& result)
{
    if (!result)
        throw unmergeable(result.error().cause(), result.error().path());
    return *result;
}

AdapterTensors sortedByUse(const SideContents& adapter)
{
    static const QRegularExpression lowRank(
        R"(^(.+)\.lora_(A\.weight|B\.weight|B\.bias|embedding_A|embedding_B)$)");

    AdapterTensors sorted;
    for (const SideTensor& tensor : adapter.tensors) {
        if (tensor.address.part != adapter.tensors.front().address.part)
            break;
        const std::optional<QString> name = Adapter::unwrappedName(tensor.address.name);
        if (!name)
            continue;
        const QRegularExpressionMatch match = lowRank.match(*name);
        if (match.hasMatch()) {
            const QString use = match.captured(2);
            LowRankChange& change = sorted.changes[match.captured(1)];
            change.module = match.captured(1);
            change.isEmbedding = use.startsWith(u"embedding");
            (use == u"B.bias" ? change.bias : use.contains('A') ? change.down : change.up) = tensor.tensor;
        } else if (name->contains(u".lora_")) {
            throw unmergeable(Text::tr("\"%1\" is no part of a plain LoRA").arg(tensor.name));
        } else {
            sorted.whole.push_back(tensor);
            sorted.whole.back().name = sorted.whole.back().label = *name;
            sorted.whole.back().aliases.clear();
        }
    }
    return sorted;
}

/// Where each name is among the base's tensors. Transformers loads a body's checkpoint into a model with a
/// head and the reverse, so one side's names may lack the other's first word, such as `transformer.`.
QHash<QString, std::size_t> placesIn(const SideContents& base, const QStringList& names,
                                     const QStringList& renames, const Task& task)
{
    QHash<QString, std::size_t> places;
    QSet<std::size_t> taken;
    const auto seek = [&](int ownWordsDropped, int baseWordsDropped) {
        SideContents wanted;
        SideContents offered;
        for (const QString& name : names)
            wanted.tensors.push_back({.name = name.section('.', ownWordsDropped)});
        for (const SideTensor& tensor : base.tensors)
            offered.tensors.push_back({.name = tensor.address.name.section('.', baseWordsDropped)});
        for (const Match& match : pairTensors(offered, wanted, {renames}, task).matches) {
            if (match.a && match.b && !places.contains(names[*match.b]) && !taken.contains(*match.a)) {
                places.insert(names[*match.b], *match.a);
                taken.insert(*match.a);
            }
        }
    };
    seek(0, 0);
    // All names lack the word or none does, but for those of a head.
    if (2 * places.size() <= names.size())
        seek(1, 0);
    if (2 * places.size() <= names.size())
        seek(0, 1);
    return places;
}

Tensor asMatrix(const Tensor& tensor)
{
    return reshaped(tensor, {tensor.shape().front(), tensor.size() / tensor.shape().front()});
}

/// `weight + scale × left · right`
Tensor withProduct(const Tensor& weight, const Tensor& left, const Tensor& right, float scale)
{
    using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const Tensor matrix = asMatrix(weight);
    const auto fill = [=](AxisRange rows, AxisRange columns, float* out) {
        matrix.readValues(rows.start * matrix.shape()[1] + columns.start, rows.count * columns.count, out);
        constexpr std::int64_t mostRanks = 64;
        for (std::int64_t first = 0; first < left.shape()[1]; first += mostRanks) {
            const AxisRange ranks{first, std::min(mostRanks, left.shape()[1] - first)};
            const std::vector<float> lefts = left.readValues<float>({rows, ranks});
            const std::vector<float> rights = right.readValues<float>({ranks, columns});
            const Matrix product = Eigen::Map<const Matrix>(lefts.data(), rows.count, ranks.count)
                                 * Eigen::Map<const Matrix>(rights.data(), ranks.count, columns.count);
            Eigen::Map<Matrix>(out, rows.count, columns.count) += scale * product;
        }
    };
    return reshaped(computedMatrix(matrix.shape()[0], matrix.shape()[1], {weight, left, right}, fill),
                    weight.shape());
}

class Merger {
public:
    Merger(const SideContents& base, const SideContents& adapter, const Task& task)
        : m_settings(*orUnmergeable(attemptParsing([&] { return adapter.adapter->get(task); })))
        , m_task(task)
        , m_merged(adapter)
    {
        m_merged.tensors = base.tensors;
    }

    const QString& path() const { return m_settings.path; }

    SideContents run(const SideContents& adapter, const QStringList& renames)
    {
        const AdapterTensors tensors = sortedByUse(adapter);
        QStringList names;
        for (const SideTensor& tensor : tensors.whole)
            names << tensor.name;
        for (const auto& [module, change] : tensors.changes) {
            names << module + ".weight";
            if (change.bias)
                names << module + ".bias";
        }
        names.removeDuplicates();
        m_places = placesIn(m_merged, names, renames, m_task);

        for (const SideTensor& tensor : tensors.whole) {
            if (m_places.contains(tensor.name))
                m_merged.tensors[m_places[tensor.name]].tensor = tensor.tensor;
            else
                m_merged.tensors.push_back(tensor);
        }
        for (const auto& [module, change] : tensors.changes)
            apply(change);
        if (!m_squareModule.isEmpty() && !m_contraryModule.isEmpty()) {
            throw unmergeable(
                Text::tr("its fan_in_fan_out does not hold for \"%1\", so nothing tells which way "
                         "round the square \"%2\" is stored")
                    .arg(m_contraryModule, m_squareModule));
        }
        return std::move(m_merged);
    }

private:
    Tensor& target(const QString& name)
    {
        if (!m_places.contains(name))
            throw unmergeable(Text::tr("that has no \"%1\"").arg(name));
        Tensor& tensor = m_merged.tensors[m_places[name]].tensor;
        if (isInteger(tensor.dtype()) || !fitsFloat(tensor.dtype()) || tensor.rank() == 0
            || tensor.size() == 0) {
            throw unmergeable(Text::tr("\"%1\" is %2 %3 there, and must hold floats of at most 32 bits")
                                  .arg(name, tensor.storedType(), shapeText(tensor.shape())));
        }
        return tensor;
    }

    float scaleOf(const QString& module, std::int64_t rank) const
    {
        m_task.throwIfStopped();
        return float(orUnmergeable(attempt([&] { return m_settings.scaleOf(module, rank); })));
    }

    /// PEFT goes by each module's class, and saves one flag for all, so the shapes count where they can tell.
    bool isStoredTransposed(const LowRankChange& change, const Shape& stored, const Shape& product)
    {
        if (change.isEmbedding || stored.size() != 2)
            return change.isEmbedding;
        if (product[0] == product[1]) {
            m_squareModule = change.module;
            return m_settings.isTransposed;
        }
        const bool isTransposed = stored != product;
        if (isTransposed != m_settings.isTransposed)
            m_contraryModule = change.module;
        return isTransposed;
    }

    void apply(const LowRankChange& change)
    {
        const auto isMatrix = [](const std::optional<Tensor>& tensor) {
            return tensor && tensor->rank() >= 2 && tensor->size() > 0;
        };
        if (!isMatrix(change.down) || !isMatrix(change.up)
            || asMatrix(*change.up).shape()[1] != change.down->shape()[0])
            throw unmergeable(Text::tr("\"%1\" has no lora_A and lora_B of one rank").arg(change.module));
        const Tensor down = asMatrix(*change.down);
        const Tensor up = asMatrix(*change.up);
        const float scale = scaleOf(change.module, down.shape()[0]);

        Tensor& weight = target(change.module + ".weight");
        const Shape product{up.shape()[0], down.shape()[1]};
        const bool isTransposed = isStoredTransposed(change, weight.shape(), product);
        if (asMatrix(weight).shape() != (isTransposed ? Shape{product[1], product[0]} : product)) {
            throw unmergeable(
                Text::tr("\"%1\" is %2 there, and its change is %3")
                    .arg(change.module + ".weight", shapeText(weight.shape()), shapeText(product)));
        }
        weight = isTransposed ? withProduct(weight, transposed(down, {1, 0}), transposed(up, {1, 0}), scale)
                              : withProduct(weight, up, down, scale);
        if (!change.bias)
            return;
        Tensor& bias = target(change.module + ".bias");
        if (bias.rank() != 1 || bias.shape() != change.bias->shape())
            throw unmergeable(Text::tr("the bias of \"%1\" has another shape there").arg(change.module));
        bias = withProduct(bias, asMatrix(*change.bias), memoryTensor<float>({1, 1}, {1}), scale);
    }

    Adapter m_settings;
    const Task& m_task;
    SideContents m_merged;
    QHash<QString, std::size_t> m_places;
    QString m_squareModule;
    QString m_contraryModule;
};

} // namespace

bool isAdapterFor(const SideContents& side, const SideContents& other)
{
    if (!side.adapter || other.adapter || side.isLone || other.isLone)
        return false;
    const QString& first = side.tensors.front().address.name;
    return std::ranges::none_of(other.tensors, [&](const SideTensor& tensor) {
        return tensor.name.contains(u".lora_") || tensor.address.name == first;
    });
}

SideContents mergedSide(const SideContents& base, const SideContents& adapter, const QStringList& renames,
                        const Task& task)
{
    Merger merger(base, adapter, task);
    return withErrorPath(merger.path(), [&] { return merger.run(adapter, renames); });
}

} // namespace tensorscope
