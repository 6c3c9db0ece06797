#include "model/compare/Pairing.h"

#include "model/tensor/Sources.h"

#include <QHash>

#include <algorithm>
#include <numeric>

namespace tensorscope {
namespace {

/// For each tensor, its name and then its aliases.
using NameLists = std::vector<QStringList>;
using Respell = QString (*)(const QString&);

QStringList unwrappedPieces(QString name)
{
    static const QStringList wrappers{
        "module",     "_orig_mod",       "_fsdp_wrapped_module", "_checkpoint_wrapped_module",
        "state_dict", "model_state_dict"};
    for (const char* suffix : {":0", "/.ATTRIBUTES/VARIABLE_VALUE"}) {
        if (name.endsWith(suffix))
            name.chop(qsizetype(qstrlen(suffix)));
    }
    QStringList pieces = name.replace('/', '.').split('.');
    pieces.removeIf([](const QString& piece) { return wrappers.contains(piece); });
    return pieces;
}

/// Training scripts and savers keep the model under a key of their own.
QStringList piecesInsideModel(const QString& name)
{
    static const QStringList holders{"app", "model", "model_weights", "net", "params"};
    QStringList pieces = unwrappedPieces(name);
    while (pieces.size() > 1 && holders.contains(pieces.front()))
        pieces.removeFirst();
    return pieces;
}

/// Keras's HDF5 files keep a weight in its layer's group, under a path that names the layer again, perhaps
/// after the model: `conv/sequential/conv/kernel`.
QStringList piecesInsideLayer(const QString& name)
{
    QStringList pieces = piecesInsideModel(name);
    if (pieces.size() > 2 && pieces[0] == pieces[1])
        pieces.removeFirst();
    else if (pieces.size() > 3 && pieces[0] == pieces[2])
        pieces.remove(0, 2);
    return pieces;
}

QStringList portedPieces(const QString& name)
{
    static const QHash<QString, QString> torchNames{
        {"kernel", "weight"}, {"weights", "weight"},           {"depthwise_kernel", "weight"},
        {"gamma", "weight"},  {"embeddings", "weight"},        {"beta", "bias"},
        {"biases", "bias"},   {"moving_mean", "running_mean"}, {"moving_variance", "running_var"}};
    QStringList pieces = piecesInsideLayer(name);
    if (!pieces.isEmpty())
        pieces.back() = torchNames.value(pieces.back(), pieces.back());
    return pieces;
}

std::vector<Respell> spellings(bool isPort)
{
    std::vector<Respell> all{[](const QString& name) { return name; },
                             [](const QString& name) { return unwrappedPieces(name).join('.'); },
                             [](const QString& name) { return piecesInsideModel(name).join('.'); },
                             [](const QString& name) { return piecesInsideLayer(name).join('.'); }};
    if (isPort) {
        all.push_back([](const QString& name) { return portedPieces(name).join('_'); });
        all.push_back([](const QString& name) {
            const QStringList pieces = portedPieces(name);
            return pieces.mid(std::max<qsizetype>(0, pieces.size() - 2)).join('_');
        });
    }
    return all;
}

NameLists namesOf(const SideContents& side)
{
    NameLists names;
    for (const SideTensor& tensor : side.tensors)
        names.push_back(QStringList{tensor.name} + tensor.aliases);
    return names;
}

bool applyRename(NameLists& lists, const QString& from, const QString& to)
{
    bool isUsed = false;
    for (QStringList& names : lists) {
        for (QString& name : names) {
            isUsed |= name.contains(from);
            name.replace(from, to);
        }
    }
    return isUsed;
}

class Matcher {
public:
    Matcher(NameLists a, NameLists b)
        : m_a(std::move(a))
        , m_b(std::move(b))
        , m_partners(m_a.size())
        , m_isTaken(m_b.size())
    {
    }

    void join(std::size_t a, std::size_t b)
    {
        if (m_partners[a] || m_isTaken[b])
            return;
        m_partners[a] = b;
        m_isTaken[b] = true;
    }

    /// Looks at the first `depth` names of each tensor that is still single.
    void joinBy(Respell respell, qsizetype depth, const Task& task)
    {
        std::map<QString, Holders> holders;
        const auto enter = [&](const QStringList& names, std::size_t index, auto side) {
            task.throwIfStopped();
            for (const QString& name : names.mid(0, depth)) {
                std::vector<std::size_t>& list = holders[respell(name)].*side;
                if (list.empty() || list.back() != index)
                    list.push_back(index);
            }
        };
        for (std::size_t index = 0; index < m_a.size(); ++index) {
            if (!m_partners[index])
                enter(m_a[index], index, &Holders::a);
        }
        for (std::size_t index = 0; index < m_b.size(); ++index) {
            if (!m_isTaken[index])
                enter(m_b[index], index, &Holders::b);
        }
        for (const auto& [name, holder] : holders) {
            if (holder.a.size() == 1 && holder.b.size() == 1)
                join(holder.a.front(), holder.b.front());
        }
    }

