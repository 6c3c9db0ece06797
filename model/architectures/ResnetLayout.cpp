#include "model/architectures/Resnet.h"

#include <QSet>

namespace tensorscope {
namespace {

/// Of the first model that has one. A moving average beside the model is no parameter.
std::optional<QString> resnetPrefixIn(const Catalog& catalog)
{
    const QString firstBlock = "layer1.0.conv1.weight";
    for (const TensorEntry& entry : catalog.tensors) {
        if (entry.isParameter() && entry.name.endsWith(firstBlock)) {
            const QString prefix = entry.name.chopped(firstBlock.size());
            return catalog.find(prefix + "conv1.weight") ? std::optional(prefix) : std::nullopt;
        }
    }
    return std::nullopt;
}

/// Follows the channels through the network, and ticks off the tensors that it uses.
class ResnetSurvey {
public:
    ResnetSurvey(const Catalog& catalog, const QString& prefix)
        : m_catalog(catalog)
        , m_layout{.prefix = prefix}
    {
        for (std::size_t index = 0; index < catalog.tensors.size(); ++index) {
            const TensorEntry& entry = catalog.tensors[index];
            if (entry.isParameter() && entry.name.startsWith(prefix))
                m_layout.tensors.insert(entry.name.sliced(prefix.size()), index);
        }
    }

    ResnetLayout run()
    {
        constexpr int stages = 4;
        constexpr int stemWindow = 7;
        if (const Shape& stem = shapeOf("conv1.weight"); stem.size() == 4 && stem.back() == 3)
            throw Error(Text::tr("conv1 is 3×3, as in the variants for CIFAR, whose strides differ"));
        std::int64_t channels = convolution("conv1", "bn1", stemWindow, unknownSize);

        for (int stage = 1; stage <= stages; ++stage) {
            const auto pathOf = [&](int number) { return QString("layer%1.%2").arg(stage).arg(number); };
            for (int number = 0; number == 0 || has(pathOf(number) + ".conv1.weight"); ++number)
                channels = block(pathOf(number), stage > 1 && number == 0 ? 2 : 1, channels);
        }

        m_layout.hasHead = has("fc.weight");
        if (m_layout.hasHead) {
            const Shape& head = shapeOf("fc.weight");
            require("fc.weight", head.size() == 2 && head[1] == channels);
            if (has("fc.bias"))
                require("fc.bias", shapeOf("fc.bias") == Shape{head[0]});
        }
        requireNothingElse();
        m_layout.name = usualName();
        return std::move(m_layout);
    }

private:
    bool has(const QString& name) const { return m_layout.tensors.contains(name); }

    const Shape& shapeOf(const QString& name)
    {
        if (!has(name))
            throw Error(Text::tr("\"%1\" is missing").arg(m_layout.prefix + name));
        m_used.insert(name);
        return m_catalog.tensors[m_layout.tensors.value(name)].tensor.shape();
    }

    void require(const QString& name, bool fits)
    {
        if (!fits)
            throw Error(
                Text::tr("\"%1\" has the shape %2").arg(m_layout.prefix + name, shapeText(shapeOf(name))));
    }

    /// With the batch norm after it. Gives the channels that come out.
    std::int64_t convolution(const QString& path, const QString& norm, int window, std::int64_t channels)
    {
        const QString name = path + ".weight";
        const Shape& shape = shapeOf(name);
        require(name, shape.size() == 4 && shape[0] > 0 && shape[1] > 0 && shape[2] == window
                          && shape[3] == window);
        if (channels != unknownSize && channels != shape[1]) {
            // Only a ResNeXt's 3×3 convolutions have groups.
            require(name, window == 3 && channels % shape[1] == 0 && shape[0] % (channels / shape[1]) == 0);
            m_hasGroups = true;
        }
        for (const char* const part : {".weight", ".bias", ".running_mean", ".running_var"})
            require(norm + part, shapeOf(norm + part) == Shape{shape[0]});
        return shape[0];
    }

    std::int64_t block(const QString& path, int stride, std::int64_t given)
    {
        const ResnetLayout::Block block{path, has(path + ".conv3.weight") ? 3 : 2, stride,
                                        has(path + ".downsample.0.weight")};
        std::int64_t channels = given;
        for (int number = 1; number <= block.convolutions; ++number) {
            const int window = block.convolutions == 3 && number != 2 ? 1 : 3;
            channels = convolution(path + ".conv" + QString::number(number),
                                   path + ".bn" + QString::number(number), window, channels);
        }
        if (block.hasDownsample || stride > 1 || channels != given) {
            const std::int64_t shortcut =
                convolution(path + ".downsample.0", path + ".downsample.1", 1, given);
            require(path + ".downsample.0.weight", shortcut == channels);
        }
        m_layout.blocks.push_back(block);
        return channels;
    }

    /// Squeeze-and-excitation, say, would be left out in silence.
    void requireNothingElse() const
    {
        QStringList others = m_layout.tensors.keys();
        others.removeIf([this](const QString& name) { return m_used.contains(name); });
        if (!others.isEmpty())
            throw Error(
                Text::tr("\"%1\" has no place in one").arg(m_layout.prefix + std::ranges::min(others)));
    }

    QString usualName()
    {
        int depth = 2;
        for (const ResnetLayout::Block& block : m_layout.blocks)
            depth += block.convolutions;
        const bool isWide = has("layer1.0.conv3.weight")
                         && shapeOf("layer1.0.conv3.weight")[0] == 2 * shapeOf("layer1.0.conv2.weight")[0];
        if (m_hasGroups)
            return QString("ResNeXt-%1").arg(depth);
        return QString(isWide ? "Wide ResNet-%1" : "ResNet-%1").arg(depth);
    }

    const Catalog& m_catalog;
    ResnetLayout m_layout;
    QSet<QString> m_used;
    bool m_hasGroups = false;
};

} // namespace

bool hasResnetStem(const Catalog& catalog)
{
    return resnetPrefixIn(catalog).has_value();
}

ResnetLayout resnetLayoutOf(const Catalog& catalog)
{
    return ResnetSurvey(catalog, resnetPrefixIn(catalog).value_or(QString())).run();
}

} // namespace tensorscope
