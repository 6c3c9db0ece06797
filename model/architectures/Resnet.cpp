#include "model/architectures/Resnet.h"

#include "model/graph/PicturePreparation.h"
#include "model/inference/Algebra.h"
#include "model/inference/ChannelsFirst.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/Windows.h"

namespace tensorscope {
namespace {

using namespace inference;

Window paddedWindow(std::int64_t size, std::int64_t stride)
{
    const Margin margin{size / 2, size / 2};
    return {.strides = {stride, stride},
            .padding = Padding::Explicit,
            .margins = {margin, margin},
            .isChannelsFirst = true};
}

/// As torchvision prepares ImageNet's. Its moments are for colour pictures only.
PicturePreparation imageNetPreparation(std::int64_t channels)
{
    PicturePreparation preparation{.shortestEdge = 256, .crop = PicturePreparation::Size{224, 224}};
    if (channels == 3) {
        preparation.mean = {0.485F, 0.456F, 0.406F};
        preparation.deviation = {0.229F, 0.224F, 0.225F};
    }
    return preparation;
}

class ResnetBuilder {
public:
    ResnetBuilder(const ResnetLayout& layout, const Catalog& catalog)
        : m_layout(layout)
        , m_catalog(catalog)
    {
    }

    Graph build()
    {
        const Shape pictures{unknownSize, tensorAt("conv1.weight").shape()[1], unknownSize, unknownSize};
        m_graph.picture = std::make_shared<const PicturePreparation>(imageNetPreparation(pictures[1]));
        Port x = m_graph.add({.name = "input",
                              .type = "Input",
                              .kind = Node::Kind::Placeholder,
                              .shape = pictures,
                              .dtype = DType::Float32});
        x = maxPool(relu("relu", batchNorm("bn1", convolution("conv1", x, 2))));
        for (const ResnetLayout::Block& block : m_layout.blocks) {
            x = residualBlock(block, x);
            nameValue(block.path, x);
            nameValue(block.path.section('.', 0, 0), x);
        }
        x = add({.name = "avgpool", .type = "AdaptiveAvgPool2d", .inputs = {x}}, {}, [](const Operands& in) {
            return reduce(Reduction::Mean, in[0], {2, 3}, true);
        });
        if (m_layout.hasHead)
            head(x);
        return std::move(m_graph);
    }

private:
    const Tensor& tensorAt(const QString& name) const
    {
        return m_catalog.tensors[m_layout.tensors.value(name)].tensor;
    }

    /// The table's rows have the whole prefix, and PyTorch's own names what follows its last `/`.
    void nameValue(const QString& path, Port value)
    {
        const QString& prefix = m_layout.prefix;
        m_graph.aliases.insert(path, value);
        m_graph.aliases.insert(prefix + path, value);
        m_graph.aliases.insert(prefix.section('/', -1) + path, value);
        m_graph.aliases.insert("module." + path, value);
    }

    /// The node's `weights`, named as in its module, follow its inputs among the operands.
    Port add(Node node, const QStringList& weights, const std::function<Array(const Operands&)>& compute)
    {
        Operands outlines;
        for (const Port& input : node.inputs)
            outlines.arrays.push_back(Array::outline(*m_graph.nodes[input.node].shape));
        std::vector<Tensor> tensors;
        for (const QString& weight : weights) {
            node.weights.push_back(m_layout.tensors.value(node.name + '.' + weight));
            tensors.push_back(tensorAt(node.name + '.' + weight));
            outlines.arrays.push_back(Array::outline(tensors.back().shape()));
        }
        node.shape = compute(outlines).shape();
        node.dtype = DType::Float32;
        node.scope = node.name.section('.', 0, -2).replace('.', '/');
        node.operation = [tensors, compute](const Operands& given) {
            Operands operands = given;
            for (const Tensor& tensor : tensors)
                operands.arrays.push_back(cast(Array::stored(tensor, given.task), DType::Float32));
            return Arrays{compute(operands)};
        };
        const QString name = node.name;
        const Port value = m_graph.add(std::move(node));
        nameValue(name, value);
        return value;
    }

    Port convolution(const QString& path, Port x, std::int64_t stride)
    {
        const std::int64_t size = tensorAt(path + ".weight").shape().back();
        const Properties attributes{{"kernel_size", size}, {"stride", stride}, {"padding", size / 2}};
        return add({.name = path, .type = "Conv2d", .inputs = {x}, .attributes = attributes}, {"weight"},
                   [window = paddedWindow(size, stride)](const Operands& in) {
                       return convolveChannelsFirst(in[0], in[1], {}, window, in.task);
                   });
    }

    Port batchNorm(const QString& path, Port x)
    {
        constexpr double epsilon = 1e-5;
        return add({.name = path, .type = "BatchNorm2d", .inputs = {x}, .attributes = {{"eps", epsilon}}},
                   {"weight", "bias", "running_mean", "running_var"}, [](const Operands& in) {
                       return batchNormalize(in[0], in[3], in[4], in[1], in[2], epsilon);
                   });
    }

    Port relu(const QString& name, Port x)
    {
        return add({.name = name, .type = "ReLU", .inputs = {x}}, {},
                   [](const Operands& in) { return apply(Unary::Relu, in[0]); });
    }

    Port maxPool(Port x)
    {
        constexpr std::int64_t size = 3;
        constexpr std::int64_t stride = 2;
        const Properties attributes{{"kernel_size", size}, {"stride", stride}, {"padding", size / 2}};
        return add({.name = "maxpool", .type = "MaxPool2d", .inputs = {x}, .attributes = attributes}, {},
                   [](const Operands& in) {
                       return pool(Pooling::Max, in[0], {size, size}, paddedWindow(size, stride), in.task);
                   });
    }

    Port residualBlock(const ResnetLayout::Block& block, Port x)
    {
        // A block has one ReLU, whose later calls are named as a shared layer's are.
        const auto reluCall = [&](int call) {
            return block.path + ".relu" + (call == 0 ? QString() : '@' + QString::number(call));
        };
        Port y = x;
        for (int number = 1; number <= block.convolutions; ++number) {
            const bool isStrided = number == block.convolutions - 1;
            y = convolution(block.path + ".conv" + QString::number(number), y, isStrided ? block.stride : 1);
            y = batchNorm(block.path + ".bn" + QString::number(number), y);
            if (number < block.convolutions)
                y = relu(reluCall(number - 1), y);
        }
        if (block.hasDownsample) {
            const QString path = block.path + ".downsample";
            x = batchNorm(path + ".1", convolution(path + ".0", x, block.stride));
            nameValue(path, x);
        }
        y = add({.name = block.path + ".add", .type = "Add", .inputs = {y, x}}, {},
                [](const Operands& in) { return in[0] + in[1]; });
        return relu(reluCall(block.convolutions - 1), y);
    }

    void head(Port x)
    {
        QStringList weights{"weight"};
        if (m_layout.tensors.contains("fc.bias"))
            weights << "bias";
        add({.name = "fc", .type = "Linear", .inputs = {x}}, weights, [](const Operands& in) {
            const std::optional<Array> bias = in.size() > 2 ? std::optional(in[2]) : std::nullopt;
            return linear(squeeze(in[0], {2, 3}), in[1], bias, in.task);
        });
    }

    const ResnetLayout& m_layout;
    const Catalog& m_catalog;
    Graph m_graph;
};

} // namespace

Graph resnetGraph(const ResnetLayout& layout, const Catalog& catalog)
{
    return ResnetBuilder(layout, catalog).build();
}

} // namespace tensorscope