    std::vector<Match> matches() const
    {
        std::vector<Match> all;
        all.reserve(m_a.size());
        for (std::size_t index = 0; index < m_a.size(); ++index)
            all.push_back({index, m_partners[index]});
        for (std::size_t index = 0; index < m_b.size(); ++index) {
            if (!m_isTaken[index])
                all.push_back({std::nullopt, index});
        }
        return all;
    }

private:
    struct Holders {
        std::vector<std::size_t> a;
        std::vector<std::size_t> b;
    };

    NameLists m_a;
    NameLists m_b;
    std::vector<std::optional<std::size_t>> m_partners;
    std::vector<bool> m_isTaken;
};

/// Keras keeps a kernel as [window…, in, out], and a depthwise one as [window…, in, multiplier].
/// PyTorch keeps them as [out, in, window…] and [in × multiplier, 1, window…].
std::optional<Tensor> kernelForTorch(const Tensor& keras, const Shape& wanted)
{
    const int window = keras.rank() - 2;
    std::vector<int> axes(keras.rank());
    std::iota(axes.begin() + 2, axes.end(), 0);
    axes[0] = window + 1;
    axes[1] = window;
    if (Tensor turned = transposed(keras, axes); turned.shape() == wanted)
        return turned;

    std::swap(axes[0], axes[1]);
    const Tensor turned = transposed(keras, axes);
    Shape depthwise = turned.shape();
    depthwise[0] *= std::exchange(depthwise[1], 1);
    return window > 0 && depthwise == wanted ? std::optional(reshaped(turned, wanted)) : std::nullopt;
}

std::optional<Tensor> kernelForKeras(const Tensor& torch, const Shape& wanted)
{
    const int window = torch.rank() - 2;
    std::vector<int> axes(torch.rank());
    std::iota(axes.begin(), axes.end() - 2, 2);
    axes[window] = 1;
    axes[window + 1] = 0;
    if (Tensor turned = transposed(torch, axes); turned.shape() == wanted)
        return turned;

    std::swap(axes[window], axes[window + 1]);
    const Tensor turned = transposed(torch, axes);
    Shape depthwise = wanted;
    depthwise[window] *= std::exchange(depthwise[window + 1], 1);
    return window > 0 && depthwise == turned.shape() ? std::optional(reshaped(turned, wanted)) : std::nullopt;
}

} // namespace

std::pair<QString, QString> parseRename(const QString& rule)
{
    const qsizetype sign = rule.indexOf('=');
    if (sign < 1)
        throw Error(Text::tr("\"%1\" is no rename rule: write OLD=NEW").arg(rule));
    return {rule.left(sign), rule.mid(sign + 1)};
}

Pairing pairTensors(const SideContents& a, const SideContents& b, const PairingRules& rules, const Task& task)
{
    Pairing pairing;
    NameLists namesA = namesOf(a);
    NameLists namesB = namesOf(b);
    for (const QString& rule : rules.renames) {
        const auto [from, to] = parseRename(rule);
        if (!applyRename(namesA, from, to) && !applyRename(namesB, from, to))
            pairing.unusedRenames << rule;
    }

    Matcher matcher(std::move(namesA), std::move(namesB));
    if (a.isLone && b.isLone)
        matcher.join(0, 0);
    constexpr qsizetype allNames = 3;
    for (const Respell respell : spellings(rules.transposes)) {
        for (qsizetype depth = 1; depth <= allNames; ++depth)
            matcher.joinBy(respell, depth, task);
    }
    pairing.matches = matcher.matches();
    return pairing;
}

std::optional<Tensor> portedKernel(const SideTensor& a, const SideTensor& b)
{
    const Shape& wanted = a.tensor.shape();
    if (a.tensor.rank() < 2 || a.tensor.rank() != b.tensor.rank() || a.tensor.size() != b.tensor.size()
        || a.tensor.size() == 0 || !b.tensor.isNumeric())
        return std::nullopt;
    // Both frameworks keep an embedding as [tokens, width].
    const QString names = a.name + b.name + a.aliases.join(' ') + b.aliases.join(' ');
    const bool isEmbedding = names.contains("embed", Qt::CaseInsensitive) && !names.contains("kernel");
    if (isEmbedding && wanted == b.tensor.shape())
        return std::nullopt;

    // The shapes tell the direction, except for kernels such as [3, 3, 3, 3].
    const auto forKeras = kernelForKeras(b.tensor, wanted);
    const auto forTorch = kernelForTorch(b.tensor, wanted);
    const bool aIsKeras = a.axisOrder == AxisOrder::ChannelsLast || b.axisOrder == AxisOrder::ChannelsFirst
                       || a.name.contains("kernel");
    return forKeras && (aIsKeras || !forTorch) ? forKeras : forTorch;
}

} // namespace tensorscope
